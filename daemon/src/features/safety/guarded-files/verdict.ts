// Whether one change to a guarded file may stay.
import { isUtf8 } from "node:buffer";
import { basename, dirname, join, sep } from "node:path";
import { namesIn, readSmallFile, tryLstat } from "../../../base/files.ts";
import { isWithin, realPathOf } from "../../../base/real-path.ts";
import { ancestorsOf } from "../../../base/repository.ts";
import type { Entry } from "../../../policy/guarded/reader.ts";
import { type Survey, pointerTarget } from "../../../policy/guarded/survey.ts";
import { isWithinAny } from "../../../policy/places.ts";
import { type Baseline, versionOf } from "./baseline.ts";
import { isHarmlessEditorChange } from "./editor-settings.ts";
import { type Repair, repairConfig } from "./git-settings.ts";
import type { Change } from "./history.ts";

export interface Evidence {
  baseline: Baseline;
  survey: Survey;
  /** When the baseline was last known to be right. */
  since: number;
  /** Whether a checkout, merge or pull made the change. */
  isGits: (change: Change) => Promise<boolean>;
}

/** `true` lets it stay, `false` puts all of it back, and a repair puts back a part. */
export type Verdict = boolean | Repair;

/** No command can write this `.git`, so one that points back was made by the user or by Orca. */
function claimsNoOther(dotGit: string, gitDir: string): boolean {
  const stats = tryLstat(dotGit);
  if (!stats?.isFile() || stats.size === 0) return !stats || stats.isFile();
  const named = pointerTarget(dotGit, readSmallFile(dotGit)?.toString() ?? "", "gitdir: ");
  return named !== undefined && realPathOf(named) === gitDir;
}

/** Whether it is what `git submodule` or `git worktree` writes. */
function isUsualPointer(path: string, { bytes }: Entry, { scope, repositories }: Survey): boolean {
  const name = basename(path);
  const named = pointerTarget(path, bytes.toString(), name === ".git" ? "gitdir: " : "");
  if (!named || !isUtf8(bytes)) return false;
  const target = realPathOf(named);
  if (name === "commondir") return dirname(dirname(path)) === join(target, "worktrees");
  if (name === "gitdir")
    return (
      basename(target) === ".git" &&
      (isWithinAny(target, scope.writable) || claimsNoOther(target, dirname(path)))
    );
  const isPartOf = (gitDir: string) =>
    ["modules", "worktrees"].some((part) => target.startsWith(join(gitDir, part) + sep));
  return dirname(path) !== scope.workspace && [...repositories.keys()].some(isPartOf);
}

/** A file that has only now come into view was not the command's if it is older, or is a copy. */
function wasOnlyFound(path: string, after: Entry, { baseline, survey, since }: Evidence): boolean {
  if (isWithinAny(path, baseline.roots) || !isWithin(path, survey.scope.workspace)) return false;
  // Moving a folder into place leaves the times of its files alone, and changes its own.
  const top = survey.repositories.has(after.owner) ? dirname(after.owner) : after.owner;
  const parts = [path, ...ancestorsOf(path).filter((part) => part !== top && isWithin(part, top))];
  if (parts.every((part) => (tryLstat(part)?.ctimeMs ?? since) < since)) return true;
  const placeIn = (owner: string, file: string) =>
    isWithin(file, owner) && file.slice(owner.length);
  const place = placeIn(after.owner, path);
  return [...baseline.entries].some(
    ([other, { id, owner, mode, role }]) =>
      role !== "pointer" &&
      id === after.id &&
      mode === after.mode &&
      place &&
      placeIn(owner, other) === place,
  );
}

export async function judge(change: Change, evidence: Evidence): Promise<Verdict> {
  const { path, before, after } = change;
  const { baseline, survey, isGits } = evidence;
  const isInGitDir = isWithinAny(path, [...survey.repositories.keys()]);
  if (!after) {
    if (!before || before.kind === "other" || namesIn(before.owner).length === 0) return true;
    if (before.role === "pointer" && basename(path) !== "commondir") return true;
    return !isInGitDir && isGits(change);
  }
  if (!before && wasOnlyFound(path, after, evidence)) return true;
  // Through a second name, a file tool could write to it unasked.
  if (after.kind === "file" && after.links > (before?.links ?? 1)) return false;
  if (after.kind === "file" && after.role === "pointer") {
    const isBeingWritten =
      !before && after.bytes.length === 0 && basename(dirname(dirname(path))) === "worktrees";
    return isBeingWritten || isUsualPointer(path, after, survey);
  }
  if (await isHarmlessEditorChange(change)) return true;

  const isConfig = after.kind === "file" && after.role === "config" && before?.kind !== "link";
  const place = { file: path, workspace: survey.scope.workspace };
  const repair =
    isConfig && repairConfig(before?.bytes.toString() ?? "", after.bytes.toString(), place);
  if (repair === undefined) return true;
  // Decoding has lost bytes that the repaired file would need.
  const partly = isUtf8(after.bytes) && repair;
  if (isInGitDir) return partly;
  return baseline.earlier.includes(versionOf(path, after)) || (await isGits(change)) || partly;
}
