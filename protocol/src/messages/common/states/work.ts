// How a task or a tool call stands, by its value on the wire.
import { defineTexts } from "../../message.ts";

export const workStatuses = defineTexts("common.states.work", {
  queued: "queued",
  running: "running",
  completed: "completed",
  failed: "failed",
  denied: "denied",
  cancelled: "cancelled",
  indeterminate: "indeterminate",
});
