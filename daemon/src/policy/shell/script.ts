// A shell command, taken apart into everything that it would run and every file that it redirects.
import { workerOf } from "../../base/worker.ts";
import { MAX_SCRIPT_LENGTH, readScript } from "./script-reader.ts";
import type { Script } from "./script-shapes.ts";

export type { Command, Script, Trail } from "./script-shapes.ts";

/** Less than this is read and judged sooner than a thread starts, however dense it is. */
const MAX_LENGTH_IN_THREAD = 4096;

/** A script past the greatest length is not read at all. */
export const needsThread = ({ length }: string): boolean =>
  length > MAX_LENGTH_IN_THREAD && length <= MAX_SCRIPT_LENGTH;

const inWorker = workerOf<{ readScript: typeof readScript }>("policy");

/** The policy and the snapshots ask about the same command, one after the other. */
let latest: { source: string; script: Script } | undefined;

export async function parseScript(source: string): Promise<Script> {
  if (latest?.source === source) return latest.script;
  const script = await (needsThread(source)
    ? inWorker("readScript", [source])
    : readScript(source));
  latest = { source, script };
  return script;
}
