// Answers that many questions share.
import { defineTexts } from "../message.ts";

export const buttons = defineTexts("common.buttons", {
  cancel: "Cancel",
});
