// One request to the web, sent only to addresses that were checked, within limits of size and time.
import type { LookupAddress } from "node:dns";
import { lookup } from "node:dns/promises";
import { promisify } from "node:util";
import zlib from "node:zlib";
import { type Environment, OrcaError, messageOf } from "#protocol";
import { abortable } from "../../../base/async.ts";
import {
  type HttpOptions,
  type HttpResponse,
  describeNetworkError,
  httpRequest,
  readBody,
} from "../../../base/http.ts";
import { isLocalhostName } from "../../../base/hosts.ts";
import { type Phrase, englishOf } from "../../../base/phrases.ts";
import { ToolError } from "../../../base/tool-error.ts";
import { hostOf, kindOfAddress, riskOf } from "./addresses.ts";

export const TIME_LIMIT_MS = 30_000;

export interface Destination {
  /** None when the name is unknown here. A proxy may still know it. */
  addresses: LookupAddress[];
  /** Why it is not the open web, if it is not. */
  risk: Phrase | undefined;
}

export function destinationAt(host: string, addresses: LookupAddress[]): Destination {
  const risks = addresses.map(({ address }) =>
    riskOf(address === host ? host : `${host} (${address})`, kindOfAddress(address)),
  );
  return { addresses, risk: risks.find(Boolean) };
}

export async function findDestination(url: URL, signal: AbortSignal): Promise<Destination> {
  const host = hostOf(url);
  const found = lookup(isLocalhostName(host) ? "localhost" : host, { all: true }).catch(() => []);
  return destinationAt(host, await abortable(found, signal));
}

export interface Download extends Pick<HttpResponse, "statusCode" | "headers"> {
  body: Buffer;
  /** Whether the body went on past the limit. */
  isCut: boolean;
}

interface DownloadOptions extends HttpOptions {
  signal: AbortSignal;
  maxBytes: number;
}

/** Orca asks for no compression, but files in object stores are sent as they were stored. */
async function unpack(body: Buffer, encoding: unknown, maxOutputLength: number): Promise<Buffer> {
  if (body.length === 0) return body;
  if (encoding === "br") return promisify(zlib.brotliDecompress)(body, { maxOutputLength });
  const isZipped = encoding === "gzip" || encoding === "deflate";
  return isZipped ? promisify(zlib.unzip)(body, { maxOutputLength }) : body;
}

/** Redirects are not followed. */
export async function download(
  env: Environment,
  url: URL,
  { signal, maxBytes, ...options }: DownloadOptions,
): Promise<Download> {
  const deadline = new AbortController();
  const stop = () => deadline.abort();
  const timer = setTimeout(stop, TIME_LIMIT_MS);
  signal.throwIfAborted();
  signal.addEventListener("abort", stop);
  try {
    const response = await httpRequest(env, url, { ...options, signal: deadline.signal });
    const { statusCode, headers } = response;
    const sent = await readBody(response, maxBytes + 1);
    const body = await unpack(sent, headers["content-encoding"], maxBytes).catch(
      (error: unknown) => {
        throw new ToolError(`The answer of ${url.host} cannot be unpacked: ${messageOf(error)}`);
      },
    );
    return { statusCode, headers, body: body.subarray(0, maxBytes), isCut: body.length > maxBytes };
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof OrcaError) throw error;
    throw new ToolError(
      deadline.signal.aborted
        ? `${url.host} did not finish its answer in ${TIME_LIMIT_MS / 1000} seconds.`
        : `Cannot reach ${url.host}: ${englishOf(describeNetworkError(error, env))}`,
    );
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", stop);
  }
}
