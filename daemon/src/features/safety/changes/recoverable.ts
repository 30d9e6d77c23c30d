// Whether a delete or a reset may run unasked: undo can bring back all that it removes, and none of
// that is the user's own uncommitted work.
import { createHash } from "node:crypto";
import { dirname, join, resolve } from "node:path";
import type { Edit } from "#protocol";
import type { Children } from "../../../base/children.ts";
import { addTo } from "../../../base/maps.ts";
import { isWithin } from "../../../base/real-path.ts";
import { repositoryOf } from "../../../base/repository.ts";
import type { Removal } from "../../../policy/findings.ts";
import { isBuildOutput } from "../../../policy/shell/deletes.ts";
import type { SessionScope } from "../../../turn/turn.ts";
import type { Blobs } from "./blobs.ts";
import type { Ledger } from "./ledger.ts";
import type { Mirror } from "./mirror/mirror.ts";
import { type StatusEntry, statusOf } from "./uncommitted.ts";
import { isFolder, isSame, lstatIfAny, nameIn } from "./versions.ts";

interface Evidence {
  scope: SessionScope;
  children: Children;
  mirror: Mirror;
  ledger: Ledger;
  blobs: Blobs;
}

/** The files under a path that a mirror holds, and any `.git` there. */
function filesUnder(path: string, mirror: Mirror): string[] {
  const entry = mirror.tree.get(path);
  if (!isFolder(entry) || path.endsWith("/.git")) return entry ? [path] : [];
  return [...mirror.tree.entriesIn(path).keys()].flatMap((name) =>
    filesUnder(join(path, name), mirror),
  );
}

/** What git does not have of all that would go. */
async function atStake(path: string, { takes }: Removal, { scope, children, mirror }: Evidence) {
  const folder = isFolder(lstatIfAny(path)) ? path : dirname(path);
  const repository = repositoryOf(folder);
  if (!repository)
    return filesUnder(path, mirror).map((file): StatusEntry => ({ path: file, kind: "?" }));
  // A reset or a checkout reaches the whole checkout, wherever it is run.
  const pathspec = `:(top,literal)${takes === "changes" ? "" : nameIn(repository.root, path)}`;
  const kinds = { changes: "1u", untracked: "?", unversioned: "?!", all: "1u?!" }[takes];
  const entries = await statusOf(repository, scope.env, children, [
    "--ignored=matching",
    "--",
    pathspec,
  ]);
  return entries
    .filter(({ kind }) => kinds.includes(kind))
    .flatMap((entry): StatusEntry[] => {
      const absolute = resolve(repository.root, entry.path);
      if (entry.kind !== "!") return [{ ...entry, path: absolute }];
      // An ignored folder above the path is listed in its place.
      return filesUnder(isWithin(path, absolute) ? path : absolute, mirror).map((file) => ({
        ...entry,
        path: file,
      }));
    });
}

/** Whether the session's calls alone lead from nothing, or from the last commit, to what is there. */
async function isOwn(
  { path, headId, indexId }: StatusEntry,
  edits: Edit[],
  blobs: Blobs,
): Promise<boolean> {
  let version = await blobs.capture(path);
  const versions = [version];
  for (const { before, after } of edits.toReversed()) {
    if (!isSame(after, version)) break;
    versions.push((version = before));
  }
  if (versions.length === 1) return false;
  const ids = new Set<string>();
  for (const each of headId ? versions : []) {
    const bytes = await blobs.read(each, path);
    const hash = createHash(headId?.length === 64 ? "sha256" : "sha1");
    ids.add(
      each
        ? hash.update(`blob ${bytes.length}\0`).update(bytes).digest("hex")
        : "0".repeat(headId?.length ?? 0),
    );
  }
  if (!headId) return version === undefined;
  return ids.has(headId) && (ids.has(indexId ?? "") || /^0+$/.test(indexId ?? ""));
}

export async function isRecoverable(removal: Removal, evidence: Evidence): Promise<boolean> {
  const { mirror, ledger, blobs } = evidence;
  const { root } = mirror.area;
  const editsOf = new Map<string, Edit[]>();
  for (const edit of ledger.everyEdit) addTo(editsOf, resolve(root, edit.path), edit);
  // A file that was there before, and that a call moved, does not become the session's by its new name.
  const moved = new Set(
    [...editsOf.values()].flatMap(([first]) => (!first?.after && first?.before?.digest) || []),
  );
  for (const path of removal.paths) {
    const reach = removal.takes === "changes" ? root : path;
    if (
      !isWithin(path, root) ||
      [...mirror.unsaved].some((each) => isWithin(each, reach) || isWithin(reach, each))
    )
      return false;
    const takesGit = () =>
      path.includes("/.git/") || filesUnder(path, mirror).some((file) => file.endsWith("/.git"));
    if (removal.takes === "all" && (path === root || takesGit())) return false;
    for (const entry of await atStake(path, removal, evidence)) {
      if (entry.kind !== "1" && isBuildOutput(nameIn(root, entry.path))) continue;
      const edits = editsOf.get(entry.path) ?? [];
      const wasMoved = !edits[0]?.before && moved.has(edits[0]?.after?.digest ?? "");
      if (wasMoved || !(await isOwn(entry, edits, blobs))) return false;
    }
  }
  return true;
}
