// The folders of an Orca home, as things that take space and can be pruned.
import { lstat, readdir } from "node:fs/promises";
import { join } from "node:path";
import type { PrunableKind } from "#protocol";
import { unlessMissing } from "../../../base/files.ts";
import type { Phrase } from "../../../base/phrases.ts";

/** A file or folder that is removed whole. */
export interface Item {
  path: string;
  /** Its path's parts below its space's folder. */
  names: string[];
  bytes: number;
  /** When it, or anything in it, was last written. */
  usedAt: number;
}

export interface Space {
  kind: PrunableKind | "conversations" | "worktrees";
  description: Phrase;
  folder: string;
  /** How far below the folder its items lie. */
  depth: 1 | 2;
  /** It links to files of the user's, which take no room of its own. */
  holdsLinks?: boolean;
  /** A cap leaves what is newer than this, however large. */
  sparedByCapsMs?: number;
  isNeeded(item: Item): boolean;
}

/** One call at a time, since the store's commits share these threads. Links are not followed. */
async function measure(path: string, skipsLinks = false): Promise<Pick<Item, "bytes" | "usedAt">> {
  const stats = await unlessMissing(lstat(path));
  if (skipsLinks && stats?.isFile() && stats.nlink > 1) return { bytes: 0, usedAt: 0 };
  if (!stats?.isDirectory()) return { bytes: stats?.size ?? 0, usedAt: stats?.mtimeMs ?? 0 };
  const total = { bytes: 0, usedAt: 0 };
  for (const name of (await unlessMissing(readdir(path))) ?? []) {
    const { bytes, usedAt } = await measure(join(path, name), skipsLinks);
    total.bytes += bytes;
    total.usedAt = Math.max(total.usedAt, usedAt);
  }
  return total;
}

export async function itemsOf({ folder, depth, holdsLinks }: Space): Promise<Item[]> {
  const items: Item[] = [];
  const visit = async (names: string[]) => {
    const path = join(folder, ...names);
    if (names.length === depth)
      return void items.push({ path, names, ...(await measure(path, holdsLinks)) });
    for (const name of (await unlessMissing(readdir(path))) ?? []) await visit([...names, name]);
  };
  await visit([]);
  return items;
}

export const bytesOf = (items: Item[]): number => items.reduce((sum, { bytes }) => sum + bytes, 0);
