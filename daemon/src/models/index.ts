import { setTimeout as sleep } from "node:timers/promises";
import { providerMessages } from "#protocol/messages/daemon/providers";
import { abortable, settleAfterAbort } from "../base/async.ts";
import { attemptReply } from "./attempt.ts";
import { Backoff, accountOf } from "./backoff.ts";
import type { Catalog } from "./catalog.ts";
import { Draft } from "./draft.ts";
import {
  type Target,
  readyEndpointOf,
  hasKey,
  nameOf,
  providerNamed,
  targetOf,
} from "./endpoint.ts";
import { ModelError } from "./errors.ts";
import { factsOf, needsCatalog, usageOf } from "./facts.ts";
import { offeredIds } from "./listing.ts";
import { OutputLimits } from "./output-limit.ts";
import { type Deadlines, standardDeadlines } from "./transport.ts";
import type { Access, ModelInfo, ModelReply, ModelRequest, Models } from "./types.ts";
import { type Opaque, digest, opaqueOf } from "./wires/encoding.ts";

type Prices = Pick<Catalog, "factsOf" | "refresh">;

export interface Timing extends Deadlines {
  firstRetryMs: number;
}

/** How long to keep trying: less when another model can take over. */
const patience = {
  alone: { maxAttempts: 6, maxWaitMs: 300_000 },
  withFallback: { maxAttempts: 2, maxWaitMs: 5000 },
};

const wait = (ms: number, signal: AbortSignal) =>
  sleep(ms, undefined, { signal }).catch(() => signal.throwIfAborted());

function waitTooLong({ reason, advice, details }: ModelError, ms: number): ModelError {
  return new ModelError(
    "unavailable",
    reason,
    providerMessages.asksForWait({ seconds: Math.ceil(ms / 1000), advice }),
    details,
  );
}

class ModelClient implements Models {
  private readonly backoff: Backoff;
  /** The accounts that were refused summaries of reasoning. */
  private readonly withoutSummaries = new Set<string>();
  /** The accounts whose last reply began in a thought that the model's template had opened. */
  private readonly beginningInThought = new Set<string>();
  private readonly offered = new Set<string>();
  private readonly outputLimits = new OutputLimits();

  constructor(
    private readonly catalog: Prices,
    private readonly timing: Timing,
  ) {
    this.backoff = new Backoff(timing.firstRetryMs);
  }

  describe(name: string | undefined, access: Access): ModelInfo {
    const target = targetOf(name, access);
    const { pricing, contextWindow, supportsImages } = this.factsOf(target, access);
    return {
      name: target.name,
      provider: target.provider.name,
      contextWindow,
      supportsImages,
      price: pricing && {
        input: pricing.input_cache_miss,
        cacheHit: pricing.input_cache_hit,
        output: pricing.output,
      },
      hasKey: hasKey(target.provider, access),
    };
  }

  async lookUp(name: string, access: Access, signal: AbortSignal): Promise<ModelInfo> {
    if (needsCatalog(targetOf(name, access)))
      await settleAfterAbort(this.catalog.refresh(access), signal, 0, undefined);
    signal.throwIfAborted();
    return this.describe(name, access);
  }

  async offeredBy(provider: string, access: Access): Promise<ModelInfo[]> {
    const ids = await offeredIds(
      await readyEndpointOf(providerNamed(provider, access.config), access),
      access,
    );
    const names = new Set(ids.filter(Boolean).map((id) => nameOf(provider, id)));
    for (const name of names) this.offered.add(name);
    if ([...names].some((name) => needsCatalog(targetOf(name, access))))
      await this.catalog.refresh(access);
    return [...names].map((name) => this.describe(name, access));
  }

  wasOffered(name: string): boolean {
    return this.offered.has(name);
  }

  async complete(request: ModelRequest): Promise<ModelReply> {
    const { access, signal, messages } = request;
    const target = targetOf(request.model, access);
    const endpoint = await abortable(readyEndpointOf(target.provider, access), signal);
    const limits = request.hasFallback ? patience.withFallback : patience.alone;
    const account = accountOf(endpoint, target.id);
    const cacheKey = digest(access.sessionId);
    let replayFrom = messages.findLastIndex((message) => opaqueOf(message)?.dropsEarlier);
    if (needsCatalog(target)) void this.catalog.refresh(access);

    for (let attempt = 1; ; attempt++) {
      const pauseMs = this.backoff.remainingMs(account);
      // A pause too long to sit out is put to the test: the provider then says why in its own words.
      if (pauseMs > 0 && pauseMs <= limits.maxWaitMs) {
        if (attempt === 1) request.onQueued?.();
        await wait(pauseMs, signal);
      }
      const draft = new Draft(this.beginningInThought.has(account));
      const facts = this.factsOf(target, access);
      const readImage = facts.supportsImages
        ? (id: string) => access.images.base64Of(id)
        : undefined;
      const asksForSummary = !this.withoutSummaries.has(account);
      const { sent, release } = await this.outputLimits.admit(
        { ...request, target, replayFrom, readImage, cacheKey, asksForSummary },
        account,
        facts,
      );
      const sentAt = Date.now();
      const usageSoFar = () =>
        usageOf(
          draft.counts ?? { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 },
          this.factsOf(target, access, new Date(sentAt)),
        );
      try {
        const finish = await attemptReply(sent, endpoint, this.timing, draft)
          .finally(() => draft.counts && request.onUsage?.(target.name, usageSoFar()))
          .finally(release);
        if (draft.counts) this.outputLimits.measure(sent, draft.counts, sentAt);
        this.backoff.succeeded(sentAt, account);
        if (draft.beganInThought) this.beginningInThought.add(account);
        else this.beginningInThought.delete(account);
        const opaque = opaqueFor(target, draft.state, replayFrom === messages.length);
        return {
          model: target.name,
          text: draft.text,
          reasoning: draft.reasoning,
          toolCalls: draft.calls,
          finish,
          usage: usageSoFar(),
          opaque,
        };
      } catch (error) {
        if (!(error instanceof ModelError)) throw error;
        let delayMs = 0;
        const maxAttempts = Math.min(limits.maxAttempts, error.details.maxAttempts ?? Infinity);
        if (error.kind === "stale_reasoning" && replayFrom < messages.length)
          replayFrom = messages.length;
        else if (error.kind === "no_summaries" && asksForSummary)
          this.withoutSummaries.add(account);
        else if (error.kind === "unavailable") {
          delayMs = this.backoff.delayAfter(error, attempt, sentAt, account);
          if (delayMs > limits.maxWaitMs) throw waitTooLong(error, delayMs);
          if (attempt >= maxAttempts) throw error;
        } else if (!this.outputLimits.learn(account, sent, error)) throw error;
        request.onRetry?.({ attempt, maxAttempts, delayMs, reason: error.reason });
        await wait(delayMs, signal);
      }
    }
  }

  private factsOf(target: Target, { config }: Access, at?: Date) {
    return factsOf(target, config, (model) => this.catalog.factsOf(model), at);
  }
}

function opaqueFor(
  { provider: { api } }: Target,
  state: unknown,
  dropsEarlier: boolean,
): Opaque | undefined {
  if (dropsEarlier) return { api, state, dropsEarlier };
  return state === undefined ? undefined : { api, state };
}

export const createModels = (
  catalog: Prices,
  timing: Timing = { ...standardDeadlines, firstRetryMs: 500 },
): Models => new ModelClient(catalog, timing);
