// One request beside a session's conversation: no tools, no history, and nothing of it is replayed.
import type { Effort } from "#protocol";
import type { Config } from "../config/schema.ts";
import type { ModelReply, ModelRequest, Models } from "../models/types.ts";
import { usageRecorder } from "./budget.ts";
import { withFallback } from "./fallback.ts";
import type { SessionScope } from "./turn.ts";

export interface SideRequest {
  /** What its cost is counted under, such as `recap`. */
  role: string;
  /** By default, the model of `role` in `[roles]`, else the `light` one, else the session's. */
  model?: string;
  system: string;
  text: string;
  /** Ids among the session's images. */
  images?: string[];
  /** `low` by default. */
  effort?: Effort;
  /** Work waits for it and can do without it, so a failure is hardly retried. */
  givesUpSoon?: boolean;
  signal: AbortSignal;
  /** Gets the whole reply so far, as it grows. A retry starts it again. */
  onProgress?: (text: string) => void;
}

function modelFor(role: string, { roles = {} }: Config): string | undefined {
  return Object.entries(roles).find(([name]) => name === role)?.[1] ?? roles.light;
}

function streamTo(
  onProgress: (text: string) => void,
  secrets: SessionScope["secrets"],
): Pick<ModelRequest, "onText" | "onRetry" | "onRetract"> {
  let text = "";
  return {
    onText(more) {
      const masked = secrets.mask((text += more));
      onProgress(masked.slice(0, masked.length - secrets.danglingStartIn(masked).length));
    },
    onRetry: () => (text = ""),
    onRetract: () => (text = ""),
  };
}

/** Secrets are masked both ways. Throws what `Models.complete` throws. */
export async function sideRequest(
  models: Models,
  scope: SessionScope,
  {
    role,
    model,
    system,
    text,
    images,
    effort = "low",
    givesUpSoon,
    signal,
    onProgress,
  }: SideRequest,
): Promise<Pick<ModelReply, "model" | "text" | "finish" | "usage">> {
  const { journal, config, secrets } = scope;
  const request = {
    system: secrets.mask(system),
    tools: [],
    messages: [{ role: "user" as const, text: secrets.mask(text), images }],
    model: model ?? modelFor(role, config) ?? journal.state.settings.model,
    effort,
    access: scope,
    hasFallback: givesUpSoon,
    signal,
    onUsage: usageRecorder(journal, role),
  };
  const complete = (choice: Partial<ModelRequest> = {}) =>
    models.complete({ ...request, ...choice, ...(onProgress && streamTo(onProgress, secrets)) });
  // The fallback stands in for the session's model alone.
  const reply = await (request.model === journal.state.settings.model && !givesUpSoon
    ? withFallback(models, scope, request.model, complete)
    : complete());
  return { ...reply, text: secrets.mask(reply.text).toWellFormed() };
}
