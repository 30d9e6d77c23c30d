import { defineTexts } from "../message.ts";

export const texts = defineTexts("cli.memory", {
  userHelp: "For you, in every project",
  projectHelp: "For this project (the default)",
  addTextHelp: "The fact, in a sentence",
  forgetIdHelp: "An id from `orca memory list`",
  forgetAllHelp: "Every fact of the project or, with --user, of yours",
  addSummary: "Remember a fact",
  listSummary: "List what is remembered for you and this project",
  forgetSummary: "Delete a fact, or all of them",

  listEmpty: "Nothing is remembered here. Add a fact with `orca memory add TEXT`.",
  fromTurn: "a turn",
  fromYou: "you",
  idOrAll: "Give either a fact's id or --all.",
  forgot: "Forgot: {fact}",
  nothingToForget: "There was nothing to forget.",
});
