// Setting and changing a goal.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("common.goal", {
  none: "There is no goal. Set one with /goal OBJECTIVE.",
  editTitle: "Edit the goal",
  changed: "The goal is changed.",
  used: "It has used {tokens}.",
  budgetTitle: "Token budget",
  notABudget: "Give a number of tokens, such as 500k.",
  budgetSet: "The goal may use {count} tokens.",
  pause: "Pause",
  resume: "Resume",
  edit: "Edit",
  setBudget: "Set a token budget",
  clear: "Clear",
});
