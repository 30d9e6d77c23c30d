// A goal in the app.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("app.goals", {
  goal: "Goal",
  objectiveHint: "Orca keeps working until this is true. Say how it can be checked.",
  noObjective: "Say what is to be achieved.",
  budgetHint: "Optional, such as 500k. The goal stops when it is spent.",
  budgetKeptHint: "It has used {tokens}. Leave this empty to keep the budget as it is.",
  start: "Start",
  saveAndResume: "Save and resume",
  raiseBudget: "Raise the budget",
  rounds: "{count, plural, one {# round} other {# rounds}}",
  clearTitle: "Clear the goal?",
  clearBody:
    "Its objective and its count of tokens are dropped. A running turn goes on to its end.",
});
