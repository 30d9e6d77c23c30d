// Long computations that let the daemon go on serving.
import { setImmediate as nextTick } from "node:timers/promises";

/** Each of the several waits on the way to a request can take this much longer. */
const MAX_BUSY_MS = 2;

/** A computation that yields wherever it may be paused. */
export type Steps<Value> = Generator<void, Value>;

/** Whether a tight loop should yield at this count. */
export const isStride = (count: number): boolean => (count & 0x3fff) === 0x3fff;

let resumedAt = 0;

/** Gives way to other work, unless it has just done so. */
export async function yieldIfBusy(): Promise<void> {
  if (performance.now() - resumedAt < MAX_BUSY_MS) return;
  await nextTick();
  resumedAt = performance.now();
}

export async function paced<Value>(steps: Steps<Value>): Promise<Value> {
  for (let step = steps.next(); ; step = steps.next()) {
    if (step.done) return step.value;
    await yieldIfBusy();
  }
}

/**
 * Calls `visit` for a few milliseconds' worth of items, and says whether any may be left.
 * It is for items that cannot be held across a pause, such as the rows of a cursor.
 */
export function visitSlice<Item>(items: Iterable<Item>, visit: (item: Item) => void): boolean {
  const pauseAt = performance.now() + MAX_BUSY_MS;
  for (const item of items) {
    visit(item);
    if (performance.now() > pauseAt) return true;
  }
  return false;
}

export function atOnce<Value>(steps: Steps<Value>): Value {
  for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value;
}
