import type {
  Environment,
  MethodName,
  Notification,
  NotificationName,
  Params,
  Payload,
  Result,
  SessionEvent,
  SessionState,
  StoredEvent,
  TurnResult,
} from "#protocol";
import type { TurnHooks } from "../agent/hooks.ts";
import type { MaybePromise } from "../base/async.ts";
import type { Worded } from "../base/wordings.ts";
import type { SessionScope, Turn } from "../turn/turn.ts";

/** The client that a request came from. */
export interface Peer {
  /** Aborts when the connection closes. */
  readonly closed: AbortSignal;
  /** The environment to act with, given the `env` parameter. A remote client's is never used. */
  environment(given: Environment | undefined): Promise<Environment>;
  notify<Name extends NotificationName>(name: Name, params: Notification<Name>): void;
}

/** Params have been validated. The answer is sent once the handler's writes have been committed. */
export type MethodHandlers = {
  [Name in MethodName]?: (params: Params<Name>, peer: Peer) => MaybePromise<Worded<Result<Name>>>;
};

/** A working folder as one client sees it, with or without a session. */
export type Folder = Pick<SessionScope, "cwd" | "workspace" | "env" | "config">;

export type Check = Worded<Result<"doctor/run">["checks"][number]>;

/** All that the daemon needs to know of a feature. `wiring/order.ts` says when its hooks run. */
export interface Feature extends TurnHooks {
  methods?: MethodHandlers;
  /** Once, before turns are recovered and clients are served. */
  start?(): MaybePromise<void>;
  /** The daemon exits. In a handover, work is left running for the next one. */
  stop?(how: { handover: boolean }): MaybePromise<void>;
  /** Whether an idle daemon must stay up for it. */
  keepsDaemonAlive?(): boolean;
  /** Each stored event, before its commit. For what the very next step must already see. */
  onAppend?(event: StoredEvent, state: SessionState): void;
  /** Each event of any loaded session, as clients get it. The next request may be on its way by then. */
  onEvent?(event: SessionEvent, state: SessionState): void;
  /** Wraps a compaction. It may throw a `TurnEnd`. */
  aroundCompaction?(
    turn: Turn,
    reason: Payload<"context.compacted">["reason"],
    compact: () => Promise<void>,
  ): Promise<void>;
  /** After `turn.completed` was appended. Nothing waits for work that this starts. */
  turnEnded?(turn: Turn, result: TurnResult): MaybePromise<void>;
  /** The session is idle, and no client is attached. */
  sessionLeft?(sessionId: string): void;
  /** The session leaves memory; it may be loaded again. */
  sessionUnloaded?(sessionId: string): void;
  /** Before the fork is used: the place to give it what its copied events name. */
  sessionForked?(sourceId: string, forkId: string): void;
  sessionDeleted?(sessionId: string): MaybePromise<void>;
  /** Its lines of `orca doctor`. It must not use the network. */
  diagnose?(folder: Folder): MaybePromise<Check[]>;
  /** Its slash commands in a folder, or in one session. With `start`, it may start what offers them. */
  slashCommands?(
    folder: Folder,
    asked: { session?: SessionState; start?: boolean },
  ): MaybePromise<Result<"command/list">["commands"]>;
}
