// Diffs, their review, and rewinding.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("tui.changes", {
  deleted: "deleted",
  movedTo: "moved to {path}",
  added: "added",
  line: "line {number}",
  hunk: "Hunk",
  noHunks: "This change has no lines to choose from. Keep or revert the whole file.",
  title: "Changes",
  noneToReview: "No change awaits review.",
  unchanged: "Nothing has changed.",
  pressAgainToRewind: "Press esc again to rewind.",
  ofTurn: "Changes of this turn",
  ofSession: "Changes of this session",
});
