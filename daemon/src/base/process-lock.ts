// Lets one process at a time hold a name in a folder, and passes it on when the holder dies.
// Lock files are numbered and a contender links the next number, which only one can do:
// taking over from a dead holder never involves deleting a file that a rival has just made.
import {
  existsSync,
  linkSync,
  readFileSync,
  readdirSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { OrcaError, codeOf } from "#protocol/wire/errors";
import { type ProcessIdentity, identityOf, isAlive } from "./process-identity.ts";

interface Holder extends ProcessIdentity {
  host: string;
}

export type LockAttempt =
  | { acquired: true; lastHolderCrashed: boolean; isHeld: () => boolean; release: () => void }
  | { acquired: false; holderPid: number };

/** Undefined for a released lock, which is an empty file. */
function holderOf(path: string): Holder | undefined {
  try {
    return JSON.parse(readFileSync(path, "utf8")) as Holder;
  } catch {
    return undefined;
  }
}

export function acquireLock(folder: string, name: string): LockAttempt {
  const prefix = `${name}.lock.`;
  const pathOf = (generation: number) => join(folder, `${prefix}${generation}`);
  const generations = () =>
    readdirSync(folder)
      .filter((file) => file.startsWith(prefix))
      .map((file) => Number(file.slice(prefix.length)))
      .filter(Number.isInteger);

  const claim = join(folder, `${name}.claim.${process.pid}`);
  try {
    writeFileSync(claim, JSON.stringify({ ...identityOf(process.pid), host: hostname() }));
    for (;;) {
      const latest = Math.max(0, ...generations());
      const holder = holderOf(pathOf(latest));
      if (holder && isAlive(holder)) return { acquired: false, holderPid: holder.pid };
      if (holder && holder.host !== hostname()) {
        throw new OrcaError(
          `This Orca home is in use on the host ${holder.host}. Set ORCA_HOME to a local folder ` +
            `or, if no Orca runs there, delete ${pathOf(latest)}.`,
        );
      }
      const ours = latest + 1;
      try {
        linkSync(claim, pathOf(ours));
      } catch (error) {
        if (codeOf(error) === "EEXIST") continue;
        throw error;
      }
      const all = generations();
      if (Math.max(...all) > ours) continue;
      for (const older of all) if (older < ours) rmSync(pathOf(older), { force: true });
      // If the folder is deleted and made again, the same name may be another process's lock.
      // A file that is there but cannot be read just now, as when descriptors run out, still counts.
      const isHeld = () =>
        existsSync(pathOf(ours)) && (holderOf(pathOf(ours))?.pid ?? process.pid) === process.pid;
      return {
        acquired: true,
        lastHolderCrashed: holder !== undefined,
        isHeld,
        release() {
          if (isHeld()) truncateSync(pathOf(ours));
        },
      };
    }
  } finally {
    rmSync(claim, { force: true });
  }
}
