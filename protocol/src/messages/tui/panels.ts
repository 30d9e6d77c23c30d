// What pickers, questions and other panels say of themselves.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("tui.panels", {
  filter: "Type to filter",
  noMatch: "Nothing matches.",
  empty: "Nothing here.",
  leavePty: "leave it running. The model does not see what you type",
  ptyEnded: "close: the command has ended",
  ownAnswer: "Your answer",
  questionOf: "Question {number} of {count}",
  somethingElse: "Something else",
  linesOf: "lines {first}-{last} of {count}",
  pageDown: "pgdn for more",
  pageUp: "pgup to go back",
  findPlaceholder: "Text in the transcript",
  notFound: "no match",
  findTitle: "Find",
  sideIntroduction: "It reads the conversation, has no tools, and adds nothing to it.",
  sidePlaceholder: "Ask a quick question",
  sideNoAnswer: "(no answer)",
  sideTitle: "Side conversation",
});
