import { type TaskView, ago, oneLine } from "#protocol";
import { heads } from "#protocol/messages/cli/heads";
import { states } from "#protocol/messages/cli/states";
import { texts } from "#protocol/messages/cli/task";
import { heads as fieldNames } from "#protocol/messages/common/heads";
import { workKinds } from "#protocol/messages/common/states/kind";
import { command, count, group, json, requiredWord, word } from "../command.ts";
import { labelOf } from "../label.ts";
import { note, print, printJson, printListing, printTable } from "../output.ts";

const MAX_DESCRIPTION_LENGTH = 80;
const id = requiredWord(texts.idHelp);

const statusOf = ({ status, exitCode }: TaskView) =>
  exitCode && status === "failed" ? texts.failedWithCode({ exitCode }) : labelOf(states, status);

const list = command({
  operands: { session: word(texts.listSessionHelp) },
  flags: { json },
  async run({ session, json }, context) {
    const sessionId = session === undefined ? session : (await context.findSession(session)).id;
    const { tasks } = await context.request("task/list", { sessionId });
    printListing(tasks, {
      json,
      empty: sessionId ? texts.sessionHasNone() : texts.noneRunning(),
      columns: [
        [heads.id(), (task) => task.id],
        [heads.type(), (task) => labelOf(workKinds, task.type)],
        [heads.status(), statusOf],
        [heads.session(), (task) => task.sessionId || "-"],
        [heads.started(), (task) => ago(task.createdAt)],
        [heads.description(), (task) => oneLine(task.description, MAX_DESCRIPTION_LENGTH)],
      ],
    });
  },
});

const show = command({
  operands: { id },
  flags: { cursor: count("cursor", texts.showCursorHelp), json },
  async run({ id: taskId, cursor, json }, context) {
    const read = await context.request("task/read", { taskId, cursor, env: context.sessionEnv });
    const { task, output } = read;
    if (json) return printJson({ ...task, output, cursor: read.cursor });
    printTable([
      [texts.taskLabel(), `${labelOf(workKinds, task.type)}: ${task.description}`],
      [fieldNames.status(), texts.status({ status: statusOf(task), ago: ago(task.createdAt) })],
      [fieldNames.session(), task.sessionId || texts.noSession()],
    ]);
    if (output) print(`\n${output}`);
    if (cursor !== undefined) note(texts.nextPage({ cursor: read.cursor }));
  },
});

const stop = command({
  operands: { id },
  flags: { json },
  async run({ id: taskId, json }, context) {
    const { task } = await (await context.connect()).persist("task/stop", { taskId });
    if (json) printJson(task);
    else note(texts.ended({ id: task.id, status: statusOf(task) }));
  },
});

export const task = group(list, [
  ["list [session]", texts.listSummary, list],
  ["show <id>", texts.showSummary, show],
  ["stop <id>", texts.stopSummary, stop],
]);
