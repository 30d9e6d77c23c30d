// What kind a task or a terminal is, by its value on the wire.
import { defineTexts } from "../../message.ts";

export const workKinds = defineTexts("common.states.kind", {
  turn: "turn",
  command: "command",
  subagent: "subagent",
  workflow: "workflow",
  terminal: "terminal",
  shell: "shell",
  agent: "agent",
});
