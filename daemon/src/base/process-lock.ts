// Lets one process at a time hold a name in a folder, and passes it on when the holder dies.
// Lock files are numbered and a contender links the next number, which only one can do:
// taking over from a dead holder never involves deleting a file that a rival has just made.
import {
  existsSync,
  linkSync,
  readFileSync,
  readdirSync,
  rmSync,
  statSync,
  statfsSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { connect } from "node:net";
import { uptime } from "node:os";
import { dirname, join } from "node:path";
import { serverMessages } from "#protocol/messages/daemon/server";
import { OrcaError, codeOf } from "#protocol/wire/errors";
import { orUndefined } from "./or-undefined.ts";
import { type ProcessIdentity, identityOf, isAlive } from "./process-identity.ts";
import type { Place } from "./process-place.ts";

type Holder = ProcessIdentity & Place;

/** Linux's numbers for NFS, SMB in three forms, FUSE, Ceph, Lustre, GPFS, AFS and 9P. */
const SHARED_FILE_SYSTEMS = [
  0x6969, 0x517b, 0xff534d42, 0xfe534d42, 0x65735546, 0x00c36400, 0x0bd00bd0, 0x47504653,
  0x5346414f, 0x01021997,
];

export type LockAttempt =
  | { acquired: true; lastHolderCrashed: boolean; isHeld: () => boolean; release: () => void }
  | { acquired: false; holderPid: number };

/** Undefined for a released lock, which is an empty file. */
const holderOf = (path: string) =>
  orUndefined(() => JSON.parse(readFileSync(path, "utf8")) as Holder);

const changedAt = (path: string) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? NaN;

const isRefused = (socketPath: string) =>
  new Promise<boolean>((resolve) => {
    const socket = connect(socketPath, () => {
      socket.destroy();
      resolve(false);
    });
    socket.once("error", (error) => resolve(codeOf(error) === "ECONNREFUSED"));
  });

/** Whether a holder that is no process here has ended, and does not simply run somewhere else. */
async function hasEnded(holder: Place, here: Place, lock: string, socket: string) {
  if (holder.host === here.host) return true;
  if (holder.boot && holder.boot === here.boot) {
    if (holder.pidSpace === here.pidSpace) return true;
    // It ran in another container, where only the socket that it made can be asked.
    return changedAt(socket) >= changedAt(lock) && (await isRefused(socket));
  }
  if (!holder.machine || holder.machine !== here.machine) return false;
  // On a shared disk, a lock from after this machine's start can only be a clone's.
  const mayBeShared = SHARED_FILE_SYSTEMS.includes(statfsSync(dirname(lock)).type);
  return !mayBeShared || changedAt(lock) < Date.now() - uptime() * 1000;
}

/** The holder is expected to listen at `name.sock` in the same folder. */
export async function acquireLock(folder: string, name: string, here: Place): Promise<LockAttempt> {
  const prefix = `${name}.lock.`;
  const pathOf = (generation: number) => join(folder, `${prefix}${generation}`);
  const generations = () =>
    readdirSync(folder)
      .filter((file) => file.startsWith(prefix))
      .map((file) => Number(file.slice(prefix.length)))
      .filter(Number.isInteger);

  const claim = join(folder, `${name}.claim.${process.pid}`);
  const socket = join(folder, `${name}.sock`);
  try {
    writeFileSync(claim, JSON.stringify({ ...identityOf(process.pid), ...here }));
    for (;;) {
      const latest = Math.max(0, ...generations());
      const holder = holderOf(pathOf(latest));
      if (holder && isAlive(holder)) return { acquired: false, holderPid: holder.pid };
      if (holder && !(await hasEnded(holder, here, pathOf(latest), socket))) {
        throw new OrcaError(serverMessages.homeInUse({ host: holder.host, lock: pathOf(latest) }));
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
