// The flags of a headless run.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("cli.run-flags", {
  maxTurnsHelp: "Stop after this many model requests",
  maxToolCallsHelp: "Stop after this many tool calls",
  maxTokensHelp: "Stop after this many tokens",
  maxCostUsdHelp: "Stop at this cost",
  maxWallTimeSecsHelp: "Stop after this long",
  verifierHelp: "A command that must succeed; its failures go back to the model",
  verifierRetriesHelp: "How many failures go back (2)",
  jsonHelp: "Print one JSON event a line",
  outputFormatHelp: "jsonl is the same as --json",
  stdinHelp: "--no-stdin leaves stdin unread",

  emptyVerifier: "--verifier is empty.",
  formatConflict: "--json does not go with --output-format text.",
});
