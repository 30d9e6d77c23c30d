// `!command`, the dock of running commands, and `/tasks`.
import { type Payload, type TaskView, isFinished } from "#protocol";
import { followScreen } from "#protocol/actions/screen";
import { amounts } from "#protocol/messages/common/amounts";
import { workKinds } from "#protocol/messages/common/states/kind";
import { workStatuses } from "#protocol/messages/common/states/work";
import { keyHints } from "#protocol/messages/tui/key-hints";
import { texts } from "#protocol/messages/tui/tasks";
import { watchTasks } from "#protocol/view/tasks";
import type { Context, Extension } from "../app/extension.ts";
import type { OpenSession } from "../app/session.ts";
import { pick } from "../panels/picker.ts";
import { enterPty } from "../panels/pty.ts";
import { view } from "../panels/viewer.ts";
import { type Line, accent, bold, faint, fit, muted, span, spread } from "../text/styled.ts";
import { type CardLayout, RAIL_WIDTH, rail } from "../transcript/card.ts";
import { taskMark, taskState } from "./task-rows.ts";

const MAX_DOCKED = 3;
const LIVE_ROWS = 5;

/** The screens of the `!` commands that this terminal started, while they run. */
const live = new Map<string, { session: OpenSession; command: string; screen: string }>();

const oneLine = (text: string) => text.replaceAll(/\s+/g, " ");

async function runShell({ app, client, session, sessionId }: Context, command: string) {
  const { taskId } = await client.request("shell/run", { sessionId, command, env: app.env });
  session.viewport.follow();
  const show = (screen: string) => {
    live.set(taskId, { session, command, screen });
    app.redraw();
  };
  app.attempt(() =>
    followScreen(client, taskId, session.closed, show).finally(() => live.delete(taskId)),
  );
}

function shellCard(ended: Payload<"shell.completed">, layout: CardLayout): Line[] {
  const { command, status, exitCode, output } = ended;
  const fault =
    status === "failed" && exitCode ? amounts.exitCode({ code: exitCode }) : workStatuses[status]();
  const isFine = status === "completed";
  return [
    ...layout.heading(
      [bold(command), muted(isFine ? "" : ` · ${fault}`)],
      isFine ? "success" : "danger",
      "!",
    ),
    ...layout.output(output, "end"),
  ];
}

async function openTask({ app, client }: Context, task: TaskView): Promise<void> {
  if (task.hasPty && !isFinished(task.status)) return enterPty(app, client, task);
  const { output } = await client.persist("task/read", { taskId: task.id, env: app.env });
  const title = oneLine(task.description);
  await view(app, { title, content: output || texts.noOutput(), fullScreen: true });
}

async function showTasks(context: Context): Promise<void> {
  const { app, client, session, sessionId } = context;
  await pick<TaskView>(app, {
    title: texts.title(),
    items: async () =>
      (await client.persist("task/list", { sessionId })).tasks.filter(
        ({ type }) => type !== "turn",
      ),
    row: (task) => ({
      id: task.id,
      label: [taskMark(task), span(oneLine(task.description))],
      detail: [
        muted(`${task.hasPty ? texts.pty() : workKinds[task.type]()} · `),
        ...taskState(task),
      ],
    }),
    actions: [
      { key: "enter", label: keyHints.open(), run: (task) => openTask(context, task) },
      {
        key: "ctrl+s",
        label: keyHints.stop(),
        when: ({ status }) => !isFinished(status),
        run: ({ id }) => client.request("task/stop", { taskId: id }),
      },
    ],
    empty: texts.none(),
    watch: (reload) => watchTasks(session, reload),
  });
}

export const tasks: Extension = {
  commands: { tasks: showTasks, shell: runShell },
  eventCards: { "shell.completed": shellCard },
  tail: (context, width) =>
    [...live.values()]
      .filter(({ session }) => session === context.session)
      .flatMap(({ command, screen }, index) => [
        ...(index > 0 ? [[]] : []),
        spread([accent("! "), bold(oneLine(command))], [faint(texts.typeHint())], width - 1),
        ...rail(
          (screen ? screen.split("\n").slice(-LIVE_ROWS) : []).map((line) =>
            fit([muted(line)], width - RAIL_WIDTH),
          ),
        ),
      ]),
  dock({ session }, width) {
    const running = session.state.tasks.filter(
      ({ id, type }) => type === "command" && live.get(id)?.session !== session,
    );
    const hidden = running.length - MAX_DOCKED;
    const rows = running
      .slice(-MAX_DOCKED)
      .map((task) =>
        spread(
          [span("  "), taskMark(task), muted(oneLine(task.description))],
          [faint("/tasks")],
          width - 1,
        ),
      );
    return hidden > 0 ? [[faint(`    ${texts.more({ count: hidden })}`)], ...rows] : rows;
  },
};
