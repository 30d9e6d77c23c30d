// The arguments of each slash command. The brackets stay: `<>` marks one that it needs.
import { defineTexts } from "../../message.ts";

export const commandArguments = defineTexts("common.commands.takes", {
  resume: "[id]",
  fork: "[name]",
  rename: "[name]",
  model: "[name] [effort]",
  effort: "[level]",
  mode: "[name]",
  plan: "[task]",
  goal: "[objective]",
  side: "[question]",
  shell: "<command>",
  diff: "[turn]",
  undo: "[--background] [--overwrite]",
  review: "[focus]",
  explore: "<question>",
  supervisor: "<model|off>",
  compact: "[what to keep]",
  remember: "<fact>",
  config: "[key value]",
  login: "[provider]",
  attach: "[id]",
  steer: "<text>",
  skill: "<id> [task]",
  copy: "[N|code]",
  find: "[text]",
});
