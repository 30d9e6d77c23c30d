// Asks a provider which models it offers.
import { providerMessages } from "#protocol/messages/daemon/providers";
import { readBody } from "../base/http.ts";
import type { Endpoint } from "./endpoint.ts";
import { ModelError } from "./errors.ts";
import { networkFailure } from "./failure.ts";
import { isObject, parseObject } from "./json.ts";
import { send } from "./transport.ts";
import type { Access } from "./types.ts";
import { wires } from "./wires/index.ts";

const TIMEOUT_MS = 10_000;
const MAX_BYTES = 16 * 1024 * 1024;
const NOT_FOR_CHAT = /embed|whisper|\btts\b|dall-e|moderation|transcribe|realtime|gpt-image/;

function idOf(entry: unknown): string[] {
  if (!isObject(entry)) return [];
  const { id = entry.name, supportedGenerationMethods: methods } = entry;
  if (typeof id !== "string" || NOT_FOR_CHAT.test(id)) return [];
  if (Array.isArray(methods) && !methods.includes("generateContent")) return [];
  return [id.replace(/^models\//, "")];
}

export async function offeredIds(endpoint: Endpoint, { env }: Access): Promise<string[]> {
  const { provider, key } = endpoint;
  const { modelsPath: path, headers } = wires[provider.api];
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const body = await send({ endpoint, env, path, headers: headers(key), signal }, TIMEOUT_MS)
    .then((response) => readBody(response, MAX_BYTES))
    .catch((error: unknown) => {
      throw networkFailure(endpoint, error, env);
    });
  // Together answers with a bare array.
  const { answer } = parseObject(`{"answer":${body.toString()}}`) ?? {};
  const list = isObject(answer) ? (answer.data ?? answer.models) : answer;
  if (Array.isArray(list)) return list.flatMap(idOf);
  throw new ModelError(
    "other",
    providerMessages.noModelList({ provider: provider.name }),
    providerMessages.checkUrl(),
  );
}
