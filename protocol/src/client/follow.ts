import { ErrorCode, codeOf } from "../wire/errors.ts";
import type { SessionEvent } from "../wire/events/index.ts";
import type { Snapshot } from "../wire/methods/session.ts";
import type { SessionState } from "../wire/shapes.ts";
import { nextState } from "../view/state.ts";
import type { Client } from "./client.ts";
import { EventCursor } from "./cursor.ts";

export interface SessionObserver {
  /** Called once, before any event. */
  onSnapshot?(snapshot: Snapshot): void;
  /** Each event once and in order, across reconnections, with the state that it leads to. */
  onEvent(event: SessionEvent, state: SessionState): void;
  /** The daemon or the session cannot be reached again. No more events will come. */
  onLost(error: unknown): void;
}

export interface Following {
  readonly state: SessionState;
  stop(): void;
}

/** Attaches to a session, and attaches again from the last `seq` whenever the client reconnects. */
export async function followSession(
  client: Client,
  sessionId: string,
  observer: SessionObserver,
): Promise<Following> {
  const attached = await client.persist("session/attach", { sessionId });
  const snapshot = attached.snapshot as Snapshot;
  let { state } = snapshot;
  const cursor = new EventCursor(attached.seq, snapshot.partial);

  function receive(sent: SessionEvent): void {
    const event = cursor.unseen(sent);
    if (event?.seq !== undefined) state = nextState(state, event);
    if (event) observer.onEvent(event, state);
  }

  const subscriptions = [
    client.on("session/event", (event) => event.sessionId === sessionId && receive(event)),
    client.onLinkChange((link) => {
      if (link.kind === "lost") observer.onLost(link.error);
      if (link.kind !== "connected") return;
      client
        .request("session/attach", { sessionId, afterSeq: cursor.seq })
        .catch((error: unknown) => {
          if (codeOf(error) !== ErrorCode.disconnected) observer.onLost(error);
        });
    }),
  ];
  observer.onSnapshot?.(snapshot);
  return {
    get state() {
      return state;
    },
    stop() {
      for (const unsubscribe of subscriptions) unsubscribe();
      // A connection that is gone has no subscription to end.
      client.request("session/detach", { sessionId }).catch(() => {});
    },
  };
}
