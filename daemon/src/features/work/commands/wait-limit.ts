import { MAX_TIMER_MS } from "../../../base/async.ts";
import { defineProjection } from "../../../journal/projection.ts";
import type { Turn } from "../../../turn/turn.ts";

/** With a steering message already waiting, a quick command may still end within its call. */
const WHEN_STEERED_MS = 3000;

const steering = defineProjection<{ isUnread: boolean }>({
  initial: () => ({ isUnread: false }),
  apply(value, { type }) {
    if (type === "turn.steered") value.isUnread = true;
    if (type === "model.request.started") value.isUnread = false;
  },
});

/** Runs a wait whose signal aborts after `ms`, when the turn ends, or when the user steers it. */
export async function withWaitLimit<Value>(
  turn: Turn,
  ms: number,
  wait: (signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  const controller = new AbortController();
  const giveUp = () => controller.abort();
  const limit = turn.journal.project(steering).isUnread ? WHEN_STEERED_MS : MAX_TIMER_MS;
  const timer = setTimeout(giveUp, Math.min(ms, limit));
  const stopListening = turn.journal.listeners.add(
    ({ type }) => type === "turn.steered" && giveUp(),
  );
  turn.signal.addEventListener("abort", giveUp);
  if (turn.signal.aborted) giveUp();
  try {
    return await wait(controller.signal);
  } finally {
    clearTimeout(timer);
    stopListening();
    turn.signal.removeEventListener("abort", giveUp);
  }
}
