// Tells a server that is up, which will never end, from a command that is still at work.
import type { Job } from "../../../commands/job.ts";

/** A test suite may hold a port and be silent for a few seconds. A server stays that way. */
const QUIET_MS = 5000;
const LOOK_EVERY_MS = 500;
/** As in `npm start & sleep 10; curl …`, where the silence is planned and more is to come. */
const pauseBeforeMore = /\bsleep +(\d+(?:\.\d+)?)s? *(?:;|&&|\n)\s*(?!done\b|wait\b)\S/g;

export function quietTimeFor(script: string): number {
  const pauses = [...script.matchAll(pauseBeforeMore)].map(([, seconds]) => Number(seconds) * 1000);
  return pauses.reduce((sum, pause) => sum + pause, QUIET_MS);
}

/**
 * Waits until the job has been silent for `quietMs` and has held one listening socket all the
 * while, which tests that open a port for each case do not. Gives its ports, or none if `isOver`
 * or `signal` came first.
 */
export async function untilServing(
  job: Job,
  isOver: () => boolean,
  { quietMs, signal }: { quietMs: number; signal: AbortSignal },
): Promise<number[]> {
  const firstSeen = new Map<string, number>();
  const silence = () => Date.now() - job.state.lastOutputAt;
  while (!(await job.until(isOver, { signal, ms: LOOK_EVERY_MS })) && !signal.aborted) {
    if (silence() < LOOK_EVERY_MS) continue;
    const listeners = await job.listeners();
    const now = Date.now();
    for (const { socket } of listeners) if (!firstSeen.has(socket)) firstSeen.set(socket, now);
    const lasting = listeners.filter(
      ({ socket }) => now - (firstSeen.get(socket) ?? now) >= quietMs,
    );
    if (lasting.length > 0 && silence() >= quietMs)
      return [...new Set(lasting.map(({ port }) => port))];
  }
  return [];
}
