// Windows and prices from models.dev, kept in the Orca home and fetched at most once a day.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "#protocol";
import { httpRequest, readBody } from "../base/http.ts";
import type { Logger } from "../base/logger.ts";
import { orUndefined } from "../base/or-undefined.ts";
import { replaceFile } from "../base/replace-file.ts";
import { otherDefaults } from "../config/defaults.ts";
import type { Target } from "./endpoint.ts";
import type { Facts, Pricing } from "./facts.ts";
import { type JsonObject, isObject, parseObject, tokens } from "./json.ts";
import type { Access } from "./types.ts";

const DEFAULT_URL = "https://models.dev/api.json";
const HOUR_MS = 3_600_000;
const TIMEOUT_MS = 10_000;
const MAX_BYTES = 32 * 1024 * 1024;
/** The presets that the catalog knows by another name. */
const catalogNames: Record<string, string> = { gemini: "google", together: "togetherai" };

interface Listed {
  baseUrl?: string;
  models: Record<string, Facts>;
}

interface Copy {
  url: string;
  fetchedAt: number;
  providers: Record<string, Listed>;
}

const objectAt = (value: unknown): JsonObject => (isObject(value) ? value : {});
const priceAt = (value: unknown) => (typeof value === "number" && value >= 0 ? value : undefined);
const bare = (url: string) => url.replace(/(\/v1)?\/*$/, "");

function pricingOf(cost: JsonObject): Pricing | undefined {
  const [input, output] = [priceAt(cost.input), priceAt(cost.output)];
  if (input === undefined || output === undefined) return undefined;
  return {
    input_cache_miss: input,
    input_cache_hit: priceAt(cost.cache_read) ?? input,
    input_cache_write: priceAt(cost.cache_write),
    output,
  };
}

function factsIn(model: JsonObject): Facts {
  const [limit, cost] = [objectAt(model.limit), objectAt(model.cost)];
  const { input } = objectAt(model.modalities);
  const tiers = [
    { ...objectAt(cost.context_over_200k), tier: { size: 200_000 } },
    ...(Array.isArray(cost.tiers) ? cost.tiers.map(objectAt) : []),
  ].flatMap((entry) => {
    const [above, pricing] = [tokens(objectAt(entry.tier).size), pricingOf(entry)];
    return above && pricing ? [{ above, pricing }] : [];
  });
  return {
    context_window: tokens(limit.input) || tokens(limit.context) || undefined,
    max_output: tokens(limit.output) || undefined,
    supports_images: Array.isArray(input) ? input.includes("image") : undefined,
    pricing: pricingOf(cost),
    tiers: tiers.length > 0 ? tiers : undefined,
  };
}

function providersIn(catalog: JsonObject): Copy["providers"] {
  const providers = Object.entries(catalog).flatMap(([name, provider]) => {
    const { api, models } = objectAt(provider);
    if (!isObject(models)) return [];
    const facts = Object.entries(models).map(
      ([id, model]) => [id, factsIn(objectAt(model))] as const,
    );
    const baseUrl = typeof api === "string" ? bare(api) : undefined;
    return [[name, { baseUrl, models: Object.fromEntries(facts) }] as const];
  });
  if (providers.length === 0) throw new Error("it lists no provider");
  return Object.fromEntries(providers);
}

export class Catalog {
  private readonly path: string;
  private loaded: Copy | undefined;
  private attempt: { url: string; at: number; done: Promise<void> } | undefined;

  constructor(
    home: string,
    private readonly log: Logger,
  ) {
    this.path = join(home, "cache", "models.json");
  }

  /** A provider of the user's own is known by its address or, failing that, by its name. */
  factsOf({ provider, id }: Target): Facts | undefined {
    const { providers } = this.copy();
    const address = bare(provider.base_url);
    const atAddress = provider.isPreset
      ? undefined
      : Object.values(providers).find(({ baseUrl }) => baseUrl === address);
    return (atAddress ?? providers[catalogNames[provider.name] ?? provider.name])?.models?.[id];
  }

  /** Resolves when the copy is as fresh as it can be made. A failure leaves the old one in use. */
  refresh({ config: { pricing = {} }, env }: Access): Promise<void> {
    const { refresh = otherDefaults["pricing.refresh"], url = DEFAULT_URL } = pricing;
    if (!refresh) return Promise.resolve();
    if (this.attempt?.url !== url || Date.now() - this.attempt.at > HOUR_MS) {
      const done = this.fetchIfStale(url, env).catch((error: unknown) =>
        this.log.warn({ cause: messageOf(error) }, "the price list was not refreshed"),
      );
      this.attempt = { url, at: Date.now(), done };
    }
    return this.attempt.done;
  }

  private async fetchIfStale(url: string, env: Access["env"]): Promise<void> {
    const old = this.copy();
    if (old.url === url && Date.now() - old.fetchedAt < 24 * HOUR_MS) return;
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const response = await httpRequest(env, new URL(url), { method: "GET", signal });
    const body = await readBody(response, MAX_BYTES);
    if (response.statusCode !== 200) throw new Error(`its server answered ${response.statusCode}`);
    const providers = providersIn(parseObject(body.toString()) ?? {});
    this.loaded = { url, fetchedAt: Date.now(), providers };
    await replaceFile(this.path, Buffer.from(JSON.stringify(this.loaded)));
  }

  private copy(): Copy {
    return (this.loaded ??= { url: "", fetchedAt: 0, providers: {}, ...this.readCopy() });
  }

  /** A copy that is missing or damaged is as good as none, and is fetched again. */
  private readCopy(): JsonObject | undefined {
    return orUndefined(() => parseObject(readFileSync(this.path, "utf8")));
  }
}
