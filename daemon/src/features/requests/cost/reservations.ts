// Requests under way hold the most that they can spend, so that together they cannot pass a cap.
import type { Usage } from "#protocol";
import { abortable, deferred } from "../../../base/async.ts";
import { LEAST_USEFUL_OUTPUT } from "../../../models/output-limit.ts";
import type { Cap, Grant, Quote } from "../../../models/types.ts";

const amountOf = ({ kind }: Cap, usage: Usage) =>
  kind === "cost_budget" ? usage.estimatedCostUsd : usage.totalTokens;

/** The tokens of output that fit under the cap once the input is paid for. */
function outputWithin(cap: Cap, { withOutput }: Quote): number {
  const forInput = amountOf(cap, withOutput(0));
  const left = cap.limit - cap.used - forInput;
  return left <= 0 ? 0 : Math.floor(left / (amountOf(cap, withOutput(1)) - forInput));
}

export interface Reservation extends Grant {
  /** The cap that lowered the output limit, as it stands when asked. */
  tightest?: () => Cap | undefined;
}

export class Reservations {
  private readonly held = new Set<{ owners: string[]; most: Usage }>();
  private released = deferred();

  /**
   * Only what is spent lowers a request's limit. What others merely hold makes it wait, since they
   * seldom use it all. Throws the cap's end if too little is left.
   */
  async reserve(capsOf: () => Cap[], quote: Quote, signal: AbortSignal): Promise<Reservation> {
    for (;;) {
      const caps = capsOf();
      const outputs = caps.map((cap) => outputWithin(cap, quote));
      const output = Math.min(quote.usualOutput, ...outputs);
      const index = output < quote.usualOutput ? outputs.indexOf(output) : -1;
      const tightest = caps[index];
      if (tightest && output < LEAST_USEFUL_OUTPUT)
        throw tightest.end(amountOf(tightest, quote.withOutput(LEAST_USEFUL_OUTPUT)));

      const fits = (cap: Cap) =>
        outputWithin({ ...cap, used: cap.used + this.heldUnder(cap) }, quote) >= output;
      if (caps.every(fits)) {
        const release = this.hold(caps, quote.withOutput(output));
        return tightest
          ? { outputLimit: output, release, tightest: () => capsOf()[index] }
          : { release };
      }
      await abortable(this.released.promise, signal);
    }
  }

  private hold(caps: Cap[], most: Usage): () => void {
    const entry = { owners: caps.map(({ owner }) => owner), most };
    this.held.add(entry);
    return () => {
      this.held.delete(entry);
      this.released.resolve();
      this.released = deferred();
    };
  }

  private heldUnder(cap: Cap): number {
    return [...this.held]
      .filter(({ owners }) => owners.includes(cap.owner))
      .reduce((sum, { most }) => sum + amountOf(cap, most), 0);
  }
}
