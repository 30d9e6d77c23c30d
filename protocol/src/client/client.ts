import { ErrorCode, OrcaError, codeOf } from "../wire/errors.ts";
import type {
  MethodName,
  Notification,
  NotificationName,
  Params,
  Result,
} from "../wire/methods/index.ts";
import type { Connection } from "./connection.ts";
import { type ClientInfo, type Dial, type Link, stopDaemon } from "./link.ts";
import { Subscriptions } from "./subscriptions.ts";

const RECONNECT_ATTEMPTS = 8;
/** Bounds the harm of a request that is itself why the connection ends. */
const MAX_RESENDS = 10;
const FIRST_RECONNECT_DELAY_MS = 100;
/** Lets whoever asked for a handover, such as a newer Orca, be the one to start the next daemon. */
const HEAD_START_MS = 500;

export type LinkState =
  | { kind: "reconnecting" }
  | { kind: "connected" }
  | { kind: "lost"; error: unknown };

/** The wait after a failed dial, for a client that starts no daemon and so never gives up on one. */
type BackOff = (attempt: number) => Promise<void>;

/** A key that is unique enough for a client id or an `idempotencyKey`. It is no secret. */
export const uniqueKey = (): string =>
  `${Date.now().toString(36)}-${Math.random().toString(36).slice(2)}`;

const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** The typed client. It reconnects by itself when the daemon crashes, restarts or is upgraded. */
export class Client {
  /** `followSession` and `watchSessions` are the usual ways in. */
  readonly subscriptions: Subscriptions = new Subscriptions(this);
  private link: Promise<Link>;
  private isClosed = false;
  private wasStopped = false;
  private isHandingOver = false;
  private isLost = false;
  private isPaused = false;
  private readonly listeners = new Map<string, Set<(params: never) => void>>();
  private readonly generalListeners = new Set<(name: string, params: unknown) => void>();
  private readonly linkListeners = new Set<(state: LinkState) => void>();

  private constructor(
    private readonly dial: Dial,
    /** Names this client in `tiedTo`. */
    readonly id: string,
    private readonly info: ClientInfo,
    link: Link,
    private readonly backOff?: BackOff,
  ) {
    this.link = Promise.resolve(this.adopt(link));
    const { subscriptions } = this;
    this.on("session/event", (event) => subscriptions.onEvent(event));
    this.on("session/changed", (change) => subscriptions.onChange(change));
    this.onLinkChange((state) => {
      if (state.kind === "connected") subscriptions.onReconnected();
      if (state.kind === "lost") subscriptions.onLost(state.error);
    });
    this.on("daemon/stopping", ({ handover }) => {
      this.wasStopped = !handover && !backOff;
      this.isHandingOver = handover;
      // A relay, as over SSH, stays connected when its daemon has gone.
      if (this.wasStopped) this.withConnection((connection) => connection.close());
    });
  }

  static async open(dial: Dial, name: string, version: string, backOff?: BackOff): Promise<Client> {
    const info = { name, version, id: uniqueKey() };
    return new Client(dial, info.id, info, await dial(info), backOff);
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
    for (let resends = 0; ; resends++) {
      const { connection } = await this.link;
      try {
        return await connection.request(method, params);
      } catch (error) {
        if (codeOf(error) !== ErrorCode.disconnected || this.isClosed || resends === MAX_RESENDS)
          throw error;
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

  /** Every notification, whatever its name. */
  onAny(listener: (name: string, params: unknown) => void): () => void {
    this.generalListeners.add(listener);
    return () => void this.generalListeners.delete(listener);
  }

  onLinkChange(listener: (state: LinkState) => void): () => void {
    this.linkListeners.add(listener);
    return () => void this.linkListeners.delete(listener);
  }

  /** Dials again if the link is lost, as after `orca daemon stop`. For when the user asks for more. */
  revive(): void {
    if (!this.isLost || this.isClosed) return;
    this.isLost = this.wasStopped = false;
    this.replaceLink();
  }

  /** While paused it reads nothing, so that a slow consumer's backlog stays with the daemon. */
  setPaused(isPaused: boolean): void {
    this.isPaused = isPaused;
    this.withConnection((connection) => connection.setPaused(this.isPaused));
  }

  /** Stops the daemon and closes this client, which would otherwise start another. */
  async stopDaemon(params: Params<"daemon/stop">): Promise<void> {
    this.isClosed = true;
    await stopDaemon(await this.link, params);
  }

  close(): void {
    this.isClosed = true;
    this.withConnection((connection) => connection.close());
  }

  private withConnection(use: (connection: Connection) => void): void {
    this.link.then(
      ({ connection }) => use(connection),
      () => {},
    );
  }

  private adopt(link: Link): Link {
    link.connection.setPaused(this.isPaused);
    link.connection.onNotification = (method, params) => {
      for (const listener of this.listeners.get(method) ?? []) listener(params as never);
      for (const listener of this.generalListeners) listener(method, params);
    };
    void link.connection.closed.then(() => this.isClosed || this.replaceLink());
    return link;
  }

  private replaceLink(): void {
    this.link = this.reconnect();
    this.link.then(
      () => this.announce({ kind: "connected" }),
      (error: unknown) => {
        this.isLost = true;
        this.announce({ kind: "lost", error });
      },
    );
  }

  private async reconnect(): Promise<Link> {
    // Starting another daemon would undo the user's `orca daemon stop`.
    if (this.wasStopped) throw new OrcaError("The daemon was stopped.", ErrorCode.disconnected);
    this.announce({ kind: "reconnecting" });
    if (this.isHandingOver) await sleep(HEAD_START_MS);
    this.isHandingOver = false;
    for (let attempt = 0; ; attempt++) {
      // To dial may be to start a daemon, which nobody would use.
      if (this.isClosed) throw new OrcaError("The client was closed.", ErrorCode.disconnected);
      try {
        const link = await this.dial(this.info);
        if (this.isClosed) link.connection.close();
        return this.adopt(link);
      } catch (error) {
        const mayPass = codeOf(error) === ErrorCode.disconnected;
        if (!mayPass || (attempt === RECONNECT_ATTEMPTS && !this.backOff)) throw error;
        await (this.backOff?.(attempt) ?? sleep(FIRST_RECONNECT_DELAY_MS * 2 ** attempt));
      }
    }
  }

  private announce(state: LinkState): void {
    if (!this.isClosed) for (const listener of this.linkListeners) listener(state);
  }
}
