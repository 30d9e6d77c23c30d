import { ErrorCode, codeOf } from "../errors.ts";
import type { SessionEvent } from "../events/index.ts";
import type { Snapshot } from "../methods/session.ts";
import type { SessionState } from "../shapes.ts";
import { nextState, voidsPartialReply } from "../state.ts";
import type { Client } from "./client.ts";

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
  let { seq } = attached;
  const seen = {
    "assistant.message.delta": snapshot.partial.text.length,
    "assistant.reasoning.delta": snapshot.partial.reasoning.length,
  };

  function receive(event: SessionEvent): void {
    if (event.seq !== undefined) {
      if (event.seq <= seq) return;
      [seq, state] = [event.seq, nextState(state, event)];
      if (voidsPartialReply(event))
        seen["assistant.message.delta"] = seen["assistant.reasoning.delta"] = 0;
    } else if (
      event.type === "assistant.message.delta" ||
      event.type === "assistant.reasoning.delta"
    ) {
      // After a reconnection the daemon sends the reply from its start.
      const offset = seen[event.type];
      const text = event.payload.text.slice(Math.max(0, offset - event.payload.offset));
      if (!text) return;
      seen[event.type] += text.length;
      return observer.onEvent(
        { type: event.type, payload: { ...event.payload, text, offset } },
        state,
      );
    }
    observer.onEvent(event, state);
  }

  const subscriptions = [
    client.on("session/event", (event) => event.sessionId === sessionId && receive(event)),
    client.onLinkChange((link) => {
      if (link.kind === "lost") observer.onLost(link.error);
      if (link.kind !== "connected") return;
      client.request("session/attach", { sessionId, afterSeq: seq }).catch((error: unknown) => {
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
