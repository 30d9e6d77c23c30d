// Background commands, and the user's own.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("tui.tasks", {
  pty: "pty",
  noOutput: "It has no output.",
  title: "Tasks",
  none: "This session has had no background work.",
  typeHint: "/tasks to type in it",
  more: "and {count} more",
});
