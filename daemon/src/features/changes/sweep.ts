// Finds the paths that may have changed. Nearly all of a scan's time goes into `lstat`,
// so a large tree is shared out among threads, as `git status` does.
import { once } from "node:events";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { oneAtATime } from "../../base/async.ts";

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
let paths = [];
parentPort.on("message", (share) => {
  if (share) paths = share.names.split("\\0").map((name) => [share.root, name].join("/"));
  const stamps = new Float64Array(paths.length * 4);
  for (let index = 0; index < paths.length; index++) {
    try {
      const stats = lstatSync(paths[index]);
      stamps[index * 4] = stats.ctimeMs;
      stamps[index * 4 + 1] = stats.mtimeMs;
      stamps[index * 4 + 2] = stats.size;
      stamps[index * 4 + 3] = stats.ino;
    } catch {}
  }
  parentPort.postMessage(stamps, [stamps.buffer]);
});`;

/** A thread keeps its share of the paths, since most sweeps are of the same ones as the last. */
const shares = new WeakMap<Worker, { root: string; paths: string[] }>();
let threads: Worker[] = [];
let idleTimer: NodeJS.Timeout | undefined;

function stopThreads(): void {
  for (const thread of threads) void thread.terminate();
  threads = [];
}

async function sweepShare(thread: Worker, root: string, paths: string[], stamps: Stamp[]) {
  const last = shares.get(thread);
  const isKnown =
    last?.root === root &&
    last.paths.length === paths.length &&
    last.paths.every((path, index) => path === paths[index]);
  shares.set(thread, { root, paths });
  thread.postMessage(isKnown ? undefined : { root, names: paths.join("\0") });
  thread.ref();
  const [seen] = (await once(thread, "message").finally(() => thread.unref())) as [Float64Array];
  return paths.filter((_, index) => {
    const stamp = stamps[index];
    return (
      !stamp ||
      seen[index * 4] !== stamp.ctimeMs ||
      seen[index * 4 + 1] !== stamp.mtimeMs ||
      seen[index * 4 + 2] !== stamp.size ||
      seen[index * 4 + 3] !== stamp.ino
    );
  });
}

/** In the map's order. In a small tree, that is every path. */
export async function suspectsAmong(root: string, known: Map<string, Stamp>): Promise<string[]> {
  if (known.size < MIN_PATHS_FOR_THREADS) return [...known.keys()];
  return oneAtATime("sweep", async () => {
    clearTimeout(idleTimer);
    while (threads.length < Math.min(MAX_THREADS, availableParallelism()))
      threads.push(new Worker(THREAD, { eval: true, execArgv: [] }));
    const [paths, stamps] = [[...known.keys()], [...known.values()]];
    const size = Math.ceil(paths.length / threads.length);
    try {
      const sweeps = threads.map((thread, index) => {
        const [start, end] = [index * size, (index + 1) * size];
        return sweepShare(thread, root, paths.slice(start, end), stamps.slice(start, end));
      });
      const suspects = (await Promise.all(sweeps)).flat();
      idleTimer = setTimeout(stopThreads, IDLE_MS).unref();
      return suspects;
    } catch (error) {
      stopThreads();
      throw error;
    }
  });
}
