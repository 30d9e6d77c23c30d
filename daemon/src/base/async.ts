import { setTimeout as sleep } from "node:timers/promises";

/** A timer with a longer delay fires at once. */
export const MAX_TIMER_MS = 2 ** 31 - 1;

export type MaybePromise<Value> = Value | Promise<Value>;

export interface Deferred<Value> {
  promise: Promise<Value>;
  resolve: (value: Value) => void;
}

export function deferred<Value = void>(): Deferred<Value> {
  let resolve!: (value: Value) => void;
  const promise = new Promise<Value>((settle) => (resolve = settle));
  return { promise, resolve };
}

/** Settles as `promise` does, or rejects with the signal's reason as soon as it aborts. */
export function abortable<Value>(promise: Promise<Value>, signal: AbortSignal): Promise<Value> {
  return new Promise((resolve, reject) => {
    const onAbort = () => reject(signal.reason);
    if (signal.aborted) onAbort();
    else signal.addEventListener("abort", onAbort, { once: true });
    promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", onAbort));
  });
}

/** Settles as `promise` does, unless that takes `graceMs` past the abort: then gives `fallback`. */
export function settleAfterAbort<Value>(
  promise: Promise<Value>,
  signal: AbortSignal,
  graceMs: number,
  fallback: Value,
): Promise<Value> {
  return abortable(promise, signal).catch(() => {
    if (!signal.aborted) return promise;
    return Promise.race([promise, sleep(graceMs, fallback, { ref: false })]);
  });
}

/** A set of listeners for one kind of value. */
export class Listeners<Args extends unknown[]> {
  private readonly listeners = new Set<(...args: Args) => void>();

  get size(): number {
    return this.listeners.size;
  }

  /** Returns the function that removes the listener. */
  add(listener: (...args: Args) => void): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  call(...args: Args): void {
    for (const listener of this.listeners) listener(...args);
  }
}

const queues = new Map<string, Promise<unknown>>();

/** Runs one change at a time for each key, so that no read-then-write loses another's work. */
export async function oneAtATime<Value>(key: string, work: () => Promise<Value>): Promise<Value> {
  const mine = (queues.get(key) ?? Promise.resolve()).then(work, work);
  queues.set(key, mine);
  try {
    return await mine;
  } finally {
    if (queues.get(key) === mine) queues.delete(key);
  }
}
