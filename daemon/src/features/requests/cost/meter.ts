// Every request of every session passes here once, so this is where money is counted and capped.
import { ErrorCode, OrcaError, type Usage, addUsage, noUsage } from "#protocol";
import { budgetMessages } from "#protocol/messages/daemon/budgets";
import { modelMessages } from "#protocol/messages/daemon/models";
import type { Config } from "../../../config/schema.ts";
import type {
  Access,
  Cap,
  ModelReply,
  ModelRequest,
  Models,
  Quote,
} from "../../../models/types.ts";
import type { Store } from "../../../store/store.ts";
import { shortfallOf } from "../../../turn/budget.ts";
import { TurnEnd } from "../../../turn/turn.ts";
import { type Reservation, Reservations } from "./reservations.ts";

/** Of the output limit. A reply that was cut well short of it met another limit, and may go on. */
const NEARLY = 0.9;

const isInDollars = ({ kind }: Cap) => kind === "cost_budget";

/** The day by this machine's clock and time zone. */
export const dayOf = (date: Date) => [date.getFullYear(), date.getMonth() + 1, date.getDate()];
const today = () => dayOf(new Date());

export class MeteredModels implements Models {
  private readonly days;
  private readonly reservations = new Reservations();

  constructor(
    private readonly models: Models,
    store: Store,
  ) {
    this.days = store.table<Usage>("daily-usage");
  }

  get spentToday(): Usage {
    return this.spentOn(today());
  }

  spentOn(day: number[]): Usage {
    return this.days.get(day) ?? noUsage;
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

  wasOffered(name: string) {
    return this.models.wasOffered(name);
  }

  async complete(request: ModelRequest): Promise<ModelReply> {
    const { config, budget } = request.access;
    const everyCap = () => [...(budget?.caps() ?? []), ...this.dailyCaps(config)];
    const isFree = everyCap().some(isInDollars) && (await this.requirePrice(request));
    const capsOf = () => everyCap().filter((cap) => !(isFree && isInDollars(cap)));
    let latest: Reservation | undefined;
    const admit = async (quote: Quote) =>
      (latest = await this.reservations.reserve(capsOf, quote, request.signal));

    const reply = await this.models.complete({
      ...request,
      admit: capsOf().length > 0 ? admit : undefined,
      onUsage: (model, usage) => {
        this.days.put(today(), addUsage(this.spentToday, usage));
        request.onUsage?.(model, usage);
      },
    });
    const reachedLimit = reply.usage.outputTokens >= (latest?.outputLimit ?? Infinity) * NEARLY;
    const spent = reply.finish === "length" && reachedLimit && latest?.tightest?.();
    if (spent) throw spent.end();
    return reply;
  }

  /** A cap cannot hold spending that counts as nothing. Returns whether the model really is free. */
  private async requirePrice({ model, access, signal }: ModelRequest): Promise<boolean> {
    const known = this.describe(model, access);
    const { name, price } = known.price ? known : await this.lookUp(model, access, signal);
    if (price) return price.input === 0 && price.output === 0;
    throw new OrcaError(
      modelMessages.priceUnknown({ name, quotedName: JSON.stringify(name) }),
      ErrorCode.config,
    );
  }

  private dailyCaps({ budget: { daily_cost_usd: limit } = {} }: Config): Cap[] {
    if (limit === undefined) return [];
    const used = this.spentToday.estimatedCostUsd;
    const end = (needed?: number) => {
      const shortfall = shortfallOf("cost_budget", limit - used, needed);
      const day = { limit, used: used.toFixed(2) };
      return new TurnEnd({
        status: "budget_exhausted",
        message: shortfall
          ? budgetMessages.dailyCapShort({ ...day, ...shortfall })
          : budgetMessages.dailyCapSpent(day),
        budget: { kind: "cost_budget", limit, used },
      });
    };
    return [{ owner: "day", kind: "cost_budget", limit, used, end }];
  }
}
