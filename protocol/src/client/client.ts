import { setTimeout as sleep } from "node:timers/promises";
import { ErrorCode, OrcaError, codeOf } from "../errors.ts";
import type {
  MethodName,
  Notification,
  NotificationName,
  Params,
  Result,
} from "../methods/index.ts";
import type { ClientInfo, Link } from "./local.ts";

const RECONNECT_ATTEMPTS = 8;
const FIRST_RECONNECT_DELAY_MS = 100;

/** Opens a link: to the local daemon, or to a remote one. */
export type Dial = (client: ClientInfo) => Promise<Link>;

export type LinkState =
  | { kind: "reconnecting" }
  | { kind: "connected" }
  | { kind: "lost"; error: unknown };

/** A key that is unique enough for a client id or an `idempotencyKey`. It is no secret. */
export const uniqueKey = (): string =>
  `${process.pid}-${Date.now().toString(36)}-${Math.random().toString(36).slice(2)}`;

/** The typed client. It reconnects by itself when the daemon crashes, restarts or is upgraded. */
export class Client {
  private link: Promise<Link>;
  private isClosed = false;
  private wasStopped = false;
  private readonly listeners = new Map<string, Set<(params: never) => void>>();
  private readonly linkListeners = new Set<(state: LinkState) => void>();

  private constructor(
    private readonly dial: Dial,
    /** Names this client in `tiedTo`. */
    readonly id: string,
    private readonly info: ClientInfo,
    link: Link,
  ) {
    this.link = Promise.resolve(this.adopt(link));
    this.on("daemon/stopping", ({ handover }) => (this.wasStopped = !handover));
  }

  static async open(dial: Dial, name: string, version: string): Promise<Client> {
    const info = { name, version, id: uniqueKey() };
    return new Client(dial, info.id, info, await dial(info));
  }

  /** What the present daemon answered to `initialize`. */
  async hello(): Promise<Result<"initialize">> {
    return (await this.link).hello;
  }

  /** Fails with `ErrorCode.disconnected` if the daemon goes away before it answers. */
  async request<Name extends MethodName>(
    method: Name,
    params: Params<Name>,
  ): Promise<Result<Name>> {
    return (await this.link).connection.request(method, params);
  }

  /** For a request that is safe to repeat: it is sent again after each reconnection. */
  async persist<Name extends MethodName>(
    method: Name,
    params: Params<Name>,
  ): Promise<Result<Name>> {
    for (;;) {
      const { connection } = await this.link;
      try {
        return await connection.request(method, params);
      } catch (error) {
        if (codeOf(error) !== ErrorCode.disconnected || this.isClosed) throw error;
        await connection.closed;
      }
    }
  }

  /** Returns the function that stops listening. */
  on<Name extends NotificationName>(
    name: Name,
    listener: (params: Notification<Name>) => void,
  ): () => void {
    const listeners = this.listeners.get(name) ?? new Set();
    this.listeners.set(name, listeners.add(listener));
    return () => void listeners.delete(listener);
  }

  onLinkChange(listener: (state: LinkState) => void): () => void {
    this.linkListeners.add(listener);
    return () => void this.linkListeners.delete(listener);
  }

  close(): void {
    this.isClosed = true;
    this.link.then(
      ({ connection }) => connection.close(),
      () => {},
    );
  }

  private adopt(link: Link): Link {
    link.connection.onNotification = (method, params) => {
      for (const listener of this.listeners.get(method) ?? []) listener(params as never);
    };
    void link.connection.closed.then(() => {
      if (this.isClosed) return;
      this.link = this.reconnect();
      this.link.then(
        () => this.announce({ kind: "connected" }),
        (error: unknown) => this.announce({ kind: "lost", error }),
      );
    });
    return link;
  }

  private async reconnect(): Promise<Link> {
    // Starting another daemon would undo the user's `orca daemon stop`.
    if (this.wasStopped) throw new OrcaError("The daemon was stopped.", ErrorCode.disconnected);
    this.announce({ kind: "reconnecting" });
    for (let attempt = 0; ; attempt++) {
      try {
        return this.adopt(await this.dial(this.info));
      } catch (error) {
        const mayPass = codeOf(error) === ErrorCode.disconnected;
        if (!mayPass || attempt === RECONNECT_ATTEMPTS || this.isClosed) throw error;
        await sleep(FIRST_RECONNECT_DELAY_MS * 2 ** attempt);
      }
    }
  }

  private announce(state: LinkState): void {
    if (!this.isClosed) for (const listener of this.linkListeners) listener(state);
  }
}
