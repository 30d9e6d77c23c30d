// Finds the paths that may have changed. Nearly all of a scan's time goes into `lstat`,
// so a large tree is shared out among threads, as `git status` does.
import { once } from "node:events";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { oneAtATime } from "../../base/replace-file.ts";

/** What `lstat` says that changes when a path's content does. */
export interface Stamp {
  ctimeMs: number;
  mtimeMs: number;
  size: number;
  ino: number;
}

export const hasStamp = (a: Stamp, b: Stamp): boolean =>
  a.ctimeMs === b.ctimeMs && a.mtimeMs === b.mtimeMs && a.size === b.size && a.ino === b.ino;

const MIN_PATHS_FOR_THREADS = 4000;
const MAX_THREADS = 8;
const IDLE_MS = 60_000;

/** Answers with four numbers for each path, which are zeros if it cannot be seen. */
const THREAD = `
const { lstatSync } = require("node:fs");
const { parentPort } = require("node:worker_threads");
parentPort.on("message", ({ root, paths }) => {
  const names = paths.split("\\0");
  const stamps = new Float64Array(names.length * 4);
  names.forEach((name, index) => {
    try {
      const { ctimeMs, mtimeMs, size, ino } = lstatSync(root + "/" + name);
      stamps.set([ctimeMs, mtimeMs, size, ino], index * 4);
    } catch {}
  });
  parentPort.postMessage(stamps, [stamps.buffer]);
});`;

let threads: Worker[] = [];
let idleTimer: NodeJS.Timeout | undefined;

function stopThreads(): void {
  for (const thread of threads) void thread.terminate();
  threads = [];
}

async function sweepShare(thread: Worker, root: string, share: [string, Stamp][]) {
  thread.postMessage({ root, paths: share.map(([path]) => path).join("\0") });
  thread.ref();
  const [seen] = (await once(thread, "message").finally(() => thread.unref())) as [Float64Array];
  return share
    .filter(
      ([, { ctimeMs, mtimeMs, size, ino }], index) =>
        seen[index * 4] !== ctimeMs ||
        seen[index * 4 + 1] !== mtimeMs ||
        seen[index * 4 + 2] !== size ||
        seen[index * 4 + 3] !== ino,
    )
    .map(([path]) => path);
}

/** In the map's order. In a small tree, that is every path. */
export async function suspectsAmong(root: string, known: Map<string, Stamp>): Promise<string[]> {
  if (known.size < MIN_PATHS_FOR_THREADS) return [...known.keys()];
  return oneAtATime("sweep", async () => {
    clearTimeout(idleTimer);
    while (threads.length < Math.min(MAX_THREADS, availableParallelism()))
      threads.push(new Worker(THREAD, { eval: true, execArgv: [] }));
    const all = [...known];
    const size = Math.ceil(all.length / threads.length);
    try {
      const shares = threads.map((thread, index) =>
        sweepShare(thread, root, all.slice(index * size, (index + 1) * size)),
      );
      const suspects = (await Promise.all(shares)).flat();
      idleTimer = setTimeout(stopThreads, IDLE_MS).unref();
      return suspects;
    } catch (error) {
      stopThreads();
      throw error;
    }
  });
}
