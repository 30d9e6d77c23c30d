// When to ask again. A rate limit belongs to a key, so all of that key's requests wait it out together.
import { createHash } from "node:crypto";
import type { Endpoint } from "./endpoint.ts";
import type { ModelError } from "./errors.ts";

const MAX_BACKOFF_MS = 30_000;

interface Pause {
  since: number;
  until: number;
  /** How many pauses in a row there have been. */
  count: number;
}

/** Providers limit each key and model apart. */
export const accountOf = ({ provider, key }: Endpoint, model: string): string =>
  createHash("sha256").update(`${provider.base_url} ${key} ${model}`).digest("base64");

export class Backoff {
  private readonly pauses = new Map<string, Pause>();

  constructor(private readonly firstDelayMs: number) {}

  /** How long a request must still wait because another met a rate limit. */
  remainingMs(account: string): number {
    return Math.max(0, (this.pauses.get(account)?.until ?? 0) - Date.now());
  }

  /** The wait after a failure of attempt number `attempt`, which was sent at `sentAt`. */
  delayAfter(error: ModelError, attempt: number, sentAt: number, account: string): number {
    const { status, retryAfterMs } = error.details;
    if (status !== 429) return retryAfterMs ?? this.doubling(attempt);

    const now = Date.now();
    for (const [other, { until }] of this.pauses) {
      if (until + MAX_BACKOFF_MS < now) this.pauses.delete(other);
    }
    let pause = this.pauses.get(account);
    // Requests that were already under way met the same limit, and do not lengthen the pause.
    if (!pause || sentAt > pause.since) {
      const count = (pause?.count ?? 0) + 1;
      pause = { since: now, until: now + (retryAfterMs ?? this.doubling(count + 1)), count };
      this.pauses.set(account, pause);
    }
    pause.until = Math.max(pause.until, now + (retryAfterMs ?? 0));
    return pause.until - now;
  }

  /** A request that was sent after the pause began has succeeded, so the limit has lifted. */
  succeeded(sentAt: number, account: string): void {
    if (sentAt > (this.pauses.get(account)?.since ?? Infinity)) this.pauses.delete(account);
  }

  private doubling(step: number): number {
    const full = Math.min(MAX_BACKOFF_MS, this.firstDelayMs * 2 ** (step - 1));
    return Math.round(full * (0.75 + Math.random() / 4));
  }
}
