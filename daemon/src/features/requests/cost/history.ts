// What each role and model spent on each day. It outlives the sessions that spent it.
import { type Payload, type Result, type Usage, addUsage, noUsage } from "#protocol";
import type { Store } from "../../../store/store.ts";
import { type MeteredModels, dayOf } from "./meter.ts";

export type Row = Result<"usage/get">["rows"][number];

export function withRequest(rows: Row[], spent: Payload<"usage.updated">["spent"]): Row[] {
  const { role, model, usage } = spent;
  const row = rows.find((each) => each.role === role && each.model === model);
  if (!row) return [...rows, { role, model, requests: 1, usage }];
  const raised = { ...row, requests: row.requests + 1, usage: addUsage(row.usage, usage) };
  return rows.map((each) => (each === row ? raised : each));
}

/** The meter also counts requests that outlived their session, and days before roles were kept. */
function restOf(total: Usage, rows: Row[]): Row[] {
  const known = rows.reduce((sum, { usage }) => addUsage(sum, usage), noUsage);
  if (total.totalTokens <= known.totalTokens) return [];
  const rest = (key: Exclude<keyof Usage, "unpriced">) => Math.max(0, total[key] - known[key]);
  const usage = {
    ...total,
    inputTokens: rest("inputTokens"),
    outputTokens: rest("outputTokens"),
    cacheTokens: rest("cacheTokens"),
    totalTokens: rest("totalTokens"),
    estimatedCostUsd: rest("estimatedCostUsd"),
  };
  return [{ role: "other", model: "", requests: 0, usage }];
}

export class History {
  private readonly days;

  constructor(
    store: Store,
    private readonly meter: MeteredModels,
  ) {
    this.days = store.table<Row[]>("daily-roles");
  }

  add(spent: Payload<"usage.updated">["spent"]): void {
    const today = dayOf(new Date());
    this.days.put(today, withRequest(this.days.get(today) ?? [], spent));
  }

  latest(count: number): Result<"usage/history">["days"] {
    return Array.from({ length: count }, (_, index) => {
      const date = new Date();
      date.setDate(date.getDate() - (count - 1 - index));
      const day = dayOf(date);
      const rows = this.days.get(day) ?? [];
      return {
        day: day.map((part) => String(part).padStart(2, "0")).join("-"),
        rows: [...rows, ...restOf(this.meter.spentOn(day), rows)],
      };
    });
  }
}
