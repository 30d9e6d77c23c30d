// Says which names in which folders may have changed, so that a step need not look at every file.
// Only Linux's inotify is trusted: it queues an event before the call that caused it returns.
import { type FSWatcher, readFileSync, watch } from "node:fs";
import { setImmediate as nextPhase } from "node:timers/promises";
import { codeOf } from "#protocol";
import { isWithin } from "../../../../base/real-path.ts";

/** By folder and name: whether something was made, moved or removed there, and not just written. */
export type Reports = Map<string, Map<string, boolean>>;

/** On the others, such as NFS or FUSE, a file can change without this kernel knowing. */
const LOCAL_FILE_SYSTEM = /^(ext[234]|xfs|btrfs|bcachefs|f2fs|zfs|tmpfs|overlay|ecryptfs)$/;
const MAX_REPORTS = 100_000;

/** Whether every file system under these folders reports its changes. */
export function isWatchable(roots: string[]): boolean {
  if (process.platform !== "linux") return false;
  const mounts = readFileSync("/proc/self/mounts", "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => {
      const [, path = "", type = ""] = line.split(" ");
      const unescape = (_: string, octal: string) => String.fromCharCode(Number.parseInt(octal, 8));
      return { path: path.replaceAll(/\\(\d{3})/g, unescape), type };
    })
    .sort((a, b) => a.path.length - b.path.length);
  return roots.every((root) =>
    [
      mounts.findLast(({ path }) => isWithin(root, path)),
      ...mounts.filter(({ path }) => isWithin(path, root)),
    ].every((mount) => LOCAL_FILE_SYSTEM.test(mount?.type ?? "")),
  );
}

/** Every event that is queued now has been delivered after one whole pass of the event loop. */
async function drained(): Promise<void> {
  await nextPhase();
  await nextPhase();
}

/**
 * All watches of a process share one queue, and Node.js does not say when it overflows. A full queue
 * is read in one go, though, so a burst of half its length counts as an overflow.
 */
const queue = { burst: 0, limit: 0, overflows: 0 };
/** The user's editor and servers need watches too. */
const watching = { count: 0, limit: 0 };

const halfOf = (setting: string) =>
  Number(readFileSync(`/proc/sys/fs/inotify/${setting}`, "utf8")) >> 1;

function countEvent(): void {
  queue.limit ||= halfOf("max_queued_events");
  if (queue.burst++ === 0) void drained().then(() => (queue.burst = 0));
  if (queue.burst >= queue.limit) queue.overflows++;
}

export class Watcher {
  /** The system has no more watches to give. */
  hasFailed = false;
  private isClosed = false;
  private readonly watches = new Map<string, FSWatcher>();
  private reports: Reports = new Map();
  private reportCount = 0;
  private overflowsSeen = queue.overflows;

  /** A watch follows its folder's inode, so a folder that may have been replaced is watched anew. */
  add(folder: string): void {
    if (this.hasFailed || this.isClosed) return;
    const old = this.watches.get(folder);
    try {
      watching.limit ||= halfOf("max_user_watches");
      if (!old && watching.count >= watching.limit) throw new Error("too many watches");
      const report = (type: string, name: string | null) => this.report(folder, name ?? "", type);
      this.watches.set(folder, watch(folder, { persistent: false }, report));
      if (old) old.close();
      else watching.count++;
    } catch (error) {
      // Listing it fails too, and its parent's watch tells when that may have changed.
      if (["ENOENT", "ENOTDIR", "EACCES"].some((code) => code === codeOf(error))) return;
      this.hasFailed = true;
      this.close();
    }
  }

  remove(folder: string): void {
    this.watches.get(folder)?.close();
    if (!this.watches.delete(folder)) return;
    watching.count--;
    // The end of a watch takes a place in the queue too.
    countEvent();
  }

  /** What has been reported up to now. Nothing if reports may have been lost. */
  async take(): Promise<Reports | undefined> {
    await drained();
    const { reports, reportCount, overflowsSeen } = this;
    [this.reports, this.reportCount, this.overflowsSeen] = [new Map(), 0, queue.overflows];
    const isWhole = overflowsSeen === queue.overflows && reportCount <= MAX_REPORTS;
    return isWhole && !this.hasFailed ? reports : undefined;
  }

  close(): void {
    this.isClosed = true;
    for (const folder of this.watches.keys()) this.remove(folder);
  }

  private report(folder: string, name: string, type: string): void {
    countEvent();
    if (this.reportCount > MAX_REPORTS) return;
    const names = this.reports.get(folder) ?? new Map<string, boolean>();
    if (!names.has(name)) this.reportCount++;
    this.reports.set(folder, names.set(name, type === "rename" || names.get(name) === true));
  }
}
