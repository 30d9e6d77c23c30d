import { setMaxListeners } from "node:events";
import type { Duplex, Readable } from "node:stream";
import type { MessageConnection } from "vscode-jsonrpc";
import {
  type FrameLimits,
  type Notification,
  type NotificationName,
  type Params,
  connectStreams,
} from "#protocol";
import type { Logger } from "../base/logger.ts";
import type { Peer } from "../session/feature.ts";

/** A client with more than this unread, beyond one large message, is dropped. It can come back from its last `seq`. */
const MAX_UNREAD_BYTES = 16 * 1024 * 1024;
const MAX_HANDSHAKE_BYTES = 64 * 1024;

export interface Origin {
  isRemote: boolean;
  /** Decides what a request's `env` parameter counts for on this connection. */
  environment: Peer["environment"];
  /**
   * Judges what `initialize` shows, where that is not the home's token or a ticket for it. It
   * throws, or returns what the client is to show next time if that is new.
   */
  admit?(this: void, shown: Params<"initialize">): string | undefined;
}

/** One connected client. */
export class ClientPeer implements Peer {
  readonly rpc: MessageConnection;
  readonly closed: AbortSignal;
  readonly limits: FrameLimits = {
    maxFrameBytes: MAX_HANDSHAKE_BYTES,
    mayRead: () => this.keepsUp(),
  };
  readonly isRemote: boolean;
  readonly environment: Peer["environment"];
  readonly admit: Origin["admit"];
  openRequests = 0;
  /** `authenticated`: it showed the token, but speaks another version of the protocol. */
  phase: "unknown" | "authenticated" | "initialised" = "unknown";
  clientId: string | undefined;
  /** The function that ends each subscription, by what it is to. */
  private readonly subscriptions = new Map<string, () => void>();
  private lastUnread = 0;
  private largestUnread = 0;

  constructor(
    private readonly stream: Duplex,
    origin: Origin,
    private readonly log: Logger,
  ) {
    ({ isRemote: this.isRemote, environment: this.environment, admit: this.admit } = origin);
    const closing = new AbortController();
    this.closed = closing.signal;
    setMaxListeners(0, this.closed);
    const onClosed = () => {
      for (const key of this.subscriptions.keys()) this.unsubscribe(key);
      closing.abort();
    };
    this.rpc = connectStreams(stream, stream, onClosed, this.limits);
  }

  /** Drops the client if it sends much more than a handshake on `source` without showing the token. */
  limitStranger(source: Readable): void {
    let received = 0;
    const count = ({ length }: Buffer) => {
      if (this.phase !== "unknown") source.off("data", count);
      else if ((received += length) > 4 * MAX_HANDSHAKE_BYTES) this.stream.destroy();
    };
    source.on("data", count);
  }

  get isBackedUp(): boolean {
    return this.stream.writableNeedDrain || !this.stream.writable;
  }

  notify<Name extends NotificationName>(name: Name, params: Notification<Name>): void {
    if (this.keepsUp()) void this.rpc.sendNotification(name, params);
  }

  /** Drops the client if it has stopped reading. */
  keepsUp(): boolean {
    // However fast it reads, a message counts as unread until all of it has gone out.
    const unread = this.stream.writableLength;
    this.largestUnread = unread && Math.max(this.largestUnread, unread - this.lastUnread);
    this.lastUnread = unread;
    if (this.stream.writable && unread > MAX_UNREAD_BYTES + this.largestUnread)
      this.drop("it does not read");
    return this.stream.writable && !this.closed.aborted;
  }

  /** Resolves when the client has read what was sent, or has gone. */
  drained(): Promise<void> {
    if (!this.isBackedUp || this.closed.aborted) return Promise.resolve();
    return new Promise((resolve) => {
      const done = () => {
        this.stream.off("drain", done);
        this.closed.removeEventListener("abort", done);
        resolve();
      };
      this.stream.on("drain", done);
      this.closed.addEventListener("abort", done);
    });
  }

  /** Replaces any subscription with the same key. */
  subscribe(key: string, end: () => void): void {
    this.unsubscribe(key);
    this.subscriptions.set(key, end);
  }

  unsubscribe(key: string): void {
    this.subscriptions.get(key)?.();
    this.subscriptions.delete(key);
  }

  drop(cause: unknown): void {
    this.log.warn({ err: cause }, "dropped a client");
    this.stream.destroy();
  }

  /** Closes the connection after what was written has gone out. */
  close(): void {
    setImmediate(() => this.stream.end(() => this.stream.destroy()));
  }
}
