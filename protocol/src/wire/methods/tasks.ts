import Type, { type Static } from "typebox";
import { count, flag, method, optional, text } from "../schema.ts";
import { Environment, TaskInfo } from "../shapes.ts";

const env = optional(Environment);

const TaskView = Type.Object({
  ...TaskInfo.properties,
  hasPty: flag("The `pty/` methods take its id"),
  exitCode: optional(Type.Integer()),
});
export type TaskView = Static<typeof TaskView>;

export const taskMethods = {
  "task/list": method(
    "All unfinished tasks or, for one session, its own and its subagents', then its latest finished ones.",
    { sessionId: optional(text()) },
    Type.Object({ tasks: Type.Array(TaskView) }),
  ),
  "task/read": method(
    "A task and its output or report, with secrets masked.",
    {
      taskId: text(),
      cursor: optional(count("Gives a page from here. Without it: the head and the tail")),
      after: optional(count("Waits until a command's `printed` is past this, or for its end")),
      env,
    },
    Type.Object({
      task: TaskView,
      output: text(),
      cursor: count("Where the next page starts"),
      printed: count("How many bytes a command has printed"),
    }),
  ),
  "task/stop": method(
    "Stops a task and all that it owns, and answers when they have ended.",
    { taskId: text() },
    Type.Object({ task: TaskView }),
  ),
  "shell/run": method(
    "Runs the user's own command on a PTY in the session's folder, outside the sandbox. " +
      "Its result comes as `shell.completed`, and joins the next model request.",
    { sessionId: text(), command: text(), env },
    Type.Object({ taskId: text() }),
  ),
};
