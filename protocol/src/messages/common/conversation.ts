// What the terminal UI and the app both say of a conversation.
import { defineTexts } from "../message.ts";

export const conversationTexts = defineTexts("common.conversation", {
  from: "From {source}",
  towardGoal: "Working toward the goal",
  plan: "Plan",
  supervisor: "Supervisor",
  recap: "Recap",
  queued: "Queued prompts",
  effort: "Reasoning effort",
  contextLeft: "{percent} context left",
  denyWithNote: "Deny, and say what to do instead",
  cutOffTitle: "This turn was cut off",
  cutOffBody: "The machine or Orca stopped while it ran. It can go on from where it was.",
  stopTurn: "Stop it",
});
