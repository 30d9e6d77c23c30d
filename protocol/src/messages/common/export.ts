// The headings of a conversation that is exported as Markdown.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("common.export", {
  turnEnded: "The turn ended: {status}.",
  verificationPassed: "Verification passed",
  verificationFailed: "Verification failed",
  call: "Call: {tool}",
  result: "Result of {tool}: {status}",
  user: "User",
  session: "Session: {id}",
  folder: "Folder: {path}",
  model: "Model: {model}",
  started: "Started: {time}",
});
