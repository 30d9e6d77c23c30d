// Sums of `usage/history`.
import type { Result } from "../wire/methods/index.ts";
import { addUsage, noUsage } from "./state.ts";

export type SpendingDay = Result<"usage/history">["days"][number];
export type SpendingRow = SpendingDay["rows"][number];

export const totalOf = (rows: SpendingRow[]) =>
  rows.reduce((sum, { usage }) => addUsage(sum, usage), noUsage);

/** One row for each key, those with the most tokens first. */
export function summed(rows: SpendingRow[], keyOf: (row: SpendingRow) => string): SpendingRow[] {
  const sums = new Map<string, SpendingRow>();
  for (const row of rows) {
    const { requests = 0, usage = noUsage } = sums.get(keyOf(row)) ?? {};
    const sum = { requests: requests + row.requests, usage: addUsage(usage, row.usage) };
    sums.set(keyOf(row), { ...row, ...sum });
  }
  return [...sums.values()].sort((a, b) => b.usage.totalTokens - a.usage.totalTokens);
}

export const byRole = (rows: SpendingRow[]) => summed(rows, ({ role }) => role);
