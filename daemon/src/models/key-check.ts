// Tries a key with a request that costs nothing.
import { readBody } from "../base/http.ts";
import type { Provider } from "./endpoint.ts";
import { ModelError } from "./errors.ts";
import { send } from "./transport.ts";
import type { Access } from "./types.ts";
import { wires } from "./wires/index.ts";

const TIMEOUT_MS = 8000;
const FORBIDDEN = 403;
/** Where a provider lists its models to anyone, the path that does need a key. */
const keyPaths: Record<string, string> = { openrouter: "/key" };

/** Rejects if the provider does not take the key, or does not say. */
export async function tryKey(provider: Provider, key: string, { env }: Access): Promise<void> {
  const { modelsPath, headers } = wires[provider.api];
  const path = (provider.isPreset && keyPaths[provider.name]) || modelsPath;
  const endpoint = { provider, key, keySource: undefined };
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const response = await send({ endpoint, env, path, headers: headers(key), signal }, TIMEOUT_MS);
  await readBody(response, 1).catch(() => {});
}

/** A 403 may mean no more than that the key may not list models, or that a firewall is in the way. */
export const verdictOf = (error: unknown): "wrong" | "doubtful" | "unknown" =>
  error instanceof ModelError && error.kind === "auth"
    ? error.details.status === FORBIDDEN
      ? "doubtful"
      : "wrong"
    : "unknown";
