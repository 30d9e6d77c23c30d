import type { Result } from "./run.ts";

const MAX_FAULT_LENGTH = 200;

const percent = (part: number, whole: number) =>
  whole > 0 ? `${Math.round((100 * part) / whole)}%` : "-";

const line = (name: string, ...cells: string[]) =>
  name.padEnd(16) + cells.map((cell) => cell.padStart(14)).join("");

export const heading = line("task", "passed", "requests", "failed calls", "cache share", "cost");

export function row(name: string, results: Result[]): string {
  const sum = (field: Exclude<keyof Result, "name" | "fault">) =>
    results.reduce((total, result) => total + (result[field] ?? 0), 0);
  const passed = results.filter(({ fault }) => !fault).length;
  const isPriced = results.every(({ costUsd }) => costUsd !== undefined);
  return line(
    name,
    `${passed}/${results.length} ${percent(passed, results.length).padStart(4)}`,
    String(sum("requests")),
    `${sum("failedCalls")}/${sum("calls")}`,
    percent(sum("cacheTokens"), sum("inputTokens")),
    isPriced ? `$${sum("costUsd").toFixed(4)}` : "unknown",
  );
}

/** A fault may quote the agent's output, which must stay text in a terminal. */
export const faultLine = (fault: string): string =>
  `  ${fault.replaceAll(/[\p{Cc}\s]+/gu, " ").slice(0, MAX_FAULT_LENGTH)}`;
