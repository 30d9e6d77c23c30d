// The arithmetic of edits: making one in a file that has moved on, and adding several up.
import type { Edit, Version } from "#protocol";
import { undoMessages } from "#protocol/messages/daemon/undo";
import type { Phrase } from "../../../base/phrases.ts";
import { type Blobs, MissingSnapshot } from "./blobs.ts";
import { merge } from "./lines.ts";
import { isFile, isFolder, isSame } from "./versions.ts";

export const reversed = ({ path, before, after }: Edit): Edit => ({
  path,
  before: after,
  after: before,
});

export type Applied = { version: Version | undefined } | { conflict: Phrase };

/** What `current` becomes when the edit is made in it, keeping whatever else has changed since `before`. */
export async function applyEdit(
  { path, before, after }: Edit,
  current: Version | undefined,
  blobs: Blobs,
): Promise<Applied> {
  if (isSame(current, before) || isSame(current, after)) return { version: after };
  if (!current) return { conflict: undoMessages.sinceDeleted({ path }) };
  if (isFolder(current) && [before, after].every((side) => !side || isFolder(side)))
    return { version: current };
  if (!before) return { conflict: undoMessages.sinceRemade({ path }) };
  if (!after || ![before, current, after].every(isFile))
    return { conflict: undoMessages.sinceChanged({ path }) };

  const mode = current.mode === before.mode ? after.mode : current.mode;
  if (current.digest === before.digest) return { version: { mode, digest: after.digest } };
  if (after.digest === before.digest || after.digest === current.digest)
    return { version: { mode, digest: current.digest } };
  if ([before, current, after].some((version) => blobs.isTooLarge(version)))
    return { conflict: undoMessages.sinceChanged({ path }) };
  const merged = merge(
    await blobs.read(before, path),
    await blobs.read(current, path),
    await blobs.read(after, path),
  );
  if ("bytes" in merged) return { version: blobs.add(mode, merged.bytes) };
  const line = merged.conflictLine;
  return {
    conflict: line
      ? undoMessages.sinceChangedAt({ path, line })
      : undoMessages.sinceChanged({ path }),
  };
}

/** `earlier` then `later` as one edit, which leaves out what someone else did between them. */
async function joined(earlier: Edit, later: Edit, blobs: Blobs): Promise<Edit | undefined> {
  try {
    const start = await applyEdit(reversed(earlier), later.before, blobs);
    return "version" in start ? { ...later, before: start.version } : undefined;
  } catch (error) {
    if (error instanceof MissingSnapshot) return undefined;
    throw error;
  }
}

/** By path, the fewest edits with the same effect: one, unless the user's lines overlap them. */
export async function netOf(edits: Edit[], blobs: Blobs): Promise<Map<string, Edit[]>> {
  const byPath = new Map<string, Edit[]>();
  for (const edit of edits) {
    const net = byPath.get(edit.path) ?? [];
    const last = net.at(-1);
    const both = last && (await joined(last, edit, blobs));
    if (both) net.pop();
    const next = both ?? edit;
    if (!isSame(next.before, next.after)) net.push(next);
    byPath.set(edit.path, net);
  }
  return new Map(
    [...byPath].filter(([, net]) => net.length > 0).sort(([a], [b]) => (a < b ? -1 : 1)),
  );
}
