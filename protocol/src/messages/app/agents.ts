// The app's tree of subagents and workflows.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("app.agents", {
  subagents: "Subagents",
  workflows: "Workflows",
  none: "No agents yet",
  noneHint:
    "Ask Orca to split a task among subagents, or run a saved workflow. They show here as they work.",
  retry: "Retry",
  messageTo: "Message to {agent}",
  send: "Send",
  steerHint: "Steer this agent",
  followUpHint: "Send a follow-up",
  queuedHint: "It can take messages once it has started.",
  notResumable: "This agent cannot be continued. Retry gives its first prompt to a fresh one.",
  indeterminate:
    "It ended on a call whose outcome is unknown. Check what that did before you resume it.",
  waitsForYou: "It waits for your answer in the session.",
  answer: "Answer",
  back: "All agents",
  gone: "No such agent",
  goneHint: "It is not one of this session's. Go back to see those that are.",
  conversation: "Conversation of {agent}",
  openConversation: "Open its conversation",
  openTree: "Show in Agents",
  atWork: "{count, plural, one {# agent at work} other {# agents at work}}",
  workflowsAtWork: "{count, plural, one {# workflow under way} other {# workflows under way}}",
  runWorkflow: "Run a workflow",
  workflow: "Workflow",
  noneSaved:
    "No workflow is saved. Ask Orca to write one, or put a script in .orca/workflows/ of a trusted project.",
  arguments: "Arguments",
  argumentsHint: "As JSON. Leave it empty for the workflow's defaults.",
  run: "Run",
  noCalls: "It has started no agent.",
});
