// Finds Orca again after an upgrade has removed the folder that a process runs from.
import { readFileSync, realpathSync, statSync } from "node:fs";
import { basename, delimiter, isAbsolute, join } from "node:path";
import type { Environment } from "../wire/shapes.ts";

const ENTRY = "orca.cjs";
const MAX_SHIM_BYTES = 64 * 1024;

/** A link to Orca's entry, or a script that runs it. GNOME's screen reader has the same name. */
function startsOrca(path: string): boolean {
  try {
    if (basename(realpathSync(path)) === ENTRY) return true;
    return statSync(path).size <= MAX_SHIM_BYTES && readFileSync(path, "latin1").includes(ENTRY);
  } catch {
    return false;
  }
}

/**
 * The commands by which the user runs Orca. A package manager points them at each new version.
 * The daemon and the task host are given their client's in `ORCA_COMMANDS`, and search no further.
 */
export function orcaCommands(env: Partial<Environment>): string[] {
  // In a program that uses the SDK, this is that program.
  const invoked = process.argv.slice(1, 2).filter((path) => basename(path) === "orca");
  const onPath = (env.PATH ?? "").split(delimiter).map((folder) => join(folder, "orca"));
  const paths = env.ORCA_COMMANDS?.split(delimiter) ?? [...invoked, ...onPath];
  return [...new Set(paths)].filter((path) => isAbsolute(path) && startsOrca(path));
}

export const successorCommand = (env: Partial<Environment>): string | undefined =>
  orcaCommands(env)[0];
