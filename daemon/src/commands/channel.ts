// Calls in both directions over one socket. A frame is two lengths, a JSON head and raw bytes,
// so output is never re-encoded, and the task host needs no library.
import type { Socket } from "node:net";
import type { Wording } from "#protocol";
import { hostMessages } from "#protocol/messages/daemon/host";
import { ErrorCode, OrcaError, codeOf, messageOf } from "#protocol/wire/errors";
import type { MaybePromise } from "../base/async.ts";
import { phraseFrom } from "../base/phrases.ts";

const PREFIX_BYTES = 8;
const NO_BYTES: Buffer = Buffer.alloc(0);

type Calls = Record<string, { params: unknown; result: unknown }>;

export type Handlers<Served extends Calls> = {
  [Name in keyof Served]: (
    params: Served[Name]["params"],
    body: Buffer,
  ) => MaybePromise<Served[Name]["result"]>;
};

interface Head {
  /** Absent when no answer is wanted. */
  id?: number;
  method?: string;
  value?: unknown;
  error?: { message: string; code: unknown; wording?: Wording };
}

export class Channel<Remote extends Calls, Served extends Calls> {
  readonly closed: Promise<void>;
  /** A longer frame ends the connection. */
  maxFrameBytes = Infinity;
  private readonly pending = new Map<number, (answer: Head | undefined) => void>();
  private lastId = 0;
  private chunks: Buffer[] = [];
  private buffered = 0;
  private needed = PREFIX_BYTES;

  /** `handlers` may be replaced, as when the peer has proved who it is. */
  constructor(
    private readonly socket: Socket,
    public handlers: Partial<Handlers<Served>>,
  ) {
    socket.on("error", () => socket.destroy());
    socket.on("data", (chunk: Buffer) => this.receive(chunk));
    this.closed = new Promise((resolve) => socket.once("close", () => resolve()));
    void this.closed.then(() => this.pending.forEach((settle) => settle(undefined)));
  }

  /** Rejects with the code `disconnected` when the peer goes before it has answered. */
  async call<Name extends keyof Remote & string>(
    method: Name,
    value: Remote[Name]["params"],
    body?: Uint8Array,
  ): Promise<Remote[Name]["result"]> {
    const id = ++this.lastId;
    const answer = await new Promise<Head | undefined>((settle) => {
      if (this.socket.destroyed) return settle(undefined);
      this.pending.set(id, settle);
      this.send({ id, method, value }, body);
    });
    this.pending.delete(id);
    if (!answer) throw new OrcaError(hostMessages.ended(), ErrorCode.disconnected);
    if (answer.error)
      throw new OrcaError(
        phraseFrom(answer.error.message, answer.error.wording),
        ErrorCode.refused,
        answer.error.code,
      );
    return answer.value;
  }

  notify<Name extends keyof Remote & string>(method: Name, value: Remote[Name]["params"]): void {
    this.send({ method, value });
  }

  close(): void {
    this.socket.destroy();
  }

  private send(head: Head, body: Uint8Array = NO_BYTES): void {
    if (!this.socket.writable) return;
    const json = Buffer.from(JSON.stringify(head));
    const prefix = Buffer.allocUnsafe(PREFIX_BYTES);
    prefix.writeUInt32BE(json.length, 0);
    prefix.writeUInt32BE(body.length, 4);
    this.socket.write(Buffer.concat([prefix, json, body]));
  }

  private receive(chunk: Buffer): void {
    this.chunks.push(chunk);
    this.buffered += chunk.length;
    if (this.buffered < this.needed) return;
    let rest = this.chunks.length === 1 ? chunk : Buffer.concat(this.chunks);
    for (this.needed = PREFIX_BYTES; rest.length >= PREFIX_BYTES; this.needed = PREFIX_BYTES) {
      const headEnd = PREFIX_BYTES + rest.readUInt32BE(0);
      this.needed = headEnd + rest.readUInt32BE(4);
      if (this.needed > this.maxFrameBytes) return this.close();
      if (rest.length < this.needed) break;
      const json = rest.toString("utf8", PREFIX_BYTES, headEnd);
      this.dispatch(json, rest.subarray(headEnd, this.needed)).catch(() => this.close());
      rest = rest.subarray(this.needed);
    }
    this.chunks = rest.length > 0 ? [rest] : [];
    this.buffered = rest.length;
  }

  private async dispatch(json: string, body: Buffer): Promise<void> {
    const head = JSON.parse(json) as Head;
    const { id, method } = head;
    if (method === undefined) return this.pending.get(id ?? 0)?.(head);
    let answer: Head;
    try {
      const handler = Object.hasOwn(this.handlers, method) && this.handlers[method];
      if (!handler) throw new Error(`The task host's channel does not serve "${method}".`);
      answer = { id, value: await handler(head.value, body) };
    } catch (error) {
      const wording = error instanceof OrcaError ? error.wording : undefined;
      answer = { id, error: { message: messageOf(error), code: codeOf(error), wording } };
    }
    if (id !== undefined) this.send(answer);
  }
}
