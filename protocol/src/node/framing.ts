// JSON-RPC messages, one per line.
import type { Readable, Writable } from "node:stream";
import {
  AbstractMessageReader,
  AbstractMessageWriter,
  type DataCallback,
  type Message,
  type MessageConnection,
  RAL,
  createMessageConnection,
} from "vscode-jsonrpc";
import { ErrorCode } from "../wire/errors.ts";
import { isObject } from "../wire/json.ts";
import { MAX_FRAME_BYTES } from "../wire/limits.ts";

const NEWLINE = 0x0a;

// The library's entry for Node loads `crypto`, which every client would wait for.
// With a reader and a writer of our own, and no use of its cancellation tokens,
// this is all that it needs of a platform.
RAL.install({
  console,
  timer: {
    setImmediate(callback: () => void) {
      const immediate = setImmediate(callback);
      return { dispose: () => clearImmediate(immediate) };
    },
  },
} as unknown as RAL);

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
    return { refusal: errorFrame(ErrorCode.parse, "The frame is not JSON.") };
  }
  if (isMessage(value)) return { message: value };
  const id = isObject(value) ? value.id : null;
  return {
    refusal: errorFrame(ErrorCode.invalidRequest, "The frame is not one JSON-RPC 2.0 message.", id),
  };
}

class LineWriter extends AbstractMessageWriter {
  constructor(private readonly output: Writable) {
    super();
  }

  write(message: Message): Promise<void> {
    const { output } = this;
    if (!output.writable) return Promise.resolve();
    if (!output.writableCorked) {
      output.cork();
      process.nextTick(() => output.uncork());
    }
    output.write(`${JSON.stringify(message)}\n`);
    return Promise.resolve();
  }

  end(): void {
    this.output.end();
  }
}

class LineReader extends AbstractMessageReader {
  constructor(
    private readonly input: Readable,
    private readonly writer: LineWriter,
    private readonly limits: FrameLimits,
  ) {
    super();
  }

  listen(deliver: DataCallback) {
    const onLine = (line: string) => {
      const frame = parseFrame(line);
      if ("message" in frame) deliver(frame.message);
      else void this.writer.write(frame.refusal);
    };
    readLines(this.input, this.limits, onLine, () => {
      const refusal = `A frame may be at most ${this.limits.maxFrameBytes} bytes.`;
      void this.writer.write(errorFrame(ErrorCode.invalidRequest, refusal));
      this.writer.end();
      setImmediate(() => this.input.destroy());
    });
    return { dispose: () => this.input.removeAllListeners("data") };
  }
}

/** Messages to ourselves, under names that a peer cannot guess. */
const secret = Math.random();
const DRAINED = `$/drained/${secret}`;
const CHUNK_HANDLED = `$/handled/${secret}`;

/**
 * A JSON-RPC connection over a pair of streams; call `listen()` on it. `onClosed` runs after
 * `input` has closed and every message that came before has been handled.
 */
export function connectStreams(
  input: Readable,
  output: Writable,
  onClosed: () => void,
  limits: FrameLimits = { maxFrameBytes: MAX_FRAME_BYTES },
): MessageConnection {
  const writer = new LineWriter(output);
  const reader = new LineReader(input, writer, limits);
  let enqueue: DataCallback | undefined;
  const listen = reader.listen.bind(reader);
  reader.listen = (deliver) => {
    const listening = listen((enqueue = deliver));
    if (limits.mayRead) input.on("data", awaitHandlers);
    return listening;
  };
  const connection = createMessageConnection(reader, writer);

  // The library's queue has no bound, so a flood is left in the sender's own buffers.
  function awaitHandlers(): void {
    input.pause();
    enqueue?.({ jsonrpc: "2.0", method: CHUNK_HANDLED } as Message);
  }
  connection.onNotification(CHUNK_HANDLED, () => {
    if (limits.mayRead?.()) input.resume();
  });

  // The library handles one queued message per tick and drops the rest when disposed,
  // so a marker goes through the same queue and closes the connection when its turn comes.
  input.once("close", () => {
    connection.onNotification(DRAINED, () => {
      connection.dispose();
      onClosed();
    });
    enqueue?.({ jsonrpc: "2.0", method: DRAINED } as Message);
  });
  for (const stream of new Set([input, output])) stream.on("error", () => input.destroy());
  return connection;
}
