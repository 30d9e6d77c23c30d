// One HTTP exchange with a provider, and the deadlines that bound it.
import { StringDecoder } from "node:string_decoder";
import { createParser } from "eventsource-parser";
import type { Environment } from "#protocol";
import { providerMessages } from "#protocol/messages/daemon/providers";
import { type HttpResponse, httpRequest, readBody } from "../base/http.ts";
import { type Endpoint, urlOf } from "./endpoint.ts";
import { ModelError } from "./errors.ts";
import { brokenReply, httpFailure, networkFailure, quoted } from "./failure.ts";
import { parseObject } from "./json.ts";

export interface Deadlines {
  /** With no byte at all. */
  stallMs: number;
  /** With keep-alives and nothing else. */
  dataMs: number;
  /** Until a provider that sends only keep-alives is shown as having queued the request. */
  queuedMs: number;
}

export const standardDeadlines: Deadlines = { stallMs: 300_000, dataMs: 600_000, queuedMs: 2000 };

const MAX_ERROR_BYTES = 64 * 1024;
/** The longest replies, at one token an event, come to about half of this. */
const MAX_STREAM_BYTES = 256 * 1024 * 1024;
const MAX_EVENT_BYTES = 16 * 1024 * 1024;
/** A connection can be used again only if its response ends, which a good server does at once. */
const DRAIN_MS = 1000;

export interface Exchange {
  endpoint: Endpoint;
  env: Environment;
  path: string;
  headers: Record<string, string>;
  /** Without one, the request is a GET. */
  body?: Buffer;
  signal: AbortSignal;
}

export interface StreamListener {
  /** Returns true once the reply is whole. */
  onData(data: string): boolean;
  /** For JSON that came in place of a stream. Returns whether it was a reply. */
  onJson(body: string): boolean;
  /** Everything that has arrived so far has been given to `onData`. */
  onPause(): void;
  onQueued(): void;
}

/** Resolves with a successful response, whose body is still to be read. */
export async function send(
  { endpoint, env, path, headers, body, signal }: Exchange,
  stallMs: number,
): Promise<HttpResponse> {
  const own = Object.entries(endpoint.provider.headers ?? {}).map(
    ([name, value]) => [name.toLowerCase(), value] as const,
  );
  try {
    const response = await httpRequest(env, urlOf(endpoint.provider, path), {
      method: body ? "POST" : "GET",
      headers: {
        "user-agent": "orca",
        ...(body && { "content-type": "application/json" }),
        ...headers,
        ...Object.fromEntries(own),
      },
      body,
      signal,
      headersTimeout: stallMs,
      bodyTimeout: stallMs,
    });
    if (response.statusCode < 300) return response;
    const said = await readBody(response, MAX_ERROR_BYTES);
    throw httpFailure(endpoint, response.statusCode, response.headers, said.toString());
  } catch (error) {
    signal.throwIfAborted();
    throw networkFailure(endpoint, error, env);
  }
}

/** Gives the listener each server-sent event of the response. */
export async function stream(
  exchange: Exchange,
  deadlines: Deadlines,
  listener: StreamListener,
): Promise<void> {
  const { endpoint, env, signal } = exchange;
  const { body } = await send(exchange, deadlines.stallMs);
  const decoder = new StringDecoder();
  /** The body so far, until it proves to be a stream of events. */
  let plainBody: string | undefined = "";
  let [isWhole, totalBytes, eventBytes] = [false, 0, 0];
  let queuedTimer: NodeJS.Timeout | undefined;
  const dataTimer = setTimeout(
    () =>
      body.destroy(
        brokenReply(
          endpoint,
          providerMessages.noData({
            provider: endpoint.provider.name,
            seconds: deadlines.dataMs / 1000,
          }),
        ),
      ),
    deadlines.dataMs,
  );
  const parser = createParser({
    onEvent({ data }) {
      [plainBody, eventBytes] = [undefined, 0];
      if (!isWhole && data.trim()) isWhole = listener.onData(data);
    },
    onComment() {
      if (plainBody !== undefined)
        queuedTimer ??= setTimeout(() => listener.onQueued(), deadlines.queuedMs);
    },
  });

  const read = (chunk: Buffer) => {
    totalBytes += chunk.length;
    eventBytes += chunk.length;
    if (totalBytes > MAX_STREAM_BYTES || eventBytes > MAX_EVENT_BYTES) {
      throw new ModelError(
        "other",
        providerMessages.streamTooLarge({ provider: endpoint.provider.name }),
        providerMessages.checkUrl(),
      );
    }
    const text = decoder.write(chunk);
    if (plainBody !== undefined) plainBody += text;
    parser.feed(text);
    if (eventBytes > 0) return;
    clearTimeout(queuedTimer);
    dataTimer.refresh();
    listener.onPause();
  };

  try {
    for await (const chunk of body.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
      read(chunk);
      if (isWhole) return;
    }
    // Some servers leave out the blank line after their last event, and some do not stream at all.
    parser.feed("\n\n");
    if (plainBody === undefined) return;
    const rest = plainBody.replaceAll(/^:.*$/gm, "").trim();
    if (rest && !(parseObject(rest) && listener.onJson(rest))) {
      const reason = providerMessages.notAModelApi({
        provider: endpoint.provider.name,
        answer: quoted(rest, endpoint).slice(0, 120),
      });
      throw new ModelError("other", reason, providerMessages.checkUrl());
    }
  } catch (error) {
    signal.throwIfAborted();
    throw networkFailure(endpoint, error, env);
  } finally {
    clearTimeout(dataTimer);
    clearTimeout(queuedTimer);
    release(body, isWhole);
  }
}

function release(body: HttpResponse["body"], isWhole: boolean): void {
  body.on("error", () => {});
  if (!isWhole || body.destroyed) return void body.destroy();
  const timer = setTimeout(() => body.destroy(), DRAIN_MS).unref();
  body.once("close", () => clearTimeout(timer)).resume();
}
