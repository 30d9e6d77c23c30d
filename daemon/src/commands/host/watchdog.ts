// Ends a command that would take the machine down. Linux has no limit on the memory of a tree, or on
// root's processes, that a program can set without the administrator's help.
import { freemem, totalmem } from "node:os";
import type { Limits } from "../../base/children.ts";
import { readProc, taskCount } from "../../base/linux-process.ts";
import type { ProcessTree } from "./process-tree.ts";

const LOOK_EVERY_MS = 200;

function bytesOf(pids: number[], file: string, field: RegExp): number {
  const kibibytes = pids.map((pid) => Number(field.exec(readProc(`${pid}/${file}`))?.[1] ?? 0));
  return 1024 * kibibytes.reduce((sum, each) => sum + each, 0);
}

async function limitPassed(tree: ProcessTree, { processes, memoryBytes }: Limits) {
  // The machine's totals cost nothing to read, and no tree has more.
  if (taskCount() <= processes && totalmem() - freemem() <= memoryBytes) return undefined;
  const pids = await tree.members();
  if (pids.length > processes) return "processes";
  // The quick count has what forks share once for each of them.
  const isTooLarge =
    bytesOf(pids, "status", /^RssAnon:\s+(\d+)/m) > memoryBytes &&
    bytesOf(pids, "smaps_rollup", /^Pss:\s+(\d+)/m) > memoryBytes;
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
