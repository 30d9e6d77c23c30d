// Subagents and workflows.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("tui.agents", {
  runningAndQueued: "{running} running, {queued} queued",
  running: "{running} running",
  title: "Agents",
  followUpTitle: "To {agent}",
  resumable: "resumable",
  notResumable: "not resumable",
  indeterminate: "indeterminate: a call's outcome is unknown",
  noCheckpoint: "none yet",
  worktree: "{branch} in {path}",
  none: "This session has had no subagents.",
  runPaused: "paused",
  workflowsTitle: "Workflows",
  noWorkflows:
    "No workflow has run in this session. Save one as .orca/workflows/NAME.js, and start it with /workflow:NAME.",
  workflowsRunning: "{count, plural, =1 {workflow running} other {# workflows}}",
});
