import type { ConfigFile } from "./schema.ts";

/** Of the keys that a settings form shows first, in its order. */
export const defaults = {
  theme: "auto",
  vim_mode: false,
  terminal_notifications: true,
  mode: "auto-edit",
  reasoning_effort: "max",
  auto_memory: true,
} as const satisfies ConfigFile;

/** Of the other keys that have a fixed default, by dotted name. */
export const otherDefaults = {
  key_store: "auto",
  memory: true,
  recap_after_minutes: 10,
  "pricing.refresh": true,
  "sandbox.network": "listed",
  "skills.built_in": true,
  "storage.snapshots_mib": 2048,
  "storage.mirrors_mib": 2048,
  "storage.output_mib": 1024,
  "subagents.max_depth": 2,
  "subagents.max_running": 32,
  "subagents.max_queued": 256,
  "supervisor.when": "smart",
} as const;
