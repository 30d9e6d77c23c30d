// The app's sidebar of sessions, and what can be done to one.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("app.sessions", {
  sessions: "Sessions",
  all: "All sessions",
  none: "Sessions that you start will be listed here.",
  running: "Working",
  waiting: "Needs you",
  interrupted: "Cut off",
  newIn: "New session in {project}",
  showAll: "Show all",
  actionsFor: "Actions for {title}",
  rename: "Rename",
  fork: "Fork",
  exportMarkdown: "Export as Markdown",
  exportJson: "Export as JSON",
  exporting: "Preparing the export…",
  archive: "Archive",
  unarchive: "Unarchive",
  isArchived: "This session is archived.",
  delete: "Delete",
});
