// The list of terminals: all of them on a screen or, with its commands, beside a session.
import { type TaskView, type TerminalInfo, ago, oneLine } from "#protocol/core";
import { texts } from "#protocol/messages/app/terminals";
import { names } from "#protocol/messages/app/work-names";
import { watchTasks } from "#protocol/view/tasks";
import { Loaded, Screen, folderName, useApp, useRoute, useSession } from "../app/index.ts";
import { Button, Empty, List, ListRow, Section } from "../ui/index.ts";
import { listChanges, useLive } from "../work/live.ts";
import { TaskState } from "../work/parts.tsx";
import { TaskItem, TerminalItem, TerminalState } from "./items.tsx";
import { openShell, taskNamed, terminalHref } from "./tasks.ts";
import "./terminals.css";

interface Props {
  terminals: TerminalInfo[];
  tasks?: TaskView[];
  sessionId?: string;
}

function NewShell({ sessionId }: Pick<Props, "sessionId">) {
  const app = useApp();
  const { cwd } = app.folderParams;
  const variant = sessionId ? "secondary" : "primary";
  return cwd ? (
    <Button small variant={variant} icon="plus" onClick={() => openShell(app, cwd, sessionId)}>
      {names.newShell()}
    </Button>
  ) : null;
}

function Overview({ terminals, tasks = [], sessionId }: Props) {
  const { cwd } = useApp().folderParams;
  // A screen has the button in its bar.
  const newShell = sessionId && <NewShell sessionId={sessionId} />;
  if (terminals.length + tasks.length === 0)
    return (
      <Empty
        icon="terminal"
        title={texts.none()}
        hint={cwd ? texts.noneHint() : texts.noFolderHint()}
      >
        {newShell}
      </Empty>
    );
  return (
    <div class={sessionId ? "work-page stack" : "stack"}>
      <Section title={sessionId ? names.terminals() : texts.back()} actions={newShell}>
        {terminals.length > 0 && (
          <List boxed>
            {terminals.map((terminal) => (
              <ListRow
                key={terminal.id}
                icon="terminal"
                title={oneLine(terminal.title)}
                detail={[folderName(terminal.cwd), ago(terminal.createdAt)].join(" · ")}
                meta={<TerminalState terminal={terminal} />}
                href={terminalHref(sessionId, terminal.id)}
              />
            ))}
          </List>
        )}
      </Section>
      {tasks.length > 0 && (
        <Section title={texts.commands()}>
          <List boxed>
            {tasks.map((task) => (
              <ListRow
                key={task.id}
                title={<code>{oneLine(task.description, 300)}</code>}
                meta={<TaskState task={task} />}
                href={terminalHref(sessionId, task.id)}
              />
            ))}
          </List>
        </Section>
      )}
    </div>
  );
}

function Terminals({ sessionId }: { sessionId?: string }) {
  const app = useApp();
  const { client, context } = app;
  const { id } = useRoute().query;
  const request = useLive(
    async () => {
      const { terminals } = await client.persist("terminal/list", { watch: true });
      const { tasks } = sessionId
        ? await client.persist("task/list", { sessionId })
        : { tasks: [] };
      const commands = tasks.filter(({ type }) => type === "command");
      // A command that a card leads to may be too old to be listed.
      const isCommand = id && !terminals.some((each) => each.id === id);
      const task = isCommand ? await taskNamed(app, id) : undefined;
      return { terminals, commands, task };
    },
    [sessionId, id],
    listChanges(client, "terminals"),
    (onChange) => (context ? watchTasks(context.session, onChange) : () => {}),
  );
  const back = { label: texts.back(), href: terminalHref(sessionId) };
  return (
    <Loaded request={request}>
      {({ terminals, commands, task }) => {
        const terminal = terminals.find((each) => each.id === id);
        if (terminal) return <TerminalItem key={id} terminal={terminal} back={back} />;
        if (task) return <TaskItem key={id} task={task} back={back} />;
        if (!id) return <Overview terminals={terminals} tasks={commands} sessionId={sessionId} />;
        return (
          <Empty icon="terminal" title={texts.gone()} hint={texts.goneHint()}>
            <Button onClick={() => app.go(back.href)}>{back.label}</Button>
          </Empty>
        );
      }}
    </Loaded>
  );
}

export const TerminalPanel = () => <Terminals sessionId={useSession().sessionId} />;

export const TerminalsScreen = () => (
  <Screen title={names.terminals()} actions={<NewShell />} fill={useRoute().query.id !== undefined}>
    <Terminals />
  </Screen>
);
