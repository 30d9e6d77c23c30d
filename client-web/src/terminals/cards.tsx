// Commands that go on in the background: in the conversation, and under it.
import { type CallItem, oneLine } from "#protocol/core";
import { texts } from "#protocol/messages/app/terminals";
import { words } from "#protocol/messages/app/work";
import { useSession } from "../app/index.ts";
import { CallCard } from "../conversation/call-card.tsx";
import { IconButton, List, ListRow, Spinner } from "../ui/index.ts";
import { stopTask, terminalHref } from "./tasks.ts";
import "../work/work.css";

const MAX_DOCKED = 2;

export function TaskCard({ call }: { call: CallItem }) {
  const { app } = useSession();
  const details = call.result?.details;
  return (
    <>
      <CallCard call={call} />
      {details?.kind === "command" && (
        <a class="work-link" href={terminalHref(app.context?.sessionId, details.taskId)}>
          {texts.openOutput()}
        </a>
      )}
    </>
  );
}

export function Running() {
  const { app, session, sessionId } = useSession();
  const running = session.state.tasks.filter(({ type }) => type === "command");
  const count = running.length - MAX_DOCKED;
  return (
    <div class="work-dock card">
      <List label={texts.commands()}>
        {running.slice(-MAX_DOCKED).map((task) => (
          <ListRow
            key={task.id}
            icon="terminal"
            title={<code>{oneLine(task.description, 300)}</code>}
            meta={<Spinner />}
            href={terminalHref(sessionId, task.id)}
            actions={
              <IconButton
                small
                icon="stop"
                label={words.stop()}
                onClick={() => stopTask(app, task)}
              />
            }
          />
        ))}
        {count > 0 && (
          <ListRow
            icon="more"
            title={texts.moreRunning({ count })}
            href={terminalHref(sessionId)}
          />
        )}
      </List>
    </div>
  );
}
