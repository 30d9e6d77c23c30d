// What a session, or one of its turns, has changed: for the user, the supervisor and a reviewer.
import { resolve } from "node:path";
import { type Edit, type FileDiff, textOfDiff } from "#protocol";
import type { Children } from "../../base/children.ts";
import { decodeText } from "../../base/text.ts";
import { mayHoldSecrets } from "../../policy/secret-files.ts";
import { mayReadUnasked } from "../../policy/visibility.ts";
import type { SessionScope } from "../../turn/turn.ts";
import { Blobs, MissingSnapshot } from "./blobs.ts";
import { ledgerOf } from "./ledger.ts";
import { netOf } from "./net.ts";
import { diffOfEdit, withoutFolders } from "./patch.ts";
import { uncommittedEdits } from "./uncommitted.ts";
import { isFolder } from "./versions.ts";

/** Past this, files are listed without their lines. */
const MAX_DIFF_LENGTH = 6 * 2 ** 20;

const blobsOf = ({ config, sessionId }: SessionScope) => new Blobs(config.home, sessionId);

/** A snapshot may hold a secret that is in no file any more, and that was copied elsewhere. */
async function learnOldSecrets({ secrets }: SessionScope, history: Edit[], blobs: Blobs) {
  for (const { path, before, after } of history.filter((edit) => mayHoldSecrets(edit.path))) {
    for (const version of [before, after]) {
      try {
        secrets.learnFromText(path, decodeText(await blobs.read(version, path)));
      } catch (error) {
        if (!(error instanceof MissingSnapshot)) throw error;
      }
    }
  }
}

/** `scope` is of a root session. Secrets are masked. */
export async function diffsOf(
  scope: SessionScope,
  edits: Edit[],
  blobs = blobsOf(scope),
): Promise<FileDiff[]> {
  await learnOldSecrets(scope, [...new Set([...ledgerOf(scope.journal).history, ...edits])], blobs);
  const diffs: FileDiff[] = [];
  let length = 0;
  for (const edit of [...(await netOf(edits, blobs)).values()].flat()) {
    const shown = withoutFolders(edit);
    if (!shown) continue;
    const diff = await diffOfEdit(shown, blobs, scope.secrets);
    const size = textOfDiff([diff]).length;
    const fits = length + size <= MAX_DIFF_LENGTH;
    if (fits) length += size;
    diffs.push(fits ? diff : { ...diff, header: `${diff.header}Too much to show\n`, hunks: [] });
  }
  return diffs;
}

async function textForModel(scope: SessionScope, edits: Edit[], blobs?: Blobs): Promise<string> {
  const readable = (diff: FileDiff): FileDiff =>
    mayReadUnasked(scope, resolve(scope.workspace, diff.path))
      ? diff
      : { ...diff, header: `${diff.header}Reading this file is restricted\n`, hunks: [] };
  return textOfDiff((await diffsOf(scope, edits, blobs)).map(readable));
}

/** For a model: the unified diff of what a root session has done since an event. */
export function diffText(scope: SessionScope, afterSeq: number): Promise<string> {
  const later = ledgerOf(scope.journal).standing.filter(({ seq }) => seq > afterSeq);
  return textForModel(
    scope,
    later.flatMap(({ payload }) => payload.edits),
  );
}

/** For a reviewer: what the session has changed or, if that is nothing, what is uncommitted. */
export async function diffToReview(scope: SessionScope, children: Children): Promise<string> {
  const own = await textForModel(scope, ledgerOf(scope.journal).history);
  if (own) return own;
  const blobs = blobsOf(scope);
  return textForModel(scope, await uncommittedEdits(scope, children, blobs), blobs);
}

/** The files that a root session's calls have left changed. */
export async function changedFiles(scope: SessionScope): Promise<string[]> {
  const net = await netOf(ledgerOf(scope.journal).history, blobsOf(scope));
  return [...net.values()].flatMap(([edit]) =>
    edit && !isFolder(edit.after ?? edit.before) ? [edit.path] : [],
  );
}
