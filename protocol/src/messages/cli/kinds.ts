// The kinds of tasks, terminals, inbox items and messages as labels, by their values.
import { defineTexts } from "../message.ts";

export const kinds = defineTexts("cli.kinds", {
  turn: "turn",
  command: "command",
  subagent: "subagent",
  workflow: "workflow",
  terminal: "terminal",
  shell: "shell",
  agent: "agent",

  approval: "approval",
  question: "question",
  message: "message",

  title: "title",
  user: "user",
  assistant: "assistant",
  tool: "tool",
});
