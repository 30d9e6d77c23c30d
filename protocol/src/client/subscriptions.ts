// A connection has one subscription to each session, and one to the list. Here they are shared.
import { ErrorCode, codeOf } from "../wire/errors.ts";
import type { SessionEvent } from "../wire/events/index.ts";
import type { Notification, Params, Result } from "../wire/methods/index.ts";
import type { SessionSummary } from "../wire/shapes.ts";
import type { Connection } from "./connection.ts";
import { EventCursor } from "./cursor.ts";

type Request = Connection["request"];
export type SessionChange = Notification<"session/changed">;

export interface SessionListener {
  /** Each event once and in order, across reconnections. */
  onEvent(event: SessionEvent): void;
  /** The daemon or the session cannot be reached again. */
  onLost(error: unknown): void;
}

interface Follower extends SessionListener {
  /** Absent until its own attach is answered. */
  cursor?: EventCursor;
  /** The subscription is past its cursor, so it takes no events until that has been wound back. */
  isBehind?: boolean;
}

export class Subscriptions {
  private readonly followers = new Map<string, Set<Follower>>();
  private readonly watchers = new Set<(change: SessionChange) => void>();
  /** The sessions that the watchers know to be at work. */
  private readonly busy = new Map<string, SessionSummary>();

  constructor(private readonly daemon: { request: Request; persist: Request }) {}

  /** Answers as `session/attach` does. The last follower to stop detaches. */
  async attach(
    params: Params<"session/attach">,
    listener: SessionListener,
  ): Promise<Result<"session/attach"> & { stop: () => void }> {
    const { sessionId, afterSeq } = params;
    const follower: Follower = { ...listener };
    const followers = this.followers.get(sessionId) ?? new Set();
    this.followers.set(sessionId, followers.add(follower));
    const stop = () => {
      if (!followers.delete(follower) || followers.size > 0) return;
      this.followers.delete(sessionId);
      // A connection that is gone has no subscription to end.
      this.daemon.request("session/detach", { sessionId }).catch(() => {});
    };
    const attached = await this.daemon.persist("session/attach", params).catch((error: unknown) => {
      stop();
      throw error;
    });
    follower.cursor = new EventCursor(afterSeq ?? attached.seq, attached.snapshot?.partial);
    this.startsAt(sessionId, follower.cursor);
    return { ...attached, stop };
  }

  /** Answers as `session/watch` does. What changed while the link was down is told afterwards. */
  async watch(
    listener: (change: SessionChange) => void,
  ): Promise<Result<"session/watch"> & { stop: () => void }> {
    const watcher = (change: SessionChange) => listener(change);
    const stop = () => void this.watchers.delete(watcher);
    this.watchers.add(watcher);
    const { sessions } = await this.daemon.persist("session/watch", {}).catch((error: unknown) => {
      stop();
      throw error;
    });
    for (const session of sessions) this.busy.set(session.id, session);
    return { sessions, stop };
  }

  onEvent(sent: Notification<"session/event">): void {
    for (const follower of this.followers.get(sent.sessionId) ?? []) {
      const event = !follower.isBehind && follower.cursor?.unseen(sent);
      if (event) follower.onEvent(event);
    }
  }

  onChange(change: SessionChange): void {
    const { session, deleted } = change;
    if (deleted || session.status === "idle") this.busy.delete(session.id);
    else this.busy.set(session.id, session);
    for (const watcher of this.watchers) watcher(change);
  }

  /** A request that is cut off here is made again after the next reconnection. */
  onReconnected(): void {
    for (const sessionId of this.followers.keys()) this.windBack(sessionId);
    if (this.watchers.size > 0) this.watchAgain().catch(() => {});
  }

  /** They stay in the table, since the client may be revived. */
  onLost(error: unknown): void {
    for (const sessionId of this.followers.keys()) this.lose(sessionId, error);
  }

  private attachedTo(sessionId: string) {
    return [...(this.followers.get(sessionId) ?? [])].filter(({ cursor }) => cursor);
  }

  private lose(sessionId: string, error: unknown): void {
    for (const follower of this.attachedTo(sessionId)) follower.onLost(error);
  }

  /** Each attach replaces the daemon's subscription, perhaps before that had sent everything. */
  private startsAt(sessionId: string, start: EventCursor): void {
    const followers = this.attachedTo(sessionId);
    for (const follower of followers) follower.isBehind = follower.cursor?.isBefore(start);
    if (followers.some(({ isBehind }) => isBehind)) this.windBack(sessionId);
  }

  private windBack(sessionId: string): void {
    const seqs = this.attachedTo(sessionId).flatMap(({ cursor }) => cursor?.seq ?? []);
    if (seqs.length === 0) return;
    const afterSeq = Math.min(...seqs);
    this.daemon.request("session/attach", { sessionId, afterSeq }).then(
      () => this.startsAt(sessionId, new EventCursor(afterSeq)),
      (error: unknown) => codeOf(error) !== ErrorCode.disconnected && this.lose(sessionId, error),
    );
  }

  private async watchAgain(): Promise<void> {
    const wereBusy = new Map(this.busy);
    const { sessions } = await this.daemon.request("session/watch", {});
    for (const session of sessions) {
      wereBusy.delete(session.id);
      this.onChange({ session });
    }
    for (const [id, known] of wereBusy) {
      try {
        this.onChange({ session: await this.daemon.request("session/find", { id }) });
      } catch (error) {
        if (codeOf(error) !== ErrorCode.notFound) throw error;
        this.onChange({ session: known, deleted: true });
      }
    }
  }
}
