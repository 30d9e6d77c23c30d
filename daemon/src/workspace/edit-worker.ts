// The work on a file's text whose time grows with the file, and the thread that does it for a large one.
import { parentPort, workerData } from "node:worker_threads";
import { diffOf } from "./diff.ts";
import { applyHunks } from "./hunks.ts";
import { splice } from "./splice.ts";

const jobs = { applyHunks, diffOf, splice };
export type Jobs = typeof jobs;

export const perform = (name: keyof Jobs, args: unknown[]): unknown =>
  Reflect.apply(jobs[name], undefined, args);

/** A Buffer reaches another thread as a plain array of bytes. */
export const revived = (value: unknown): unknown =>
  value instanceof Uint8Array ? Buffer.from(value.buffer, value.byteOffset, value.length) : value;

export async function main(): Promise<void> {
  const { name, args } = workerData as { name: keyof Jobs; args: unknown[] };
  parentPort?.postMessage(await perform(name, args.map(revived)));
}
