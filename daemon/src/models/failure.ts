// Turns what a provider says went wrong into a ModelError: its own words, its name, and what to do.
import type { IncomingHttpHeaders } from "node:http";
import { OrcaError, codeOf, type Environment } from "#protocol";
import { providerMessages } from "#protocol/messages/daemon/providers";
import { describeNetworkError, isCertificateError } from "../base/http.ts";
import { type Phrase, edited } from "../base/phrases.ts";
import { type Endpoint, KEY_STORE, SAVED_KEYS, howToGiveKey, urlOf } from "./endpoint.ts";
import { ModelError, type ModelErrorKind } from "./errors.ts";
import { type JsonObject, isObject, parseObject } from "./json.ts";

const MAX_MESSAGE_CHARS = 600;
/** Enough to ride out a blip, and quick to report a wrong address. */
const ATTEMPTS_WHEN_UNREACHABLE = 4;

const OVERFLOW =
  /maximum (context|prompt) length|context[_ ]length[_ ]exceeded|prompt is too long|exceeds the (available )?context|greater than the context length|input token count.*exceeds|reduce the length of the messages|exceed context limit|request_too_large|`max_new_tokens` must be <=|context length of only/i;
const NO_CREDIT =
  /insufficient[_ ](balance|quota|credits)|enforced_spend_limit_reached|credit balance is too low/i;
const BAD_KEY = /API[_ ]key[_ ](not valid|invalid)|incorrect API key/i;
const STALE_REASONING =
  /invalid `?signature`? in `?thinking|thinking` blocks .*cannot be modified|invalid_encrypted_content|item with id 'rs_|required (following|'reasoning') item|thought[_ ]signature/i;
const NO_SUMMARIES = /verified to generate reasoning summaries/i;
const REFUSED_ITEM = /content exists risk|content[_ ](policy|filter)|invalid_prompt/i;
/** llama.cpp says this with a 500, but no retry will change it. */
const CANNOT_SEE = /image input is not supported/i;
const IMAGE = /\bimage/i;
const OUTPUT_LIMIT = /max_?(completion|output|new)?_?tokens|in the completion/i;

/** Errors inside a 200 have no status of their own, only a name. */
const statusByName: [RegExp, number][] = [
  [/rate_limit|RESOURCE_EXHAUSTED/, 429],
  [/authentication/, 401],
  // LM Studio answers a wrong path with a 200.
  [/Unexpected endpoint/, 404],
  [/invalid_request|invalid_prompt|INVALID_ARGUMENT/, 400],
];

function kindOf(status: number, said: string): ModelErrorKind {
  if (status === 402 || NO_CREDIT.test(said)) return "quota";
  if (status === 401 || BAD_KEY.test(said)) return "auth";
  if (status === 429) return "unavailable";
  if (status === 413 || OVERFLOW.test(said)) return "overflow";
  if (CANNOT_SEE.test(said)) return "other";
  if (status === 408 || status === 409 || status >= 500) return "unavailable";
  if (status === 403) return "auth";
  if (STALE_REASONING.test(said)) return "stale_reasoning";
  if (NO_SUMMARIES.test(said)) return "no_summaries";
  return REFUSED_ITEM.test(said) ? "refused_item" : "other";
}

function adviceFor(
  kind: ModelErrorKind,
  status: number,
  { provider, keySource }: Endpoint,
): Phrase {
  switch (kind) {
    case "auth":
      if (keySource === SAVED_KEYS || keySource === KEY_STORE)
        return providerMessages.checkSavedKey({ advice: howToGiveKey(provider) });
      return keySource ? providerMessages.checkKey({ keySource }) : howToGiveKey(provider);
    case "quota":
      return providerMessages.addCredit();
    case "overflow":
      return providerMessages.compact();
    case "unavailable":
      return providerMessages.tryLater();
    case "refused_item":
      return providerMessages.rewind();
    default:
      return status === 404 || status === 405
        ? providerMessages.checkUrlAndModel()
        : providerMessages.checkModel();
  }
}

/** One bounded line, free of the credentials that some servers repeat back. */
export function quoted(text: string, { key, provider }: Endpoint): string {
  const secrets = [key ?? "", ...Object.values(provider.headers ?? {})].filter(
    (secret) => secret.length >= 8,
  );
  const masked = secrets.reduce((rest, secret) => rest.replaceAll(secret, "[key]"), text);
  return masked
    .replaceAll(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .slice(0, MAX_MESSAGE_CHARS)
    .toWellFormed();
}

function wordsOf(body: string): string {
  // Gemini wraps its error in an array.
  const parsed = parseObject(body.replace(/^\s*\[([^]*)\]\s*$/, "$1"));
  if (!parsed) return /<title>([^<]*)/i.exec(body)?.[1] ?? body;
  const error = isObject(parsed.error) ? parsed.error : parsed;
  // OpenRouter keeps the upstream provider's own words apart.
  const upstream = isObject(error.metadata) ? error.metadata.raw : undefined;
  const words = [error.message, error.error, error.detail, upstream].filter(
    (part) => typeof part === "string",
  );
  return words.join(": ") || body;
}

function retryAfterMs(headers: IncomingHttpHeaders, body: string): number | undefined {
  const after = String(headers["retry-after"]);
  const candidates = [
    Number(headers["retry-after-ms"]),
    Number(after) * 1000,
    Date.parse(after) - Date.now(),
    Number(/"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1]) * 1000,
  ];
  const delay = candidates.find(Number.isFinite);
  return delay === undefined ? undefined : Math.max(0, Math.ceil(delay));
}

function failure(
  endpoint: Endpoint,
  lead: Phrase,
  status: number,
  headers: IncomingHttpHeaders,
  body: string,
): ModelError {
  const shouldRetry = headers["x-should-retry"];
  const kind = shouldRetry === "true" ? "unavailable" : kindOf(status, body);
  const words = quoted(wordsOf(body), endpoint);
  const reason = words ? providerMessages.withWords({ lead, words }) : lead;
  return new ModelError(kind, reason, adviceFor(kind, status, endpoint), {
    status,
    blamesImages: IMAGE.test(body),
    blamesOutputLimit: OUTPUT_LIMIT.test(body),
    retryAfterMs: retryAfterMs(headers, body),
    maxAttempts: shouldRetry === "false" ? 1 : undefined,
  });
}

export function httpFailure(
  endpoint: Endpoint,
  status: number,
  headers: IncomingHttpHeaders,
  body: string,
): ModelError {
  if (status >= 400)
    return failure(
      endpoint,
      providerMessages.answered({ provider: endpoint.provider.name, status }),
      status,
      headers,
      body,
    );
  const place = quoted(String(headers.location ?? "nowhere").replace(/\?.*/, ""), endpoint);
  const advice = providerMessages.keyStaysOnRedirect();
  return new ModelError(
    "other",
    providerMessages.redirected({ provider: endpoint.provider.name, place }),
    advice,
    { status },
  );
}

/** For an error that follows a 200. One of no known sort is taken for the server's fault. */
export function streamFailure(endpoint: Endpoint, event: JsonObject): ModelError {
  const body = JSON.stringify(event);
  const code = Number(isObject(event.error) ? event.error.code : event.code);
  const status =
    code >= 400 && code < 600 ? code : (statusByName.find(([name]) => name.test(body))?.[1] ?? 500);
  return failure(
    endpoint,
    providerMessages.reportedError({ provider: endpoint.provider.name }),
    status,
    {},
    body,
  );
}

/** For a reply that is worth asking for again. */
export const brokenReply = (endpoint: Endpoint, reason: Phrase, maxAttempts?: number): ModelError =>
  new ModelError("unavailable", reason, adviceFor("unavailable", 0, endpoint), { maxAttempts });

export function networkFailure(endpoint: Endpoint, error: unknown, env: Environment): OrcaError {
  if (error instanceof OrcaError) return error;
  const { provider } = endpoint;
  const code = codeOf(error);
  if (code === "UND_ERR_BODY_TIMEOUT" || code === "UND_ERR_HEADERS_TIMEOUT")
    return brokenReply(endpoint, providerMessages.wentSilent({ provider: provider.name }));
  const cause = edited(describeNetworkError(error, env), (text) => quoted(text, endpoint));
  if (code === "UND_ERR_INVALID_ARG") {
    return new ModelError(
      "other",
      providerMessages.cannotSend({ provider: provider.name, cause }),
      providerMessages.checkProviderTable({ provider: provider.name }),
    );
  }
  const isUnreachable = code === "ECONNREFUSED" || code === "ENOTFOUND";
  const maxAttempts = isCertificateError(error)
    ? 1
    : isUnreachable
      ? ATTEMPTS_WHEN_UNREACHABLE
      : undefined;
  const reason = providerMessages.connectionFailed({
    provider: provider.name,
    host: urlOf(provider, "").host,
    cause,
  });
  return new ModelError("unavailable", reason, providerMessages.checkNetwork(), {
    maxAttempts,
  });
}
