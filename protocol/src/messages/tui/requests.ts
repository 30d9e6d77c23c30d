// What waits for the user's answer: approvals, plans and turns that were cut off.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("tui.requests", {
  noteTitle: "What should it do instead?",
  notePlaceholder: "Optional",
  approvalSummary: "{tool} needs your approval",
  subagentApprovalTitle:
    "{count, plural, =1 {{tool}, for a subagent, needs approval} other {{tool}, for a subagent, needs approval (1 of #)}}",
  approvalTitle:
    "{count, plural, =1 {{tool} needs approval} other {{tool} needs approval (1 of #)}}",
  planSummary: "A plan is ready for your approval",
  finished: "Finished: {title}",
  continueTurn: "Continue it",
  cutOffSummary: "A turn was cut off",
  skipToPlan: "Skip to plan mode",
  stayInMode: "Stay in {mode}",
});
