// Deletes a worktree. It has happened once the folder has left its place, which is one rename.
import { existsSync } from "node:fs";
import { rename } from "node:fs/promises";
import { dirname, join } from "node:path";
import { OrcaError } from "#protocol";
import { worktreeMessages } from "#protocol/messages/daemon/worktrees";
import { type Phrase, phraseOf } from "../../base/phrases.ts";
import { gitDirsIn } from "../checkouts.ts";
import type { Git } from "../git.ts";
import { pruneEmpty, removeFolder } from "./disk.ts";
import { type Intent, Operation } from "./operation.ts";

export interface Removal extends Intent {
  kind: "removal";
  gitDir: string;
  /** Deleted too, if it is still at that commit. */
  spent?: { branch: string; head: string };
  /** Made for the commits of a detached HEAD. */
  rescue?: { branch: string; head: string };
}

export const lockedForBranch = (commonDir: string, branch: string): string[] =>
  [`refs/heads/${branch}`, "packed-refs", "config"].map((name) => join(commonDir, name));

export const trashOf = ({ id, intent }: Operation<Intent>): string =>
  join(dirname(intent.path), `.removed-${id}`);

/** A branch that someone has checked out since is left. */
export async function deleteBranch(git: Git, branch: string): Promise<void> {
  const ref = `refs/heads/${branch}`;
  if (await git.run("for-each-ref", "--format=%(worktreepath)", ref)) return;
  // Its settings go first: once it has gone, nothing says whose they were.
  await git.ask(["config", "--local", "--remove-section", `branch.${branch}`]);
  await git.run("update-ref", "--no-deref", "-d", ref);
}

/** What cannot be deleted, such as a container's files, must not hold up the repository. */
export async function emptyTrash(operation: Operation<Intent>): Promise<Phrase | undefined> {
  const trash = trashOf(operation);
  try {
    await removeFolder(trash);
    await pruneEmpty(dirname(trash), dirname(dirname(trash)));
    return undefined;
  } catch (error) {
    return worktreeMessages.filesLeft({ trash, cause: phraseOf(error) });
  }
}

export async function settleRemoval(operation: Operation<Removal>): Promise<Phrase | undefined> {
  const { git, intent } = operation;
  const { commonDir, path, gitDir, spent, rescue } = intent;
  if (existsSync(path) && !existsSync(trashOf(operation))) return undefined;
  if (rescue) await git.run("update-ref", `refs/heads/${rescue.branch}`, rescue.head);
  // Git may have given the name to a later worktree.
  if ((gitDirsIn(commonDir).get(gitDir) ?? path) === path) await removeFolder(gitDir);
  await pruneEmpty(dirname(gitDir), commonDir);
  if (spent && (await git.commitOf(`refs/heads/${spent.branch}`)) === spent.head)
    await deleteBranch(git, spent.branch);
  return emptyTrash(operation);
}

/** It checks nothing. `git` is in another checkout. */
export async function deleteWorktree(
  home: string,
  git: Git,
  removal: Omit<Removal, "kind" | "locked">,
): Promise<void> {
  const { commonDir, path, spent, rescue } = removal;
  const locked = [spent, rescue].flatMap((each) =>
    each ? lockedForBranch(commonDir, each.branch) : [],
  );
  const operation = await Operation.begin<Removal>(home, git, {
    ...removal,
    kind: "removal",
    locked,
  });
  try {
    if (existsSync(path)) await rename(path, trashOf(operation));
  } catch (error) {
    await operation.end();
    throw new OrcaError(worktreeMessages.cannotRemove({ path, cause: phraseOf(error) }));
  }
  const notice = await operation.settle(settleRemoval);
  if (notice) throw new OrcaError(notice);
}
