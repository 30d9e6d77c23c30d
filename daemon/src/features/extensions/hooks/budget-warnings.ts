import type { BudgetKind } from "#protocol";
import type { Turn } from "../../../turn/turn.ts";

const WARNING_SHARE = 0.8;

/** The budgets of which this turn has spent most. */
export function nearlySpent({ budget: { limits }, journal }: Turn) {
  const spent = journal.state.turn;
  if (!spent) return [];
  const budgets: [BudgetKind, number | undefined, number][] = [
    ["turn_budget", limits.maxTurns, spent.requests],
    ["tool_call_budget", limits.maxToolCalls, spent.toolCalls],
    ["cost_budget", limits.maxCostUsd, spent.usage.estimatedCostUsd],
    ["token_budget", limits.maxTokens, spent.usage.totalTokens],
    ["wall_time_budget", limits.maxWallTimeMs, Date.now() - spent.startedAt],
  ];
  return budgets.flatMap(([kind, limit, used]) =>
    limit && used >= limit * WARNING_SHARE ? [{ kind, limit, used }] : [],
  );
}
