import { defineTexts } from "../message.ts";

export const texts = defineTexts("cli.skills", {
  listSummary: "List this folder's skills",

  listEmpty: "There are no skills.",
  off: "{origin} (off)",
});
