// One terminal or command, with its controls.
import { useState } from "preact/hooks";
import { type TaskView, type TerminalInfo, confirm, isFinished, oneLine } from "#protocol/core";
import { texts } from "#protocol/messages/app/terminals";
import { words } from "#protocol/messages/app/work";
import { amounts } from "#protocol/messages/common/amounts";
import { terminalStatuses } from "#protocol/messages/common/states/terminal";
import { useApp, useRequest } from "../app/index.ts";
import { Output } from "../conversation/fold.tsx";
import { Badge, Failed, IconButton, Loading, lazy } from "../ui/index.ts";
import { ItemHead, TaskState } from "../work/parts.tsx";
import { stopTask } from "./tasks.ts";

/** A flood of output is looked at this often. */
const FRAME_MS = 250;

const Pty = lazy(async () => (await import("./pty.tsx")).Pty);

type Back = { back: Parameters<typeof ItemHead>[0]["back"] };

export const TerminalState = ({ terminal: { status, exitCode } }: { terminal: TerminalInfo }) => (
  <Badge
    tone={status === "running" ? "accent" : exitCode || status === "lost" ? "warning" : "muted"}
  >
    {exitCode ? amounts.exitCode({ code: exitCode }) : terminalStatuses[status]()}
  </Badge>
);

export function TerminalItem({ terminal, back }: Back & { terminal: TerminalInfo }) {
  const app = useApp();
  const { id, status, cwd } = terminal;
  const name = oneLine(terminal.title);
  async function close() {
    const question = {
      title: texts.closeTitle({ name }),
      body: texts.closeBody(),
      action: texts.close(),
    };
    if (!(await confirm(app, question))) return;
    await app.client.request("terminal/close", { id });
    app.go(back.href, { replace: true });
  }
  return (
    <div class="work-item">
      <ItemHead back={back} title={name}>
        <TerminalState terminal={terminal} />
        {status === "running" && (
          <IconButton
            small
            icon="stop"
            label={words.stop()}
            onClick={() => stopTask(app, { id, description: `${name} · ${cwd}` })}
          />
        )}
        <IconButton small icon="trash" label={texts.close()} onClick={close} />
      </ItemHead>
      <Pty id={id} />
    </div>
  );
}

/** The output of a command that has no PTY, as it grows. */
function Printed({ taskId }: { taskId: string }) {
  const { client, env } = useApp();
  const [text, setText] = useState<string>();
  const { error, reload } = useRequest(
    async (signal) => {
      for (let after: number | undefined; !signal.aborted;) {
        const { task, output, printed } = await client.persist("task/read", { taskId, after, env });
        if (!signal.aborted) setText(output);
        if (isFinished(task.status)) return;
        after = printed;
        await new Promise((resolve) => setTimeout(resolve, FRAME_MS));
      }
    },
    [taskId],
  );
  if (error) return <Failed error={error} onRetry={reload} />;
  if (text === undefined) return <Loading />;
  return (
    <>
      <div class="terminal-printed">
        <Output text={text.trim() ? text : texts.noOutput()} keep="end" />
      </div>
      <p class="terminal-foot row faint small">{texts.noInput()}</p>
    </>
  );
}

export function TaskItem({ task, back }: Back & { task: TaskView }) {
  const app = useApp();
  return (
    <div class="work-item">
      <ItemHead back={back} title={oneLine(task.description, 300)}>
        {Boolean(task.exitCode) && (
          <span class="faint small">{amounts.exitCode({ code: task.exitCode ?? 0 })}</span>
        )}
        <TaskState task={task} />
        {!isFinished(task.status) && (
          <IconButton small icon="stop" label={words.stop()} onClick={() => stopTask(app, task)} />
        )}
      </ItemHead>
      {task.hasPty ? <Pty id={task.id} /> : <Printed taskId={task.id} />}
    </div>
  );
}
