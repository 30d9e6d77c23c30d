// Turns what a scan found into edits whose versions are in the session's own store.
import { join, posix } from "node:path";
import type { Edit, Version } from "#protocol";
import type { Blobs } from "./blobs.ts";
import type { Entry } from "./mirror-files.ts";
import type { Difference } from "./mirror.ts";
import type { Finding } from "./tracker.ts";
import { isFile, isFolder, lstatIfAny } from "./versions.ts";

/** A file system's clock trails the system's by up to a tick. */
const CLOCK_SLACK_MS = 50;
/** For files that are too large for the mirror, and were made or overwritten by one command. */
const MAX_LARGE_BYTES = 256 * 2 ** 20;

const stemOf = (path: string) => posix.basename(path).replace(/(?<=.)\..*/s, "");

export async function editsOf({ window, differences, mirror }: Finding, blobs: Blobs) {
  const edits: Edit[] = [];
  const uncovered: string[] = [];
  const knownInodes = new Set(
    differences.flatMap(({ before }) => (before?.digest ? before.ino : [])),
  );
  const lostStems = new Set(
    differences.flatMap(({ path, before, after }) =>
      before?.isSkipped && !after ? stemOf(path) : [],
    ),
  );
  let largeBytes = 0;

  const isOlderThanTurn = ({ bornAt }: Difference) =>
    bornAt > 0 && bornAt < window.turnStartedAt - CLOCK_SLACK_MS;

  /** Removing a file that was moved here from an uncovered place would remove its only copy. */
  const wasMovedIn = (difference: Difference, { ino }: Entry) =>
    !knownInodes.has(ino) && isOlderThanTurn(difference);

  /** A namesake of what went without a snapshot is likely all that is left of it, as after `gzip`. */
  const mayBeOnlyCopy = (difference: Difference) => {
    const { path, before, after } = difference;
    if (before || !after || isFolder(after)) return false;
    return wasMovedIn(difference, after) || lostStems.has(stemOf(path));
  };

  /** Its old content would go to the other names of the file that has taken its place, too. */
  const wasLinkedOver = ({ path, before, after }: Difference) =>
    isFile(before) &&
    isFile(after) &&
    before?.ino !== after?.ino &&
    (lstatIfAny(join(window.area.root, path))?.nlink ?? 0) > 1;

  function versionOf(path: string, entry: Entry | undefined): Version | undefined {
    if (entry?.isSkipped) {
      largeBytes += entry.size;
      if (isFolder(entry) || largeBytes > MAX_LARGE_BYTES) throw new Error("it is not covered");
      return blobs.capture(join(window.area.root, path));
    }
    if (!entry?.digest) return entry && { mode: entry.mode };
    const bytes = mirror.read(entry);
    if (!bytes) throw new Error("its snapshot is damaged");
    return blobs.add(entry.mode, bytes);
  }

  function editOf(difference: Difference): Edit | undefined {
    const { path, before, after } = difference;
    // A folder that was closed to its owner cannot be listed, and opens again with its old mode.
    if (before && after && isFolder(before) && isFolder(after) && before.mode !== after.mode)
      return { path, before: { mode: before.mode }, after: { mode: after.mode } };
    try {
      if (before?.isSkipped || mayBeOnlyCopy(difference) || wasLinkedOver(difference))
        return undefined;
      return { path, before: versionOf(path, before), after: versionOf(path, after) };
    } catch {
      return undefined;
    }
  }

  for (const difference of differences) {
    const { path, before, after } = difference;
    // Most builds and test runs make such a folder, and nothing is lost by that.
    if (!before && after?.isSkipped && isFolder(after) && !isOlderThanTurn(difference)) continue;
    const edit = editOf(difference);
    if (edit) await blobs.save([edit.before, edit.after]);
    if (edit) edits.push(edit);
    else uncovered.push(isFolder(before ?? after) ? `${path}/` : path);
  }
  return { edits, uncovered };
}
