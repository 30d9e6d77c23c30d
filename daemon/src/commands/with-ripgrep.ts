// Models reach for `rg` by habit, so a machine that has none gets Orca's.
import { readFile } from "node:fs/promises";
import { basename, delimiter, dirname, join } from "node:path";
import type { Environment } from "#protocol";
import { kindOf } from "../base/files.ts";
import { findProgram } from "../base/find-program.ts";
import { realPathOf } from "../base/real-path.ts";
import { replaceFile } from "../base/replace-file.ts";
import { type WorkspaceSetup, isHidden, placesOf } from "../policy/places.ts";
import { withoutKeys } from "./environment.ts";

async function ripgrepFolder(setup: WorkspaceSetup): Promise<string> {
  const program = realPathOf((await import("@vscode/ripgrep")).rgPath);
  if (!isHidden(program, placesOf(setup)) && !program.includes(delimiter)) return dirname(program);
  // Orca is installed where the sandbox hides it, or where a PATH cannot name it.
  const copy = join(setup.config.home, "ripgrep", basename(program));
  if (!kindOf(copy)) await replaceFile(copy, await readFile(program), 0o755);
  return dirname(copy);
}

async function find(setup: WorkspaceSetup): Promise<Environment> {
  const env = withoutKeys(setup);
  if (!env.PATH || findProgram("rg", env.PATH)) return env;
  // Commands must run even where ripgrep is missing.
  const folder = await ripgrepFolder(setup).catch(() => undefined);
  return folder ? { ...env, PATH: env.PATH + delimiter + folder } : env;
}

const known = new WeakMap<WorkspaceSetup, Promise<Environment>>();

/** The environment of the model's commands: no provider key, and `rg` on the PATH. */
export function withRipgrep(setup: WorkspaceSetup): Promise<Environment> {
  const env = known.get(setup) ?? find(setup);
  known.set(setup, env);
  return env;
}
