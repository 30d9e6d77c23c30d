// Ends a command that would take the machine down. Linux has no limit on the memory of a tree, or on
// root's processes, that a program can set without the administrator's help.
import { readdirSync } from "node:fs";
import { freemem, totalmem } from "node:os";
import type { Limits } from "../../base/children.ts";
import { readProc, taskCount } from "../../base/linux-process.ts";
import type { ProcessTree } from "./process-tree.ts";

const LOOK_EVERY_MS = 200;

function bytesOf(pids: number[], file: string, fields: RegExp): number {
  const lines = pids.flatMap((pid) => [...readProc(`${pid}/${file}`).matchAll(fields)]);
  return 1024 * lines.reduce((sum, [, kibibytes]) => sum + Number(kibibytes), 0);
}

async function limitPassed(tree: ProcessTree, { processes, memoryBytes }: Limits) {
  // The machine's totals cost nothing to read, and no tree has more.
  // A desktop has more threads than the limit, and far fewer processes.
  const isCrowded = taskCount() > processes && readdirSync("/proc").length > processes;
  if (!isCrowded && totalmem() - freemem() <= memoryBytes) return undefined;
  const pids = await tree.members();
  if (pids.length > processes) return "processes";
  // The quick count has what processes share once for each of them.
  const isTooLarge =
    bytesOf(pids, "status", /^Rss(?:Anon|Shmem):\s+(\d+)/gm) > memoryBytes &&
    bytesOf(pids, "smaps_rollup", /^Pss_(?:Anon|Shmem):\s+(\d+)/gm) > memoryBytes;
  return isTooLarge ? "memoryBytes" : undefined;
}

/** Returns the function that stops watching. `onPassed` is called just before the tree is killed. */
export function watchLimits(
  tree: ProcessTree,
  limits: Limits | undefined,
  onPassed: (limit: keyof Limits) => void = () => {},
): () => void {
  if (!limits || process.platform !== "linux") return () => {};
  const look = async () => {
    const limit = await limitPassed(tree, limits);
    if (!limit) return;
    onPassed(limit);
    await tree.kill();
  };
  const timer = setInterval(() => void look(), LOOK_EVERY_MS);
  return () => clearInterval(timer);
}
