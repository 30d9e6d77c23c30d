// A hook as users write it, in config.toml or in a plugin's hooks.json.
import Type, { type Static } from "typebox";
import { exact, oneOf, optional, text } from "#protocol/wire/schema";

const MAX_TIMEOUT_MS = 3_600_000;

const events = [
  "session_start",
  "session_end",
  "pre_tool_use",
  "post_tool_use",
  "pre_model_call",
  "post_model_call",
  "pre_compact",
  "post_compact",
  "on_budget_warning",
] as const;
export type HookEvent = (typeof events)[number];

export const HookConfig = exact({
  event: oneOf(...events, "before_tool", "after_tool", "before_model", "after_model"),
  command: Type.String({ minLength: 1 }),
  tool: optional(text()),
  timeout_ms: optional(Type.Integer({ minimum: 1, maximum: MAX_TIMEOUT_MS })),
});
export type HookConfig = Static<typeof HookConfig>;

export function eventOf({ event }: HookConfig): HookEvent {
  if (event === "before_tool") return "pre_tool_use";
  if (event === "after_tool") return "post_tool_use";
  if (event === "before_model") return "pre_model_call";
  return event === "after_model" ? "post_model_call" : event;
}
