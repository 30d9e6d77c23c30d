// The words for the values of the wire's enums, each under the value that it stands for.
import { defineTexts } from "../message.ts";

/** Of a task or a tool call. */
export const workStatuses = defineTexts("common.states.work", {
  queued: "queued",
  running: "running",
  completed: "completed",
  failed: "failed",
  denied: "denied",
  cancelled: "cancelled",
  indeterminate: "indeterminate",
});

export const turnStatuses = defineTexts("common.states.turn", {
  failed: "failed",
  verification_failed: "verification failed",
  approval_required: "approval required",
  budget_exhausted: "budget exhausted",
  blocked: "blocked",
  cancelled: "cancelled",
});

export const goalStatuses = defineTexts("common.states.goal", {
  active: "active",
  paused: "paused",
  complete: "complete",
  blocked: "blocked",
  budget_exhausted: "out of tokens",
  stalled: "stalled",
});

export const sessionStatuses = defineTexts("common.states.session", {
  waiting: "needs you",
  interrupted: "cut off",
  running: "running",
  idle: "idle",
});

export const terminalStatuses = defineTexts("common.states.terminal", {
  running: "running",
  exited: "exited",
  lost: "lost",
});

export const serverStatuses = defineTexts("common.states.server", {
  connected: "connected",
  connecting: "connecting…",
  stopped: "stopped",
  disabled: "disabled",
  "needs-login": "needs a login",
  failed: "failed",
});

export const trustLevels = defineTexts("common.states.trust", {
  trusted: "trusted",
  untrusted: "untrusted",
  unknown: "not trusted",
});

/** Of a task or a terminal. */
export const workKinds = defineTexts("common.states.kind", {
  turn: "turn",
  command: "command",
  subagent: "subagent",
  workflow: "workflow",
  terminal: "terminal",
  shell: "shell",
  agent: "agent",
});

/** Where a skill or a server was defined. */
export const origins = defineTexts("common.states.origin", {
  "built-in": "built-in",
  client: "client",
  plugin: "plugin",
  user: "user",
  project: "project",
});
