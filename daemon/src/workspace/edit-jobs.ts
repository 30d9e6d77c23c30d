// Keeps the editing of a large file off the daemon's thread, which all sessions share.
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { type Jobs, perform, revived } from "./edit-worker.ts";

/** Less than this is done sooner than a thread starts. */
const MAX_BYTES_IN_THREAD = 256 * 1024;

async function inWorker(signal: AbortSignal, name: keyof Jobs, args: unknown[]): Promise<unknown> {
  signal.throwIfAborted();
  // Every bundle is loaded by a script in bin/, and has its URL.
  const script = new URL("orca-edit.cjs", import.meta.url);
  const worker = new Worker(script, { workerData: { name, args } }).on("error", () => {});
  try {
    const [result] = (await once(worker, "message", { signal })) as [string | { bytes?: unknown }];
    return typeof result === "string" ? result : { ...result, bytes: revived(result.bytes) };
  } finally {
    await worker.terminate();
  }
}

export async function editJob<Name extends keyof Jobs>(
  signal: AbortSignal,
  name: Name,
  ...args: Parameters<Jobs[Name]>
) {
  const isLarge = args.some((arg) => Buffer.isBuffer(arg) && arg.length > MAX_BYTES_IN_THREAD);
  const result = await (isLarge ? inWorker(signal, name, args) : perform(name, args));
  return result as Awaited<ReturnType<Jobs[Name]>>;
}
