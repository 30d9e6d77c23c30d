import { type TaskView, ago, oneLine } from "#protocol";
import { command, count, group, json, requiredWord, word } from "../command.ts";
import { note, print, printJson, printListing, printTable } from "../output.ts";

const MAX_DESCRIPTION_LENGTH = 80;
const id = requiredWord("The id of a task");

const statusOf = ({ status, exitCode }: TaskView) =>
  exitCode && status === "failed" ? `failed (exit ${exitCode})` : status;

const list = command({
  operands: { session: word("A session id or prefix: its tasks, finished ones too") },
  flags: { json },
  async run({ session, json }, context) {
    const sessionId = session === undefined ? session : (await context.findSession(session)).id;
    const { tasks } = await context.request("task/list", { sessionId });
    printListing(tasks, {
      json,
      empty: sessionId ? "This session has had no tasks." : "No task is running.",
      columns: {
        ID: (task) => task.id,
        TYPE: (task) => task.type,
        STATUS: statusOf,
        SESSION: (task) => task.sessionId || "-",
        STARTED: (task) => ago(task.createdAt),
        DESCRIPTION: (task) => oneLine(task.description, MAX_DESCRIPTION_LENGTH),
      },
    });
  },
});

const show = command({
  operands: { id },
  flags: { cursor: count("cursor", "Print a page of its output from here"), json },
  async run({ id: taskId, cursor, json }, context) {
    const read = await context.request("task/read", { taskId, cursor, env: context.sessionEnv });
    const { task, output } = read;
    if (json) return printJson({ ...task, output, cursor: read.cursor });
    printTable([
      ["Task", `${task.type}: ${task.description}`],
      ["Status", `${statusOf(task)}, started ${ago(task.createdAt)}`],
      ["Session", task.sessionId || "none"],
    ]);
    if (output) print(`\n${output}`);
    if (cursor !== undefined) note(`Next page: --cursor ${read.cursor}`);
  },
});

const stop = command({
  operands: { id },
  flags: { json },
  async run({ id: taskId, json }, context) {
    const { task } = await (await context.connect()).persist("task/stop", { taskId });
    if (json) printJson(task);
    else note(`${task.id} has ended: ${statusOf(task)}.`);
  },
});

export const task = group(list, [
  ["list [session]", "List the running tasks, or one session's", list],
  ["show <id>", "Print a task's state and output", show],
  ["stop <id>", "Stop a task and all that it started", stop],
]);
