// What a session, or one of its turns, has changed: for the user, the supervisor and a reviewer.
import { resolve } from "node:path";
import { type Edit, type FileDiff, textOfDiff } from "#protocol";
import type { Children } from "../../../base/children.ts";
import { decodeText } from "../../../base/text.ts";
import { mayHoldSecrets } from "../../../policy/secret-files.ts";
import { mayReadUnasked } from "../../../policy/visibility.ts";
import type { SessionScope } from "../../../turn/turn.ts";
import { Blobs, MissingSnapshot } from "./blobs.ts";
import { GitPatch, type PatchPart } from "./git-patch.ts";
import { ledgerOf } from "./ledger.ts";
import { netOf } from "./net.ts";
import { diffOfEdit, readableText, withoutFolders } from "./patch.ts";
import { uncommittedEdits } from "./uncommitted.ts";
import { isFolder } from "./versions.ts";
import { addTo } from "../../../base/maps.ts";

/** Past this, files are listed without their lines. */
const MAX_DIFF_LENGTH = 6 * 2 ** 20;

export const blobsOf = ({ config, sessionId }: SessionScope) => new Blobs(config.home, sessionId);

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

export async function netEditsOf(
  scope: SessionScope,
  edits: Edit[],
  blobs: Blobs,
): Promise<Edit[]> {
  await learnOldSecrets(scope, [...new Set([...ledgerOf(scope.journal).history, ...edits])], blobs);
  const net = [...(await netOf(edits, blobs)).values()].flat();
  return net.flatMap((edit) => withoutFolders(edit) ?? []);
}

/** For each new file that has the bytes of a deleted one, the name of that one. */
function movesIn(net: Edit[]): Map<Edit, string | undefined> {
  const deleted = new Map<string, string[]>();
  for (const { path, before, after } of net.toReversed())
    if (before?.digest && !after) addTo(deleted, before.digest, path);
  return new Map(
    net
      .filter(({ before }) => !before)
      .map((edit) => [edit, deleted.get(edit.after?.digest ?? "")?.pop()]),
  );
}

/** `scope` is of a root session. Secrets are masked. */
export async function* diffsOf(
  scope: SessionScope,
  edits: Edit[],
  { blobs = blobsOf(scope), countsOnly = false } = {},
): AsyncGenerator<FileDiff> {
  let room = countsOnly ? 0 : MAX_DIFF_LENGTH;
  const net = await netEditsOf(scope, edits, blobs);
  const moves = movesIn(net);
  for (const edit of net) {
    const diff = await diffOfEdit(edit, blobs, scope.secrets, room);
    room -= textOfDiff([diff]).length;
    yield { ...diff, movedFrom: moves.get(edit) };
  }
}

/** The same as one text, whole: for git or, if `readable`, for a person. */
export async function* patchOf(
  scope: SessionScope,
  edits: Edit[],
  { readable }: { readable: boolean },
): AsyncGenerator<PatchPart> {
  const blobs = blobsOf(scope);
  const patch = new GitPatch(scope.workspace, blobs, scope.secrets);
  for (const edit of await netEditsOf(scope, edits, blobs)) {
    if (!readable) yield* patch.partsOf(edit);
    else for await (const text of readableText(edit, blobs, scope.secrets)) yield Buffer.from(text);
  }
}

async function textForModel(scope: SessionScope, edits: Edit[], blobs?: Blobs): Promise<string> {
  const readable = (diff: FileDiff): FileDiff =>
    mayReadUnasked(scope, resolve(scope.workspace, diff.path))
      ? diff
      : { ...diff, header: `${diff.header}Reading this file is restricted\n`, hunks: [] };
  let text = "";
  for await (const diff of diffsOf(scope, edits, { blobs })) text += textOfDiff([readable(diff)]);
  return text;
}

/** For a model: the unified diff of what a root session has done since an event. */
export function diffText(scope: SessionScope, afterSeq: number): Promise<string> {
  const later = ledgerOf(scope.journal).inEffect.filter(({ seq }) => seq > afterSeq);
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
