// A mirror of store format 1 had a pack and an index of JSON lines. A command that was running
// during the upgrade is measured from it.
import { readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { isFolder } from "../versions.ts";
import type { Stamp } from "./listing.ts";
import { LEFT_OUT, LISTED, type Tree, UNSAVED, parentOf } from "./tree.ts";

type Update = [name: string, entry?: Omit<Stamp, "nlink"> & { offset?: number; isSkipped?: true }];

/** Throws if there is none, or it is torn. */
export function migrateV1(folder: string, root: string, tree: Tree<unknown>): void {
  const index = join(folder, "index");
  const lines = readFileSync(index, "utf8").trimEnd().split("\n");
  for (const [name, old] of new Map(
    lines.flatMap((line) => JSON.parse(line) as Update[]) as [string, Update[1]][],
  )) {
    if (!old) continue;
    const path = join(root, name);
    const { mode, ino, ctimeMs, mtimeMs, size, offset, isSkipped } = old;
    const entry = isFolder(old)
      ? {
          mode,
          ino,
          ctimeMs: 0,
          mtimeMs: 0,
          size: 0,
          nlink: 0,
          source: isSkipped ? LEFT_OUT : LISTED,
        }
      : { mode, ino, ctimeMs, mtimeMs, size, nlink: 1, source: isSkipped ? UNSAVED : `p${offset}` };
    tree.put(parentOf(path), basename(path), entry);
    if (entry.source === LISTED && !tree.has(path)) tree.replace(path, new Map());
  }
  rmSync(index);
}
