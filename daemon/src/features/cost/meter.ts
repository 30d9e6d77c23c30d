// Every request of every session passes here once, so this is where money is counted and capped.
import { ErrorCode, OrcaError, type Usage, addUsage, noUsage } from "#protocol";
import type { Access, ModelReply, ModelRequest, Models } from "../../models/types.ts";
import type { Store } from "../../store/store.ts";
import { TurnEnd } from "../../turn/turn.ts";

/** The day by this machine's clock and time zone. */
function today(): number[] {
  const now = new Date();
  return [now.getFullYear(), now.getMonth() + 1, now.getDate()];
}

export class MeteredModels implements Models {
  private readonly days;

  constructor(
    private readonly models: Models,
    store: Store,
  ) {
    this.days = store.table<Usage>("daily-usage");
  }

  get spentToday(): Usage {
    return this.days.get(today()) ?? noUsage;
  }

  describe(name: string | undefined, access: Access) {
    return this.models.describe(name, access);
  }

  lookUp(name: string, access: Access, signal: AbortSignal) {
    return this.models.lookUp(name, access, signal);
  }

  offeredBy(provider: string, access: Access) {
    return this.models.offeredBy(provider, access);
  }

  async complete(request: ModelRequest): Promise<ModelReply> {
    const { config, budget } = request.access;
    const dailyCap = config.budget?.daily_cost_usd;
    if ((dailyCap ?? budget?.limits.maxCostUsd) !== undefined) {
      const isFree = await this.requirePrice(request);
      if (dailyCap !== undefined && !isFree) this.admit(dailyCap);
    }
    return this.models.complete({
      ...request,
      onUsage: (model, usage) => {
        this.days.put(today(), addUsage(this.spentToday, usage));
        request.onUsage?.(model, usage);
      },
    });
  }

  /** A cap cannot hold spending that counts as nothing. Returns whether the model really is free. */
  private async requirePrice({ model, access, signal }: ModelRequest): Promise<boolean> {
    const known = this.describe(model, access);
    const { name, price } = known.price ? known : await this.lookUp(model, access, signal);
    if (price) return price.input === 0 && price.output === 0;
    throw new OrcaError(
      `A cost budget is set, and the price of ${name} is unknown. Add [models.${JSON.stringify(name)}.pricing] to config.toml, or use --max-tokens in place of the cost budget.`,
      ErrorCode.config,
    );
  }

  private admit(limit: number): void {
    const used = this.spentToday.estimatedCostUsd;
    if (used < limit) return;
    throw new TurnEnd({
      status: "budget_exhausted",
      message: `The daily cap of $${limit} is spent: all sessions have used $${used.toFixed(2)} today. Wait for midnight, or raise daily_cost_usd under [budget].`,
      budget: { kind: "cost_budget", limit, used },
    });
  }
}
