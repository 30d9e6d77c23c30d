// Which of the changes that await review a keep or a revert is about.
import { type Edit, ErrorCode, OrcaError, type ReviewPart } from "#protocol";
import { undoMessages } from "#protocol/messages/daemon/undo";
import type { Blobs } from "./blobs.ts";
import type { Ledger } from "./ledger.ts";
import { netOf } from "./net.ts";
import { revisionOf, splitAtHunk, withoutFolders } from "./patch.ts";
import { foldersAbove } from "./versions.ts";

/** A hunk's id is not enough: it passes to an equal hunk when the first of two has gone. */
function requireSeen(edits: Edit[], revisions: Set<string>): void {
  const unseen = edits
    .flatMap((edit) => withoutFolders(edit) ?? [])
    .find((edit) => !revisions.has(revisionOf(edit)));
  if (unseen)
    throw new OrcaError(undoMessages.changedSinceShown({ path: unseen.path }), ErrorCode.conflict);
}

/** The unreviewed edits that a request names, and for a hunk what is left of them without it. */
export async function partOf(ledger: Ledger, blobs: Blobs, part: ReviewPart) {
  const { path, hunkId, movedFrom, revisions } = part;
  const net = await netOf(ledger.unreviewed, blobs);
  const paths = [...new Set([path, movedFrom])].filter((each) => each !== undefined);
  const editsOf = (names: Iterable<string>) => [...names].flatMap((name) => net.get(name) ?? []);
  const edits = editsOf(path === undefined ? net.keys() : paths);
  if (revisions) requireSeen(edits, new Set(revisions));
  if (hunkId === undefined && edits.length > 0) {
    // A folder that was made or removed for the file goes with it.
    const folders = editsOf(new Set(paths.flatMap((each) => foldersAbove(each)))).filter(
      (edit) => !withoutFolders(edit) && !(edit.before && edit.after),
    );
    return { chosen: edits, folders, rest: [] };
  }
  const ofFile = edits.filter((edit) => edit.path === path);
  for (const edit of ofFile) {
    const split = await splitAtHunk(edit, hunkId ?? "", blobs);
    if (!split) continue;
    const rest = ofFile.map((each) => (each === edit ? { ...edit, before: split.only } : each));
    return { chosen: [{ ...edit, before: split.without }], folders: [], rest };
  }
  const hunk = String(hunkId !== undefined);
  throw new OrcaError(
    path ? undoMessages.nothingToReviewIn({ hunk, path }) : undoMessages.nothingToReview({ hunk }),
    ErrorCode.notFound,
  );
}
