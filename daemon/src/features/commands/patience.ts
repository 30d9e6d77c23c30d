import { MAX_TIMER_MS } from "../../base/async.ts";
import type { Turn } from "../../turn/turn.ts";

/** Runs a wait whose signal aborts after `ms`, when the turn ends, or when the user has words for it. */
export async function withPatience(
  turn: Turn,
  ms: number,
  wait: (signal: AbortSignal) => Promise<unknown>,
): Promise<void> {
  const controller = new AbortController();
  const giveUp = () => controller.abort();
  const timer = setTimeout(giveUp, Math.min(ms, MAX_TIMER_MS));
  const stopListening = turn.journal.listeners.add(
    ({ type }) => type === "turn.steered" && giveUp(),
  );
  turn.signal.addEventListener("abort", giveUp);
  if (turn.signal.aborted) giveUp();
  try {
    await wait(controller.signal);
  } finally {
    clearTimeout(timer);
    stopListening();
    turn.signal.removeEventListener("abort", giveUp);
  }
}
