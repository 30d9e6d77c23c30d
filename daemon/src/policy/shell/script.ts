// A shell command, taken apart into everything that it would run and every file that it redirects.
import { workerOf } from "../../base/worker.ts";
import { MAX_SCRIPT_LENGTH, readScript } from "./script-reader.ts";
import type { Script } from "./script-shapes.ts";

export type { Command, Script, Trail } from "./script-shapes.ts";

/** Less than this is read sooner than a thread starts, however dense it is. */
const MAX_LENGTH_IN_THREAD = 4096;

const inWorker = workerOf<{ readScript: typeof readScript }>("script");

/** The policy and the snapshots ask about the same command, one after the other. */
let latest: { source: string; script: Script } | undefined;

export async function parseScript(source: string): Promise<Script> {
  if (latest?.source === source) return latest.script;
  const isLong = source.length > MAX_LENGTH_IN_THREAD && source.length <= MAX_SCRIPT_LENGTH;
  const script = await (isLong ? inWorker("readScript", [source]) : readScript(source));
  latest = { source, script };
  return script;
}
