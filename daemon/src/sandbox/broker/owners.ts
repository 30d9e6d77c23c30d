// Whose a process is. A command's supervisor adopts its orphans, and so stays the ancestor of them all.
import { readdirSync } from "node:fs";
import { linuxProcess } from "../../base/linux-process.ts";

export function descendsFrom(pid: number, ancestors: ReadonlySet<number>): boolean {
  const parent = linuxProcess(pid)?.parent;
  return (
    parent !== undefined && parent > 0 && (ancestors.has(parent) || descendsFrom(parent, ancestors))
  );
}

/** The processes that `kill` would signal for this number, other than -1. */
export function targetsOf(number: number): number[] {
  if (number > 0) return linuxProcess(number) ? [number] : [];
  const pids = readdirSync("/proc").map(Number).filter(Boolean);
  return pids.filter((pid) => linuxProcess(pid)?.group === -number);
}
