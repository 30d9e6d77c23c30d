import {
  type BudgetKind,
  type BudgetLimits,
  type TurnOptions,
  type Usage,
  addUsage,
  dollars,
  noUsage,
} from "#protocol";
import { budgetMessages } from "#protocol/messages/daemon/budgets";
import type { Phrase } from "../base/phrases.ts";
import type { Config } from "../config/schema.ts";
import type { Journal } from "../journal/journal.ts";
import type { Cap } from "../models/types.ts";
import { TurnEnd } from "./turn-end.ts";

const MICROS_PER_DOLLAR = 1_000_000;

const amounts: Record<BudgetKind, (count: number) => Phrase> = {
  turn_budget: (count) => budgetMessages.requests({ count }),
  tool_call_budget: (count) => budgetMessages.toolCalls({ count }),
  cost_budget: (count) => budgetMessages.dollars({ count }),
  token_budget: (count) => budgetMessages.tokens({ count }),
  wall_time_budget: (count) => budgetMessages.milliseconds({ count }),
};

/** What is left and what the stopped request `needed`, unless the budget is simply spent. */
export function shortfallOf(kind: BudgetKind, left: number, needed?: number) {
  if (needed === undefined || left <= 0) return undefined;
  const amount = (value: number) =>
    kind === "cost_budget" ? dollars(Number(value.toPrecision(3))) : amounts[kind](value);
  return { left: amount(left), needed: amount(needed) };
}

export const budgetSpent = (
  kind: BudgetKind,
  limit: number,
  used: number,
  needed?: number,
): TurnEnd => {
  const [budget, shortfall] = [amounts[kind](limit), shortfallOf(kind, limit - used, needed)];
  return new TurnEnd({
    status: "budget_exhausted",
    message: shortfall
      ? budgetMessages.short({ budget, ...shortfall })
      : budgetMessages.spent({ budget }),
    budget: { kind, limit, used },
  });
};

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
