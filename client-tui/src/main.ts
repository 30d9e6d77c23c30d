import { OrcaError } from "#protocol";
import type { TuiOptions } from "./options.ts";

export type { Opening, TuiOptions } from "./options.ts";

/** Runs the terminal UI until the user leaves. Resolves to the exit code. */
export function runTui(_options: TuiOptions): Promise<number> {
  return Promise.reject(new OrcaError("This build has no terminal UI. Use `orca exec`."));
}
