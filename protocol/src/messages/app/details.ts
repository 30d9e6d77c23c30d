// The app's panel of facts about a session.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("app.details", {
  title: "Details",
  session: "Session",
  folder: "Folder",
  model: "Model",
  mode: "Mode",
  id: "ID",
  usage: "Usage",
  context: "Context",
  contextUsed: "{used} of {limit} tokens",
  input: "Input tokens",
  cached: "Read from cache",
  output: "Output tokens",
  cost: "Estimated cost",
  instructions: "Instructions",
  noInstructions: "This project has no instructions yet. Send /init to write its AGENTS.md.",
});
