// Beside the app's transcript: its search, and side questions.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("app.asides", {
  position: "{number} of {count}",
  noMatch: "No match",
  searching: "Searching…",
  earlier: "Earlier match",
  later: "Later match",
  closeFind: "Close the search",
  sideTitle: "Ask on the side",
  sideHint: "The answer draws on the conversation, uses no tools, and leaves the work as it is.",
  sideQuestion: "Ask a quick question",
  ask: "Ask",
  noAnswer: "There was no answer. Ask again, in other words.",
});
