// HTTP on a session's behalf: its own proxy and CA variables apply, never the daemon's.
import type { LookupAddress } from "node:dns";
import { existsSync, statSync } from "node:fs";
import { delimiter } from "node:path";
import type { Dispatcher } from "undici";
import { type Environment, ErrorCode, OrcaError, codeOf, messageOf } from "#protocol";
import { networkMessages } from "#protocol/messages/daemon/network";
import type { NetworkSettings, SettingsDispatcher } from "./http-dispatcher.ts";
import { lruCache } from "./maps.ts";
import type { Phrase } from "./phrases.ts";

export type HttpResponse = Dispatcher.ResponseData;
export interface HttpOptions extends Omit<Dispatcher.RequestOptions, "origin" | "path"> {
  /** Where the URL's host is, in place of a new lookup. A proxy looks it up for itself. */
  addresses?: LookupAddress[];
}

const MAX_DISPATCHERS = 16;
/** The least recently used comes first. One that is dropped closes its sockets as they fall idle. */
const dispatchers = lruCache<SettingsDispatcher>(MAX_DISPATCHERS);

function proxyIn(env: Environment, name: string): string {
  const value = (env[name.toLowerCase()] || env[name] || "").trim();
  const url = value === "" || value.includes("://") ? value : `http://${value}`;
  if (url === "" || (URL.canParse(url) && /^(https?|socks5?):/.test(url))) return url;
  // The value may hold a password, so it is not repeated.
  throw new OrcaError(networkMessages.badProxy({ name }), ErrorCode.config);
}

export const networkSettingsOf = (env: Environment): NetworkSettings => ({
  httpProxy: proxyIn(env, "HTTP_PROXY"),
  httpsProxy: proxyIn(env, "HTTPS_PROXY"),
  noProxy: env.no_proxy || env.NO_PROXY || "",
  caFiles: [env.SSL_CERT_FILE, env.NODE_EXTRA_CA_CERTS].flatMap((path) => path || []),
  caFolders: env.SSL_CERT_DIR?.split(delimiter).filter(Boolean) ?? [],
});

/** The keep-alive pool for this environment. */
async function dispatcherFor(env: Environment): Promise<SettingsDispatcher> {
  const { SettingsDispatcher } = await import("./http-dispatcher.ts");
  const settings = networkSettingsOf(env);
  const changedAt = [...settings.caFiles, ...settings.caFolders].map(
    (path) => existsSync(path) && statSync(path).mtimeMs,
  );
  const key = JSON.stringify([settings, changedAt]);
  return dispatchers(key, () => new SettingsDispatcher(settings));
}

/** One request. Redirects are not followed, and the caller must read or destroy the body. */
export async function httpRequest(
  env: Environment,
  url: URL,
  { addresses, ...options }: HttpOptions,
): Promise<HttpResponse> {
  const dispatcher = await dispatcherFor(env);
  return dispatcher.send(
    { ...options, origin: url.origin, path: url.pathname + url.search },
    addresses,
  );
}

/** The first `maxBytes` of a body. The rest is not downloaded. */
export async function readBody({ body }: HttpResponse, maxBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    size += chunk.length;
    if (size >= maxBytes) break;
  }
  return Buffer.concat(chunks, Math.min(size, maxBytes));
}

export const isCertificateError = (error: unknown): boolean =>
  /CERT|UNABLE_TO_VERIFY/.test(String(codeOf(error)));

/** Why a request got no answer, and what to do about it where that is known. */
export function describeNetworkError(error: unknown, env: Environment): Phrase {
  // When every address of a host fails, the error has a code and no message.
  const cause = messageOf(error).trim() || String(codeOf(error));
  const { httpProxy, httpsProxy, caFiles, caFolders } = networkSettingsOf(env);
  if (isCertificateError(error)) {
    const missing = [...caFiles, ...caFolders].find((path) => !existsSync(path));
    const advice = missing
      ? networkMessages.certificateMissing({ path: missing })
      : networkMessages.trustPrivateCa();
    return networkMessages.causeWithAdvice({ cause, advice });
  }
  const proxy = httpsProxy || httpProxy;
  return proxy ? networkMessages.behindProxy({ cause, proxy: new URL(proxy).host }) : cause;
}
