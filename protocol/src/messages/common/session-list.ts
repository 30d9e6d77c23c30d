// Archiving and deleting a session.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("common.session-list", {
  restored: "Restored.",
  archived: "Archived.",
  stopTitle: "Stop this session and archive it?",
  stopBody: "{title}\nIt is in the middle of a turn. Its conversation is kept.",
  stop: "Stop and archive",
  deleteTitle: "Delete this session?",
  deleteBody: "{title}\nIts conversation is gone for good, and its work is stopped.",
  delete: "Delete it",
});
