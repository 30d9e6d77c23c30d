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
