// The app's panel of facts about a session.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("app.details", {
  title: "Details",
  id: "ID",
  usage: "Usage",
  input: "Input tokens",
  cached: "Read from cache",
  output: "Output tokens",
  cost: "Estimated cost",
  noInstructions: "This project has no instructions yet. Send /init to write its AGENTS.md.",
});
