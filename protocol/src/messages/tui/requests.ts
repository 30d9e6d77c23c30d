// What waits for the user's answer: approvals, plans and turns that were cut off.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("tui.requests", {
  denyWithNote: "Deny, and say what to do instead",
  noteTitle: "What should it do instead?",
  notePlaceholder: "Optional",
  approvalSummary: "{tool} needs your approval",
  subagentApprovalTitle:
    "{count, plural, =1 {{tool}, for a subagent, needs approval} other {{tool}, for a subagent, needs approval (1 of #)}}",
  approvalTitle:
    "{count, plural, =1 {{tool} needs approval} other {{tool} needs approval (1 of #)}}",
  plan: "Plan",
  approveAutoEdit: "Yes, in auto-edit",
  approveSuggest: "Yes, and ask before each change",
  keepPlanning: "No, keep planning",
  planSummary: "A plan is ready for your approval",
  planTitle: "Approve this plan?",
  finished: "Finished: {title}",
  continueTurn: "Continue it",
  stopTurn: "Stop it",
  cutOffSummary: "A turn was cut off",
  cutOffTitle: "This turn was cut off",
  cutOffBody: "The machine or Orca stopped while it ran. It can go on from where it was.",
  skipToPlan: "Skip to plan mode",
  stayInMode: "Stay in {mode}",
});
