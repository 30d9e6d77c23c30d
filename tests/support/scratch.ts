// The folder of one world, with its home in `home/`.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync } from "node:fs";
import { rm } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { killAllWithHome } from "./processes.ts";

export const packageRoot = fileURLToPath(new URL("../..", import.meta.url));
export const orcaBin = join(packageRoot, "bin/orca.cjs");

/**
 * Outside the temp folder, which the sandbox leaves writable. Landlock is told of each folder beside
 * a home's parents, and fails if one has just gone, so each worker has a parent that stays.
 */
export function scratchFolder() {
  const parent = join(homedir(), ".cache/orca-tests", process.env.MOCHA_WORKER_ID ?? "0");
  mkdirSync(parent, { recursive: true });
  return realpathSync(mkdtempSync(join(parent, "t")));
}

export function endProcesses(env) {
  if (process.platform !== "linux") spawnSync(orcaBin, ["daemon", "stop", "--force"], { env });
  killAllWithHome(env.HOME);
}

export async function removeScratch(root) {
  endProcesses({ PATH: process.env.PATH, HOME: join(root, "home") });
  // Chrome's helpers overwrite their environment, so they are not found, and write on for a moment.
  await rm(root, { recursive: true, force: true, maxRetries: 5 });
}
