// What leads to the review of changes in the app, and taking them back.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("app.review", {
  title: "Changes",
  file: "File",
  toReview:
    "{count, plural, =0 {Nothing to review} one {# file to review} other {# files to review}}",
  comments: "{count, plural, one {# comment} other {# comments}}",
  undo: "Undo the last turn's changes",
  undoTitle: "Undo the last turn's changes?",
  undoBody: "Files and git go back to how they were before it. Redo brings the changes back.",
  undoIt: "Undo",
  redo: "Redo",
  rewind: "Rewind to a prompt",
});
