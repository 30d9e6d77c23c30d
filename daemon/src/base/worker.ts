// Work whose time its input decides, on a thread of its own, since all sessions share the daemon's.
import { once } from "node:events";
import { Worker, parentPort, workerData } from "node:worker_threads";
import { asBuffer } from "./encoding.ts";

const WATCH_INTERVAL_MS = 25;

type Job = (...args: never[]) => unknown;

interface Order {
  job: string;
  args: unknown[];
}

export interface Limits {
  signal?: AbortSignal;
  maxSeconds?: number;
  maxHeapMegabytes?: number;
  /** Of the whole process, and so it also counts what is outside the heap. */
  maxGrowthMegabytes?: number;
}

/** The `main` of a worker's bundle. What a job throws reaches the daemon as the worker's error. */
export const serveJobs = (jobs: Record<string, Job>) => async (): Promise<void> => {
  const { job, args } = workerData as Order;
  const given = args.map((arg) => (arg instanceof Uint8Array ? asBuffer(arg) : arg));
  parentPort?.postMessage(await jobs[job]?.(...(given as never[])));
};

async function run(bundle: string, order: Order, limits: Limits): Promise<unknown> {
  const { signal, maxSeconds = Infinity, maxHeapMegabytes, maxGrowthMegabytes = Infinity } = limits;
  signal?.throwIfAborted();
  const [started, memory] = [performance.now(), process.memoryUsage.rss()];
  // Every bundle is loaded by a script in bin/, and has its URL.
  const worker = new Worker(new URL("orca-worker.cjs", import.meta.url), {
    workerData: { bundle, ...order },
    resourceLimits: { maxOldGenerationSizeMb: maxHeapMegabytes },
  });
  const giveUp = (why: string) => worker.emit("error", new Error(why));
  const watch = setInterval(() => {
    if (process.memoryUsage.rss() - memory > maxGrowthMegabytes * 2 ** 20)
      giveUp(`it needs more than ${maxGrowthMegabytes} MiB of memory`);
    else if (performance.now() - started > maxSeconds * 1000)
      giveUp(`it takes more than ${maxSeconds} s`);
  }, WATCH_INTERVAL_MS);
  worker.on("error", () => {}).on("exit", () => giveUp("its thread stopped"));
  try {
    const [result] = (await once(worker, "message", { signal })) as unknown[];
    return result;
  } finally {
    clearInterval(watch);
    await worker.terminate();
  }
}

/** Gives the function that runs one of a bundle's jobs. `scripts/compile.cjs` names the bundles. */
export const workerOf =
  <Jobs extends Record<string, Job>>(bundle: string) =>
  <Name extends keyof Jobs & string>(
    job: Name,
    args: Parameters<Jobs[Name]>,
    limits: Limits = {},
  ) =>
    run(bundle, { job, args }, limits) as Promise<Awaited<ReturnType<Jobs[Name]>>>;
