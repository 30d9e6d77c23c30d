// A model's window, abilities and prices: the user's word first, then Orca's own, then the catalog's.
import { type Usage, literalRegExp } from "#protocol";
import type { Config } from "../config/schema.ts";
import type { TokenCounts } from "./draft.ts";
import { DEEPSEEK, type Provider, type Target, nameOf, targetOf } from "./endpoint.ts";

type ModelTable = NonNullable<Config["models"]>[string];
export type Pricing = NonNullable<ModelTable["pricing"]>;

export interface Facts extends ModelTable {
  /** The longest reply, in tokens. */
  max_output?: number;
  /** Higher prices for requests of more than `above` tokens, in rising order. */
  tiers?: { above: number; pricing: Pricing }[];
}

const DEEPSEEK_WINDOW = 1_048_576;
const windowByApi = { chat: 128_000, responses: 272_000, anthropic: 200_000, gemini: 1_048_576 };
const FREE: Pricing = { input_cache_miss: 0, input_cache_hit: 0, output: 0 };

/** Off-peak prices. The catalog has no times of day, so it does not replace these. */
const deepSeekModels = new Map<string, Facts & { pricing: Pricing }>([
  [
    "deepseek-flash",
    {
      context_window: DEEPSEEK_WINDOW,
      supports_images: true,
      pricing: { input_cache_miss: 0.15, input_cache_hit: 0.003, output: 0.6 },
    },
  ],
  [
    "deepseek-v4-pro",
    {
      context_window: DEEPSEEK_WINDOW,
      supports_images: false,
      pricing: { input_cache_miss: 0.66, input_cache_hit: 0.022, output: 1.98 },
    },
  ],
]);

/** Chinese public holidays are off-peak too; on those days the estimate is too high. */
function isPeak(at: Date): boolean {
  const [day, hour] = [at.getUTCDay(), at.getUTCHours()];
  return day >= 1 && day <= 5 && ((hour >= 1 && hour < 4) || (hour >= 6 && hour < 10));
}

function ownFacts({ name }: Target, at: Date): Facts | undefined {
  const facts = deepSeekModels.get(name);
  if (!facts || !isPeak(at)) return facts;
  const { input_cache_miss: miss, input_cache_hit: hit, output } = facts.pricing;
  return {
    ...facts,
    pricing: { input_cache_miss: 2 * miss, input_cache_hit: 2 * hit, output: 2 * output },
  };
}

function matches(pattern: string, { name, id, provider }: Target): boolean {
  if (!pattern.includes("*"))
    return [name, `${provider.name}/${id}`].includes(
      pattern.includes("/") ? pattern : nameOf(DEEPSEEK, pattern),
    );
  const literals = pattern.split("*").map(literalRegExp);
  const expression = new RegExp(`^${literals.join(".*")}$`);
  return expression.test(name) || expression.test(`${provider.name}/${id}`);
}

/** The matching tables, key by key. An exact name beats a pattern, and a longer pattern a shorter. */
function usersFacts(target: Target, { models = {} }: Config): Facts {
  const weight = (pattern: string) =>
    pattern.includes("*") ? pattern.length : Number.MAX_SAFE_INTEGER;
  return Object.keys(models)
    .filter((pattern) => matches(pattern, target))
    .sort((a, b) => weight(a) - weight(b))
    .reduce<Facts>((facts, pattern) => ({ ...facts, ...models[pattern] }), {});
}

const isLocal = ({ isPreset, api_key_env }: Provider) => isPreset && !api_key_env;

/** Whoever uses only DeepSeek's models or local ones never calls the catalog's host. */
export const needsCatalog = ({ name, provider }: Target): boolean =>
  !deepSeekModels.has(name) && !isLocal(provider);

export function factsOf(
  target: Target,
  config: Config,
  listed: (target: Target) => Facts | undefined,
  at = new Date(),
) {
  const { provider } = target;
  const users = usersFacts(target, config);
  const known = ownFacts(target, at) ?? (isLocal(provider) ? { pricing: FREE } : listed(target));
  const usualWindow = provider.name === DEEPSEEK ? DEEPSEEK_WINDOW : windowByApi[provider.api];
  return {
    contextWindow:
      users.context_window ??
      config.model_runtime?.context_window ??
      known?.context_window ??
      usualWindow,
    supportsImages: users.supports_images ?? known?.supports_images ?? provider.api !== "chat",
    maxOutput: known?.max_output,
    pricing: users.pricing ?? known?.pricing,
    tiers: users.pricing ? undefined : known?.tiers,
  };
}

export function usageOf(
  { input, cacheRead, cacheWrite, output }: TokenCounts,
  { pricing: usual, tiers }: Pick<Facts, "pricing" | "tiers">,
): Usage {
  const pricing = tiers?.findLast(({ above }) => input > above)?.pricing ?? usual;
  const {
    input_cache_miss: miss,
    input_cache_hit: hit,
    input_cache_write: write = miss,
    output: out,
  } = pricing ?? FREE;
  const uncached = Math.max(0, input - cacheRead - cacheWrite);
  return {
    inputTokens: input,
    outputTokens: output,
    cacheTokens: cacheRead,
    totalTokens: input + output,
    estimatedCostUsd:
      (uncached * miss + cacheRead * hit + cacheWrite * write + output * out) / 1_000_000,
    ...(!pricing && { unpriced: true }),
  };
}

/** The window that the user has stated for a model, if any. */
export const usersWindow = (name: string, config: Config): number | undefined =>
  usersFacts(targetOf(name, { config, env: {} }), config).context_window ??
  config.model_runtime?.context_window;
