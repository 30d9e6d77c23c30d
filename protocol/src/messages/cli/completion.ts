import { defineTexts } from "../message.ts";

export const texts = defineTexts("cli.completion", {
  shellHelp: "By default, that of $SHELL",
});
