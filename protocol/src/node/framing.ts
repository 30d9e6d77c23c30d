// JSON-RPC messages, one per line.
import type { Duplex, Readable, Writable } from "node:stream";
import type { Message, MessageConnection } from "vscode-jsonrpc";
import { type Channel, connectChannel, privateMethod } from "../client/channel.ts";
import { Connection } from "../client/connection.ts";
import { connectionTexts } from "../messages/common/connection.ts";
import { ErrorCode } from "../wire/errors.ts";
import { isObject } from "../wire/json.ts";
import { MAX_FRAME_BYTES } from "../wire/limits.ts";

const NEWLINE = 0x0a;

export interface FrameLimits {
  /** Read at each chunk, so a server can raise it once the peer has authenticated. */
  maxFrameBytes: number;
  /** For a server: reading then waits for the handlers, and ends when this returns false. */
  mayRead?(): boolean;
}

/**
 * Calls `onLine` for each line of `input`, and `onOversize` once for each line past the limit.
 * Returns the function that takes what has come since the last line end as a line.
 */
export function readLines(
  input: Readable,
  limits: FrameLimits,
  onLine: (line: string) => void,
  onOversize: () => void,
): () => void {
  let pieces: Buffer[] = [];
  let size = 0;
  let skipping = false;
  const read = (chunk: Buffer) => {
    for (let start = 0; start < chunk.length;) {
      const newline = chunk.indexOf(NEWLINE, start);
      const end = newline < 0 ? chunk.length : newline;
      size += end - start;
      if (!skipping && size > limits.maxFrameBytes) {
        [pieces, skipping] = [[], true];
        onOversize();
      }
      if (!skipping) pieces.push(chunk.subarray(start, end));
      if (newline < 0) return;
      const line = Buffer.concat(pieces).toString();
      [pieces, size, skipping, start] = [[], 0, false, end + 1];
      if (line.trim()) onLine(line);
    }
  };
  input.on("data", read);
  return () => read(Buffer.of(NEWLINE));
}

const isId = (id: unknown) => typeof id === "string" || typeof id === "number";

function isMessage(value: unknown): value is Message {
  if (!isObject(value) || value.jsonrpc !== "2.0") return false;
  if (typeof value.method !== "string") return "result" in value || "error" in value;
  if (value.method === "$/cancelRequest") return isObject(value.params) && isId(value.params.id);
  return !("id" in value) || isId(value.id);
}

export const errorFrame = (code: number, message: string, id: unknown = null) => ({
  jsonrpc: "2.0",
  id: isId(id) ? id : null,
  error: { code, message },
});

/** The message on a line, or the error to send back in its place. */
export function parseFrame(line: string): { message: Message } | { refusal: Message } {
  let value: unknown;
  try {
    value = JSON.parse(line);
  } catch {
    return { refusal: errorFrame(ErrorCode.parse, connectionTexts.frameNotJson()) };
  }
  if (isMessage(value)) return { message: value };
  const id = isObject(value) ? value.id : null;
  return {
    refusal: errorFrame(ErrorCode.invalidRequest, connectionTexts.frameNotRpc(), id),
  };
}

const CHUNK_HANDLED = { jsonrpc: "2.0", method: privateMethod("handled") };

function lineChannel(input: Readable, output: Writable, limits: FrameLimits): Channel {
  function send(message: Message): void {
    if (!output.writable) return;
    if (!output.writableCorked) {
      output.cork();
      process.nextTick(() => output.uncork());
    }
    output.write(`${JSON.stringify(message)}\n`);
  }

  function refuseOversize(): void {
    const refusal = connectionTexts.frameTooLarge({ bytes: limits.maxFrameBytes });
    send(errorFrame(ErrorCode.invalidRequest, refusal));
    output.end();
    setImmediate(() => input.destroy());
  }

  for (const stream of new Set([input, output])) stream.on("error", () => input.destroy());
  return {
    send,
    listen(onMessage, onClosed) {
      const onLine = (line: string) => {
        const frame = parseFrame(line);
        if ("message" in frame) onMessage(frame.message);
        else send(frame.refusal);
      };
      readLines(input, limits, onLine, refuseOversize);
      input.once("close", onClosed);
      if (!limits.mayRead) return;
      // The library's queue has no bound, so a flood is left in the sender's own buffers.
      input.on("data", () => {
        input.pause();
        onMessage(CHUNK_HANDLED);
      });
    },
    setPaused: (isPaused) => void input[isPaused ? "pause" : "resume"](),
    close: () => void input.destroy(),
  };
}

/** A server's side of a pair of streams, as `connectChannel` gives it. */
export function connectStreams(
  input: Readable,
  output: Writable,
  onClosed: () => void,
  limits: FrameLimits,
): MessageConnection {
  const connection = connectChannel(lineChannel(input, output, limits), onClosed);
  connection.onNotification(CHUNK_HANDLED.method, () => {
    if (limits.mayRead?.()) input.resume();
  });
  return connection;
}

/** A client's side of a stream. */
export const connectionOver = (stream: Duplex): Connection =>
  new Connection(lineChannel(stream, stream, { maxFrameBytes: 2 * MAX_FRAME_BYTES }));
