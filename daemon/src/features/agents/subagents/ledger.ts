// One budget for a whole tree. It is kept apart from the root's journal because
// background subagents can outlast the turn that set it.
import { type BudgetLimits, type TurnResult, type Usage, addUsage, noUsage } from "#protocol";
import { withWordings } from "../../../base/wordings.ts";
import type { Store } from "../../../store/store.ts";
import { Budget, type Spending, budgetSpent } from "../../../turn/budget.ts";

interface Account extends Spending {
  limits: BudgetLimits;
  startedAt: number;
}

export class Ledger {
  private readonly accounts;

  constructor(store: Store) {
    this.accounts = store.table<Account>("subagent-budgets");
  }

  /** A scope without limits needs no account. */
  open(scope: string, limits: BudgetLimits, sofar?: Spending & { startedAt: number }): void {
    if (this.accounts.get([scope]) || Object.values(limits).every((limit) => limit === undefined))
      return;
    const { requests = 0, toolCalls = 0, usage = noUsage, startedAt = Date.now() } = sofar ?? {};
    this.accounts.put([scope], { limits, requests, toolCalls, usage, startedAt });
  }

  close(scope: string): void {
    this.accounts.remove([scope]);
  }

  /** The limits for a child's own turn. They catch what the account cannot: time, and an unpriced model. */
  limitsForChild(scope: string): BudgetLimits | undefined {
    const account = this.accounts.get([scope]);
    if (!account) return undefined;
    const { maxWallTimeMs } = account.limits;
    const timeLeft = maxWallTimeMs && Math.max(0, account.startedAt + maxWallTimeMs - Date.now());
    return { ...account.limits, maxWallTimeMs: timeLeft };
  }

  /** A child knew only the time that was left to it. Its end is told in terms of the whole budget. */
  restated(scope: string, result: TurnResult): TurnResult {
    const { limits: { maxWallTimeMs: limit } = {}, startedAt = 0 } =
      this.accounts.get([scope]) ?? {};
    if (result.budget?.kind !== "wall_time_budget" || limit === undefined) return result;
    return withWordings<TurnResult>({
      ...result,
      ...budgetSpent("wall_time_budget", limit, Date.now() - startedAt).outcome,
    });
  }

  budgetOf(scope: string): Budget | undefined {
    const account = this.accounts.get([scope]);
    return account && new Budget(scope, account.limits, () => account);
  }

  chargeRequest(scope: string): void {
    this.budgetOf(scope)?.admitRequest();
    this.change(scope, ({ requests }) => ({ requests: requests + 1 }));
  }

  chargeToolCall(scope: string): void {
    this.budgetOf(scope)?.admitToolCall();
    this.change(scope, ({ toolCalls }) => ({ toolCalls: toolCalls + 1 }));
  }

  chargeUsage(scope: string, spent: Usage): void {
    this.change(scope, ({ usage }) => ({ usage: addUsage(usage, spent) }));
  }

  private change(scope: string, change: (account: Account) => Partial<Spending>): void {
    const account = this.accounts.get([scope]);
    if (account) this.accounts.put([scope], { ...account, ...change(account) });
  }
}
