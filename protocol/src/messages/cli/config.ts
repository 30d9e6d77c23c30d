import { defineTexts } from "../message.ts";

export const texts = defineTexts("cli.config", {
  keyHelp: "A dotted key, such as budget.max_turns",
  setValueHelp: "Text, or a TOML number, boolean, list or table",
  listSummary: "Show what is set for this folder, with secrets hidden",
  getSummary: "Show one value",
  setSummary: "Set a key in your config.toml",
  unsetSummary: "Remove a key from your config.toml",
  pathSummary: "Print the path of your config.toml",

  nothingSet: "Nothing is set, so the defaults apply. Your file is {path}.",
  notSet: "{key} is not set.",
  set: "Set {key}.",
  removed: "Removed {key}.",
  notInFile: "Your config.toml does not set {key}.",
});
