// The flags and operands that many commands have.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("cli.flags", {
  jsonHelp: "Print JSON",
  sessionIdHelp: "A session id, or a unique prefix of one",
  optionalSessionIdHelp: "A session id or unique prefix; by default this folder's latest",

  noWords: "none",
  notCount: '--{name} takes a whole number of 0 or more, not "{value}".',
  notAmount: '--{name} takes a number of 0 or more, not "{value}".',
});
