// What the editor has subscribed to, so that a new daemon can be asked for the same.
import {
  type Client,
  ErrorCode,
  EventCursor,
  type Notification,
  type Params,
  type Result,
  type SessionSummary,
  codeOf,
} from "#protocol";

type Notify = (method: string, params: unknown) => void;

export class Subscriptions {
  private readonly cursors = new Map<string, EventCursor>();
  /** After `session/watch`: the sessions that the editor knows to be busy. */
  private busy: Map<string, SessionSummary> | undefined;

  constructor(
    private readonly client: Client,
    private readonly notify: Notify,
  ) {
    client.onAny((method, params) => this.pass(method, params));
    client.onLinkChange(({ kind }) => kind === "connected" && this.restore());
  }

  /** Call with each request that succeeded. */
  record(method: string, params: unknown, result: unknown): void {
    if (method === "session/attach") {
      const { sessionId, afterSeq } = params as Params<typeof method>;
      const { seq, snapshot } = result as Result<typeof method>;
      this.cursors.set(sessionId, new EventCursor(afterSeq ?? seq, snapshot?.partial));
    } else if (method === "session/detach") {
      this.cursors.delete((params as Params<typeof method>).sessionId);
    } else if (method === "session/watch") {
      this.busy = new Map(
        (result as Result<typeof method>).sessions.map((session) => [session.id, session]),
      );
    }
  }

  private pass(method: string, params: unknown): void {
    if (method === "session/event") {
      const sent = params as Notification<typeof method>;
      const { sessionId } = sent;
      const cursor = this.cursors.get(sessionId);
      const event = cursor ? cursor.unseen(sent) : sent;
      if (sent.type === "session.deleted") this.cursors.delete(sessionId);
      if (event) this.notify(method, { sessionId, ...event });
      return;
    }
    if (method === "session/changed") {
      const { session, deleted } = params as Notification<typeof method>;
      if (deleted || session.status === "idle") this.busy?.delete(session.id);
      else this.busy?.set(session.id, session);
    }
    this.notify(method, params);
  }

  /** A request that is cut off here is made again after the next reconnection. */
  private restore(): void {
    for (const [sessionId, { seq }] of this.cursors) {
      this.client
        .request("session/attach", { sessionId, afterSeq: seq })
        .catch((error: unknown) => {
          if (codeOf(error) === ErrorCode.notFound)
            this.pass("session/event", { sessionId, type: "session.deleted", payload: {} });
        });
    }
    if (this.busy) this.watchAgain([...this.busy.values()]).catch(() => {});
  }

  private async watchAgain(wereBusy: SessionSummary[]): Promise<void> {
    const { sessions } = await this.client.request("session/watch", {});
    for (const session of sessions) this.pass("session/changed", { session });
    for (const known of wereBusy.filter(
      ({ id }) => !sessions.some((session) => session.id === id),
    )) {
      try {
        this.pass("session/changed", {
          session: await this.client.request("session/find", { id: known.id }),
        });
      } catch (error) {
        if (codeOf(error) !== ErrorCode.notFound) throw error;
        this.pass("session/changed", { session: known, deleted: true });
      }
    }
  }
}
