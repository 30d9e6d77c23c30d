// Keeps the work on a large file off the daemon's thread, which all sessions share.
import { asBuffer } from "../base/encoding.ts";
import { workerOf } from "../base/worker.ts";
import { diffWithin } from "./diff.ts";
import { jobs } from "./edit-worker.ts";
import { isCheckable } from "./syntax.ts";

type Jobs = typeof jobs;

// Less than these is done sooner than a thread starts.
const MAX_SEARCHED_BYTES = 256 * 1024;
const MAX_QUOTED_LENGTH = 16 * 1024;
const MAX_PARSED_BYTES = 32 * 1024;
const MAX_DIFF_MS = 15;

const inWorker = workerOf<Jobs>("edit");

const exceeds = (size: number, ...texts: (Buffer | string | undefined)[]) =>
  texts.some((text) => text !== undefined && text.length > size);

/** Finds what the model quoted in a file, and changes it. */
export async function editJob<Name extends "applyHunks" | "splice">(
  signal: AbortSignal,
  name: Name,
  ...args: Parameters<Jobs[Name]>
): Promise<ReturnType<Jobs[Name]>> {
  const [bytes, quoted] = args;
  if (!exceeds(MAX_SEARCHED_BYTES, bytes) && !exceeds(MAX_QUOTED_LENGTH, JSON.stringify(quoted)))
    return Reflect.apply(jobs[name], undefined, args) as ReturnType<Jobs[Name]>;
  const result = await inWorker(name, args, { signal });
  if ("bytes" in result) result.bytes = asBuffer(result.bytes);
  return result;
}

/** Only trying shows how long a comparison takes. */
export async function diffJob(...args: Parameters<Jobs["diffOf"]>): Promise<string> {
  const [, before, after] = args;
  const isSmall = !exceeds(MAX_SEARCHED_BYTES, before, after);
  return (isSmall && diffWithin(MAX_DIFF_MS, ...args)) || inWorker("diffOf", args);
}

export const syntaxJob: Jobs["newSyntaxError"] = (path, before, after) =>
  exceeds(MAX_PARSED_BYTES, before, after) && isCheckable(path, before, after)
    ? // The change stands, and nothing is known against it.
      inWorker("newSyntaxError", [path, before, after]).catch(() => undefined)
    : jobs.newSyntaxError(path, before, after);

export const outlineJob = (signal: AbortSignal, path: string, source: string) =>
  exceeds(MAX_PARSED_BYTES, source)
    ? inWorker("outlineOf", [path, source], { signal })
    : jobs.outlineOf(path, source);
