import {
  type BudgetKind,
  type BudgetLimits,
  type TurnOptions,
  type Usage,
  addUsage,
  dollars,
  noUsage,
  plural,
} from "#protocol";
import type { Config } from "../config/schema.ts";
import type { Journal } from "../journal/journal.ts";
import type { Cap } from "../models/types.ts";
import { TurnEnd } from "./turn-end.ts";

const MICROS_PER_DOLLAR = 1_000_000;

const units: Record<BudgetKind, string> = {
  turn_budget: "model request",
  tool_call_budget: "tool call",
  cost_budget: "US dollar",
  token_budget: "token",
  wall_time_budget: "millisecond",
};

/** How a budget stands, given what the request that it stopped `needed`. */
export function shortfallOf(kind: BudgetKind, left: number, needed?: number): string {
  if (needed === undefined || left <= 0) return "is spent";
  const amount = (value: number) =>
    kind === "cost_budget" ? dollars(Number(value.toPrecision(3))) : plural(value, units[kind]);
  return `has ${amount(left)} left, and the next request needs ${amount(needed)}`;
}

export const budgetSpent = (
  kind: BudgetKind,
  limit: number,
  used: number,
  needed?: number,
): TurnEnd =>
  new TurnEnd({
    status: "budget_exhausted",
    message: `The budget of ${plural(limit, units[kind])} ${shortfallOf(kind, limit - used, needed)}.`,
    budget: { kind, limit, used },
  });

export function limitsOf(
  { budget: given }: TurnOptions,
  { budget: configured = {} }: Config,
): BudgetLimits {
  const micros = configured.max_cost_usd_micros;
  return {
    maxTurns: given?.maxTurns ?? configured.max_turns,
    maxToolCalls: given?.maxToolCalls ?? configured.max_tool_calls,
    maxCostUsd: given?.maxCostUsd ?? (micros && micros / MICROS_PER_DOLLAR),
    maxTokens: given?.maxTokens,
    maxWallTimeMs: given?.maxWallTimeMs ?? configured.max_wall_time_ms,
  };
}

/** Records what a model request cost, whether or not a turn is running. */
export function recordUsage(journal: Journal, role: string, model: string, usage: Usage): void {
  const total = addUsage(journal.state.turn?.usage ?? noUsage, usage);
  journal.append("usage.updated", { ...total, spent: { role, model, usage } });
}

/** For a request's `onUsage`. A request may outlive its session. */
export const usageRecorder = (journal: Journal, role: string) => (model: string, usage: Usage) => {
  if (!journal.isClosed) recordUsage(journal, role, model, usage);
};

export interface Spending {
  requests: number;
  toolCalls: number;
  usage: Usage;
}

/** Limits, held against stored spending, so that a crash does not refill them. */
export class Budget {
  private shared: () => Budget | undefined = () => undefined;

  constructor(
    private readonly owner: string,
    readonly limits: BudgetLimits,
    private readonly spent: () => Spending | undefined,
  ) {}

  /** From now on, requests are also held to a budget that others spend from. */
  share(budget: () => Budget | undefined): void {
    this.shared = budget;
  }

  /** The limits that lower a request's output limit. */
  caps(): Cap[] {
    const { owner, limits } = this;
    const { usage = noUsage } = this.spent() ?? {};
    const capOf = (kind: Cap["kind"], limit: number | undefined, used: number): Cap[] =>
      limit === undefined
        ? []
        : [{ owner, kind, limit, used, end: (needed) => budgetSpent(kind, limit, used, needed) }];
    return [
      ...(this.shared()?.caps() ?? []),
      ...capOf("cost_budget", limits.maxCostUsd, usage.estimatedCostUsd),
      ...capOf("token_budget", limits.maxTokens, usage.totalTokens),
    ];
  }

  /** Throws a `TurnEnd` if no further model request may be made. */
  admitRequest(): void {
    const { requests = 0, usage = noUsage } = this.spent() ?? {};
    admit("turn_budget", this.limits.maxTurns, requests);
    admit("cost_budget", this.limits.maxCostUsd, usage.estimatedCostUsd);
    admit("token_budget", this.limits.maxTokens, usage.totalTokens);
  }

  /** Throws a `TurnEnd` if no further tool call may be made. */
  admitToolCall(): void {
    admit("tool_call_budget", this.limits.maxToolCalls, this.spent()?.toolCalls ?? 0);
  }
}

function admit(kind: BudgetKind, limit: number | undefined, used: number): void {
  if (limit !== undefined && used >= limit) throw budgetSpent(kind, limit, used);
}
