// Reverting and rewinding, in every client.
import { defineTexts } from "../message.ts";

export const changeTexts = defineTexts("common.changes", {
  revertAllTitle: "Revert every change here?",
  revertAllBody: "/redo brings them back.",
  revertAll: "Revert all",
  rewindTitle: "Rewind to just before",
  noPrompts: "This session has no prompts yet.",
  scopeTitle: "Rewind what?",
  both: "Code and conversation",
  codeOnly: "Code only",
  conversationOnly: "Conversation only",
  undone: "Undone",
  redone: "Redone",
  rewound: "Code rewound",
  reverted: "Reverted",
  diffUsage: "Use /diff or /diff turn.",
  removed: "{path} (removed)",
  noPaths: "no file had to change",
  files: "{count, plural, one {# file} other {# files}}",
  paths: "{count, plural, one {# path} other {# paths}}",
});
