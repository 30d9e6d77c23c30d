// The protocol's statuses as labels, by their values. None is a word of a sentence.
import { defineTexts } from "../message.ts";

export const states = defineTexts("cli.states", {
  idle: "idle",
  queued: "queued",
  running: "running",
  waiting: "waiting",
  paused: "paused",
  interrupted: "interrupted",
  completed: "completed",
  failed: "failed",
  cancelled: "cancelled",
  indeterminate: "indeterminate",

  success: "success",
  blocked: "blocked",
  approval_required: "approval_required",
  budget_exhausted: "budget_exhausted",
  verification_failed: "verification_failed",
  denied: "denied",

  exited: "exited",
  lost: "lost",

  enabled: "enabled",
  disabled: "disabled",
  stopped: "stopped",
  connecting: "connecting",
  connected: "connected",
  "needs-login": "needs-login",

  ok: "ok",
  warning: "warning",

  added: "added",
  modified: "modified",
  deleted: "deleted",
  restored: "restored",
  merged: "merged",
  removed: "removed",
});
