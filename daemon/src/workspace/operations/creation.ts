// Makes a worktree. It has happened once its operation has ended; until then it is taken back.
import { existsSync, writeFileSync } from "node:fs";
import { rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { worktreeMessages } from "#protocol/messages/daemon/worktrees";
import type { Phrase } from "../../base/phrases.ts";
import { gitDirsIn } from "../checkouts.ts";
import { contentsOf } from "../contents.ts";
import type { Git } from "../git.ts";
import { filesIn } from "../ignored-files.ts";
import { pruneEmpty, removeFolder, statsOf } from "./disk.ts";
import { type Intent, Operation } from "./operation.ts";
import { deleteBranch, emptyTrash, lockedForBranch, trashOf } from "./removal.ts";

const HEARTBEAT_MS = 50;
/** A build goes on writing its output for as long as the task host takes to stop it. */
const LAST_WRITES_NS = 2_500_000_000n;

export interface Creation extends Intent {
  kind: "creation";
  branch: string;
  /** The commit that it checks out. */
  head: string;
  /** Those of the repository's other worktrees. */
  olderGitDirs: string[];
}

/** In the reflog, it proves that this operation made the branch. */
const reasonOf = ({ id }: Operation<Creation>) => `orca: Created for a worktree (${id})`;
const heartbeatOf = ({ folder }: Operation<Creation>) => join(folder, "heartbeat");

export function beginCreation(
  home: string,
  git: Git,
  creation: Omit<Creation, "kind" | "locked" | "olderGitDirs">,
): Promise<Operation<Creation>> {
  const { commonDir, branch } = creation;
  return Operation.begin<Creation>(home, git, {
    ...creation,
    kind: "creation",
    locked: lockedForBranch(commonDir, branch),
    olderGitDirs: [...gitDirsIn(commonDir).keys()],
  });
}

export async function checkOut(
  operation: Operation<Creation>,
  { isNewBranch, upstream }: { isNewBranch: boolean; upstream?: string },
): Promise<void> {
  const { git } = operation;
  const { path, branch, head } = operation.intent;
  const ref = `refs/heads/${branch}`;
  if (isNewBranch)
    await git.run("update-ref", "--create-reflog", "-m", reasonOf(operation), ref, head, "");
  // It fails for a ref that no remote fetches to, and then there is nothing to track.
  if (upstream) await git.ask(["branch", "-q", `--set-upstream-to=${upstream}`, "--", branch]);
  await git.run("worktree", "add", "-q", "--", path, branch);
}

/** A set-up may write anything, so only the time tells its files from those that a user wrote later. */
export async function whileSettingUp(operation: Operation<Creation>, setUp: () => Promise<void>) {
  const file = heartbeatOf(operation);
  writeFileSync(file, ".");
  const beat = () => void writeFile(file, ".", { flag: "r+" }).catch(() => {});
  const timer = setInterval(beat, HEARTBEAT_MS);
  await setUp().finally(() => clearInterval(timer));
}

/** Whether someone has worked in it since its set-up was cut off. */
async function isInUse(operation: Operation<Creation>): Promise<boolean> {
  const { path, head } = operation.intent;
  const lastBeat = await statsOf(heartbeatOf(operation));
  if (!operation.isFound || !lastBeat || !existsSync(join(path, ".git"))) return false;
  const git = operation.git.at(path);
  const now = await git.commitOf("HEAD");
  if (now !== head) return now !== undefined;
  const { changed, ignored, submodules } = await contentsOf(git);
  const isAnyLater = async (names: string[], timeNs: bigint) => {
    for (const name of names)
      for await (const { stats } of filesIn(path, name))
        if (stats && stats.mtimeNs > timeNs) return true;
    return false;
  };
  const edited = changed.concat(submodules.flatMap((each) => each.changed ?? []));
  return (
    (await isAnyLater(edited, lastBeat.mtimeNs)) ||
    isAnyLater(ignored, lastBeat.mtimeNs + LAST_WRITES_NS)
  );
}

export async function settleCreation(operation: Operation<Creation>): Promise<Phrase | undefined> {
  const { git } = operation;
  const { commonDir, path, branch, head, olderGitDirs } = operation.intent;
  if (await isInUse(operation)) return worktreeMessages.setUpCutOff({ path });
  if (existsSync(path) && !existsSync(trashOf(operation))) await rename(path, trashOf(operation));
  // Git may have died before it wrote down whose folder that is.
  for (const [gitDir, checkout = path] of gitDirsIn(commonDir))
    if (checkout === path && !olderGitDirs.includes(gitDir)) await removeFolder(gitDir);
  await pruneEmpty(join(commonDir, "worktrees"), commonDir);
  const log = await git.ask([
    "log",
    "-g",
    "--no-show-signature",
    "--format=%H %gs",
    `refs/heads/${branch}`,
    "--",
  ]);
  const entries = log?.split("\n") ?? [];
  const isUnmoved = entries.every((entry) => entry.startsWith(head));
  if (isUnmoved && entries.at(-1)?.endsWith(reasonOf(operation))) await deleteBranch(git, branch);
  return emptyTrash(operation);
}
