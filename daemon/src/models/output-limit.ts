// What a request may cost at most, and the output limit that holds it to less.
import { englishOf } from "../base/phrases.ts";
import type { TokenCounts } from "./draft.ts";
import type { ModelError } from "./errors.ts";
import { generousTokensOf } from "./estimate.ts";
import { type factsOf, usageOf } from "./facts.ts";
import type { Message, ModelRequest, Quote } from "./types.ts";
import { wires } from "./wires/index.ts";
import type { WireRequest } from "./wires/wire.ts";

/** With less, a model that thinks first gets to no answer and no call. */
export const LEAST_USEFUL_OUTPUT = 512;
/** Assumed of a model whose own limit is unknown. */
const LARGEST_OUTPUT = 131_072;
/** A refusal of a limit this low has another cause. */
const EVERY_MODELS_OUTPUT = 4096;
/** The shortest time for which a provider keeps a prompt. */
const CACHE_LIFE_MS = 5 * 60_000;
const OTHER_NAME = /\bmax_completion_tokens\W* instead/;

type Facts = ReturnType<typeof factsOf>;

export class OutputLimits {
  /** What providers reported, by the last message of each request. */
  private readonly measured = new WeakMap<Message, TokenCounts & { model: string; at: number }>();
  /** The accounts that refused a limit as above the model's own, and the next one to try. */
  private readonly highest = new Map<string, number>();
  /** The accounts that refused `max_tokens` for its name. */
  private readonly renaming = new Set<string>();

  /** The request as it may be sent, once its sender's budgets allow it. */
  async admit(
    request: ModelRequest & WireRequest,
    account: string,
    facts: Facts,
  ): Promise<{ sent: ModelRequest & WireRequest; release?: () => void }> {
    if (!request.admit) return { sent: request };
    const quote = this.quote(request, facts);
    const { outputLimit: granted, release } = await request.admit(quote);
    if (granted === undefined) return { sent: request, release };
    // Providers refuse a limit that the model cannot reach, or that passes the end of its window.
    const room = Math.max(
      facts.contextWindow - quote.withOutput(0).inputTokens,
      LEAST_USEFUL_OUTPUT,
    );
    const outputLimit = Math.min(granted, room, this.highest.get(account) ?? Infinity);
    const usesNewerLimitName = this.renaming.has(account);
    return { sent: { ...request, outputLimit, usesNewerLimitName }, release };
  }

  measure({ messages, target }: WireRequest, counts: TokenCounts, sentAt: number): void {
    const last = messages.at(-1);
    if (last) this.measured.set(last, { ...counts, model: target.name, at: sentAt });
  }

  /** Learns from a refusal of the limit itself. Returns whether another attempt will differ. */
  learn(account: string, sent: WireRequest, { kind, reason, details }: ModelError): boolean {
    const { outputLimit, usesNewerLimitName } = sent;
    const mayBeTheLimit = (kind === "other" || kind === "overflow") && details.blamesOutputLimit;
    if (outputLimit === undefined || !mayBeTheLimit) return false;
    if (OTHER_NAME.test(englishOf(reason)) && !usesNewerLimitName) {
      this.renaming.add(account);
      return true;
    }
    const mayBeTooHigh = outputLimit > EVERY_MODELS_OUTPUT;
    if (mayBeTooHigh) this.highest.set(account, Math.floor(outputLimit / 2));
    else this.highest.delete(account);
    return mayBeTooHigh;
  }

  private quote(request: WireRequest, facts: Facts): Quote {
    const { usual, changesPrompt } = wires[request.target.provider.api].outputOf?.(request) ?? {};
    const { input, cached } = this.inputOf(request);
    const cacheRead = changesPrompt ? 0 : cached;
    const withOutput = (output: number) => {
      const [written, plain] = [
        usageOf({ input, cacheRead, cacheWrite: input - cacheRead, output }, facts),
        usageOf({ input, cacheRead, cacheWrite: 0, output }, facts),
      ];
      return written.estimatedCostUsd > plain.estimatedCostUsd ? written : plain;
    };
    return { withOutput, usualOutput: usual ?? facts.maxOutput ?? LARGEST_OUTPUT };
  }

  /** The provider's own count of what it has seen, and a generous estimate of the rest. */
  private inputOf(request: WireRequest): { input: number; cached: number } {
    const { messages, target } = request;
    const index = messages.findLastIndex((each) => this.measured.get(each)?.model === target.name);
    const last = messages[index];
    const known = last && this.measured.get(last);
    if (!known) return { input: generousTokensOf(request), cached: 0 };
    const added = messages.slice(index + 1);
    // Reasoning that is sent back in encrypted form shows only in the count of the reply's output.
    const reasoning = added[0]?.role === "assistant" && added[0].opaque ? known.output : 0;
    const isFresh = Date.now() - known.at < CACHE_LIFE_MS;
    return {
      input: known.input + reasoning + generousTokensOf({ system: "", tools: [], messages: added }),
      cached: isFresh ? known.cacheRead + known.cacheWrite : 0,
    };
  }
}
