import Type from "typebox";
import { optional, storedEvent, text } from "../schema.ts";
import { TaskStatus } from "../shapes.ts";

export const shellEvents = {
  "shell.completed": storedEvent("A command from `shell/run` has ended.", {
    taskId: text(),
    command: text(),
    status: TaskStatus,
    exitCode: optional(Type.Integer()),
    output: text(),
  }),
};
