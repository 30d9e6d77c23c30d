// The app's screen of all sessions.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("app.all-sessions", {
  search: "Search titles and transcripts",
  project: "Project",
  allProjects: "All projects",
  shown: "Sessions to show",
  active: "Active",
  archived: "Archived",
  scheduled: "Automation",
  inTranscripts: "Found in transcripts",
  searching: "Searching transcripts…",
  found: "{count, plural, one {# session} other {# sessions}}",
  noMatch: "Nothing matches",
  noMatchHint: "Try fewer words, or another project.",
  none: "No sessions yet",
  noneHint: "Sessions from this app, from terminals and from editors all appear here.",
  noneArchived: "Nothing is archived",
  noneArchivedHint: "Archive a session from its menu to put it away without losing it.",
  newSession: "New session",
});
