import { defineTexts } from "../message.ts";

export const texts = defineTexts("cli.skills", {
  idHelp: "An id from `orca skills`",
  listSummary: "List this folder's skills",
  showSummary: "Print a skill as its file has it",
  enableSummary: "Switch a skill on",
  disableSummary: "Switch a skill off",

  enabled: "Switched {id} on.",
  disabled: "Switched {id} off.",
  listEmpty: "There are no skills.",
  off: "{origin} (off)",
});
