// The kinds of inbox items and messages as labels, by their values.
import { defineTexts } from "../message.ts";

export const kinds = defineTexts("cli.kinds", {
  approval: "approval",
  question: "question",
  plan: "plan",
  message: "message",

  title: "title",
  user: "user",
  assistant: "assistant",
  tool: "tool",
});
