import type { SessionEvent } from "../wire/events/index.ts";
import type { Snapshot } from "../wire/methods/session.ts";
import type { SessionState } from "../wire/shapes.ts";
import { nextState } from "../view/state.ts";
import type { Client } from "./client.ts";
import type { SessionChange } from "./subscriptions.ts";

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

/** Any number of observers may follow one session on one client. */
export async function followSession(
  client: Client,
  sessionId: string,
  observer: SessionObserver,
): Promise<Following> {
  let state: SessionState;
  const { stop, ...attached } = await client.subscriptions.attach(
    { sessionId },
    {
      onEvent(event) {
        if (event.seq !== undefined) state = nextState(state, event);
        observer.onEvent(event, state);
      },
      onLost: (error) => observer.onLost(error),
    },
  );
  const snapshot = attached.snapshot as Snapshot;
  ({ state } = snapshot);
  observer.onSnapshot?.(snapshot);
  return {
    get state() {
      return state;
    },
    stop,
  };
}

/** The session as it stands now, at event `seq`. */
export async function snapshotOf(
  client: Client,
  sessionId: string,
): Promise<Snapshot & { seq: number }> {
  const listener = { onEvent() {}, onLost() {} };
  const { seq, snapshot, stop } = await client.subscriptions.attach({ sessionId }, listener);
  stop();
  return { seq, ...(snapshot as Snapshot) };
}

/** Reports the sessions that are at work, then each change to any session, until `signal` aborts. */
export async function watchSessions(
  client: Client,
  signal: AbortSignal,
  onChange: (change: SessionChange) => void,
): Promise<void> {
  const { sessions, stop } = await client.subscriptions.watch(onChange);
  if (signal.aborted) return stop();
  signal.addEventListener("abort", stop);
  for (const session of sessions) onChange({ session });
}
