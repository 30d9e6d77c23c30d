// Knowing a folder again under another name.
import { statSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { kindOf, namesIn } from "../base/files.ts";
import { orUndefined } from "../base/or-undefined.ts";
import { realPathOf } from "../base/real-path.ts";
import { ancestorsOf } from "../base/repository.ts";

/** In a larger folder, a renamed one is not looked for. */
const MAX_NEIGHBOURS = 2000;

/**
 * What a rename keeps and a copy does not. The device is left out, since its number may change at
 * a reboot. Without a birth time there is none, since a new folder often gets a deleted one's inode.
 */
export function folderIdOf(path: string): string | undefined {
  const stats = orUndefined(() => statSync(path, { bigint: true, throwIfNoEntry: false }));
  return stats?.isDirectory() && stats.birthtimeNs > 0
    ? `${stats.ino}-${stats.birthtimeNs}`
    : undefined;
}

/** Where a folder is now, if it or one above it got another name and stayed in its parent. */
export function renamedTo(former: string, folderId: string): string | undefined {
  const lost = ancestorsOf(former).findLast((folder) => kindOf(folder) !== "folder") ?? former;
  const names = namesIn(dirname(lost));
  return (names.length > MAX_NEIGHBOURS ? [] : names)
    .map((name) => join(dirname(lost), name, relative(lost, former)))
    .filter((path) => folderIdOf(path) === folderId)
    .map((path) => realPathOf(path))[0];
}

/** Where a folder is now, if it is below `cwd`, with the same names as led to it before. */
export function movedBelow(cwd: string, former: string, folderId: string): string | undefined {
  const path = ancestorsOf(former)
    .map((above) => join(cwd, relative(above, former)))
    .find((each) => folderIdOf(each) === folderId);
  return path && realPathOf(path);
}
