import { defineTexts } from "../message.ts";

export const texts = defineTexts("cli.sessions", {
  listHereHelp: "Only this folder's",
  listArchivedHelp: "List the archived ones instead",
  listLimitHelp: "At most this many ({limit} on a terminal, else all)",
  renameTitleHelp: "The new title",
  exportFormatHelp: "json is the same as --json",
  listSummary: "List sessions, the most recently used first",
  showSummary: "Show a session's messages, with their ids",
  renameSummary: "Give a session a title",
  archiveSummary: "Stop a session and hide it from lists",
  unarchiveSummary: "List an archived session again",
  deleteSummary: "Stop a session and delete it for good",
  exportSummary: "Print a whole session as Markdown or JSON",

  listEmpty: "There are no sessions.",
  older: "There are older ones. --limit shows more, and `orca search` finds one.",
  titleLabel: "Title",
  archivedStatus: "{status}, archived",
  modelAndMode: "{model}, in {mode} mode",
  emptyTitle: "The title is empty.",
  renamed: 'Renamed {id} to "{title}".',
  archived: "Archived {sessionId}.",
  unarchived: "Unarchived {sessionId}.",
  deleted: "Deleted {id}.",
});
