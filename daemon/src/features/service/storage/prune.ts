import { rm } from "node:fs/promises";
import type { Params, Result } from "#protocol";
import { type Item, type Space, bytesOf, itemsOf } from "./spaces.ts";

/** Removes what is too old, then the oldest of the rest until the spaces together fit. */
export async function prune(
  spaces: Space[],
  { olderThanMs = Infinity, maxBytes = Infinity, dryRun }: Params<"storage/prune">,
): Promise<Result<"storage/prune">> {
  const items: (Item & { space: Space })[] = [];
  for (const space of spaces)
    for (const item of await itemsOf(space)) items.push({ ...item, space });
  const removed: typeof items = [];
  const oldest = Date.now() - olderThanMs;
  let excess = bytesOf(items) - maxBytes;
  for (const item of items.sort((a, b) => a.usedAt - b.usedAt)) {
    if (item.usedAt >= oldest && excess <= 0) break;
    if (item.space.isNeeded(item)) continue;
    if (!dryRun) await rm(item.path, { recursive: true, force: true });
    removed.push(item);
    excess -= item.bytes;
  }
  const pruned = spaces.flatMap((space) => {
    const own = removed.filter((item) => item.space === space);
    return own.length > 0 ? { kind: space.kind, items: own.length, bytes: bytesOf(own) } : [];
  });
  return { pruned };
}
