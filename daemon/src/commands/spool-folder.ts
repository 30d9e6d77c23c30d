// The upkeep of the folder in which finished jobs' output stays.
import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { namesIn } from "../base/files.ts";
import { SEGMENT_BYTES, spoolFolderOf } from "./spool.ts";

const MAX_KEPT_BYTES = 256 * 1024 * 1024;
const MAX_KEPT_FILES = 2000;

const jobOf = (name: string) => name.slice(0, name.indexOf("."));

function filesOf(home: string, isWanted: (id: string) => boolean) {
  const folder = spoolFolderOf(home);
  return namesIn(folder)
    .filter((name) => isWanted(jobOf(name)))
    .flatMap((name) => {
      const path = join(folder, name);
      const stats = statSync(path, { throwIfNoEntry: false });
      return stats ? [{ name, path, size: stats.size, changedAt: stats.mtimeMs }] : [];
    });
}

export function removeOutput(home: string, ids: string[]): void {
  if (ids.length === 0) return;
  for (const { path } of filesOf(home, (id) => ids.includes(id))) rmSync(path, { force: true });
}

/** Removes the oldest files past the limits. */
export function pruneOutput(home: string, isInUse: (id: string) => boolean): void {
  const files = filesOf(home, (id) => !isInUse(id)).sort((a, b) => b.changedAt - a.changedAt);
  let bytes = 0;
  for (const [index, { path, size }] of files.entries()) {
    bytes += size;
    if (bytes > MAX_KEPT_BYTES || index >= MAX_KEPT_FILES) rmSync(path, { force: true });
  }
}

/** How much a job wrote, when no host is left to say. */
export function sizeOnDisk(home: string, id: string): number {
  const ends = filesOf(home, (other) => other === id).map(({ name, size }) => {
    const segment = Number(name.slice(id.length + 1));
    return Number.isInteger(segment) ? segment * SEGMENT_BYTES + size : 0;
  });
  return Math.max(0, ...ends);
}
