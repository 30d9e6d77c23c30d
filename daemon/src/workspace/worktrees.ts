// Git worktrees in the Orca home, outside the user's working tree: for users and for subagents.
import { createHash } from "node:crypto";
import { constants, existsSync } from "node:fs";
import { cp } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { type Environment, OrcaError } from "#protocol";
import { worktreeMessages } from "#protocol/messages/daemon/worktrees";
import { oneAtATime } from "../base/async.ts";
import { readTextFile } from "../base/files.ts";
import { isWithin, realPathOf } from "../base/real-path.ts";
import { type Repository, mainCheckoutOf } from "../base/repository.ts";
import { checkoutsOf, gitDirsIn, requireRepository } from "./checkouts.ts";
import { contentsOf } from "./contents.ts";
import { Git, entriesOf } from "./git.ts";
import { recordGiven } from "./ignored-files.ts";
import { beginCreation, checkOut, settleCreation, whileSettingUp } from "./operations/creation.ts";
import { type OperationContext, exclusively } from "./operations/recovery.ts";

const MAX_BRANCH_BYTES = 200;
const MAX_FOLDER_NAME_LENGTH = 60;

export interface WorktreeContext extends OperationContext {
  /** Any checkout of the repository. */
  workspace: string;
  env: Environment;
}

export const shortDigest = (text: string): string =>
  createHash("sha256").update(text).digest("hex").slice(0, 8);

export const worktreesFolderOf = (home: string): string => realPathOf(join(home, "worktrees"));

export const mainPathOf = (repository: Repository): string =>
  mainCheckoutOf(repository) ?? repository.root;

async function checkBranchName(git: Git, branch: string): Promise<void> {
  if (Buffer.byteLength(branch) > MAX_BRANCH_BYTES)
    throw new OrcaError(worktreeMessages.branchTooLong({ limit: MAX_BRANCH_BYTES }));
  const isValid =
    !/^(-|HEAD$|@$)|\0/.test(branch) &&
    (await git.ask(["check-ref-format", `refs/heads/${branch}`])) !== undefined;
  if (!isValid)
    throw new OrcaError(worktreeMessages.badBranchName({ branch: JSON.stringify(branch) }));
}

function freePathFor(home: string, repository: Repository, branch: string): string {
  const plain = (name: string) =>
    name
      .replaceAll(/[^\p{L}\p{N}._-]+/gu, "-")
      .slice(0, MAX_FOLDER_NAME_LENGTH)
      .toWellFormed()
      .replace(/^-+/, "") || "branch";
  const folder = `${plain(basename(mainPathOf(repository)))}-${shortDigest(repository.commonDir)}`;
  const wanted = join(worktreesFolderOf(home), folder, plain(branch));
  // Git still lists a worktree whose folder was deleted.
  const listed = new Set(gitDirsIn(repository.commonDir).values());
  let path = wanted;
  for (let number = 2; existsSync(path) || listed.has(path); number++) path = `${wanted}-${number}`;
  return path;
}

/** Copies the ignored files that `.worktreeinclude` names, such as `.env`. */
async function copyIncluded(git: Git, to: string, mayCopy: (path: string) => boolean) {
  const patterns = (readTextFile(join(git.cwd, ".worktreeinclude")) ?? "")
    .split("\n")
    .map((line) => line.trimEnd())
    .filter((line) => line && !line.startsWith("#"));
  if (patterns.length === 0) return;
  const excludes = patterns.map((pattern) => `--exclude=${pattern}`);
  const named = await git.run("ls-files", "-z", "--others", "--ignored", ...excludes);
  const ignored = named && (await git.ask(["check-ignore", "-z", "--stdin"], named));
  for (const name of entriesOf(ignored ?? "")) {
    const [source, target] = [join(git.cwd, name), join(to, name)];
    // The branch may hold a link where this checkout has a folder.
    if (!mayCopy(source) || !isWithin(realPathOf(dirname(target)), to)) continue;
    await cp(source, target, {
      recursive: true,
      force: false,
      verbatimSymlinks: true,
      mode: constants.COPYFILE_FICLONE,
    });
  }
}

/** As for `git switch`, a name that exactly one remote has means that branch. */
async function remoteBranchOf(git: Git, branch: string): Promise<string | undefined> {
  const refs = await git.run("for-each-ref", "--format=%(refname)", `refs/remotes/*/${branch}`);
  return refs && !refs.includes("\n") ? refs : undefined;
}

async function startOf(git: Git, { branch, from }: NewWorktree) {
  const existing = await git.commitOf(`refs/heads/${branch}`);
  if (existing && from !== undefined)
    throw new OrcaError(worktreeMessages.branchExists({ branch, from }));
  if (existing) return { head: existing, isNewBranch: false };
  const upstream = from === undefined ? await remoteBranchOf(git, branch) : undefined;
  const head = await git.commitOf(upstream ?? from ?? "HEAD");
  if (head) return { head, isNewBranch: true, upstream };
  throw new OrcaError(
    from === undefined
      ? worktreeMessages.noCommit()
      : worktreeMessages.notACommit({ revision: JSON.stringify(from) }),
  );
}

interface NewWorktree {
  branch: string;
  /** Where the branch starts, if it is new. */
  from?: string;
  /** Return the branch's worktree if it has one, as after a crash, instead of refusing. */
  mayExist?: boolean;
  mayCopy?: (path: string) => boolean;
  /** The last step. If it throws, the worktree is taken back. */
  prepare?: (path: string, isNewBranch: boolean) => Promise<void>;
}

/** Checks out a branch, which is made unless it exists. A failure leaves nothing behind. */
export async function addWorktree(
  context: WorktreeContext,
  wanted: NewWorktree,
): Promise<{ path: string; branch: string }> {
  const { children, home, workspace, env } = context;
  const { branch, mayExist, mayCopy = () => true, prepare } = wanted;
  const repository = requireRepository(workspace);
  const { commonDir } = repository;
  const git = new Git(children, env, repository.root);
  await checkBranchName(git, branch);
  const begun = await exclusively(context, commonDir, async () => {
    const present = (await checkoutsOf(git)).find((each) => each.branch === branch);
    if (present && mayExist) return present.path;
    if (present)
      throw new OrcaError(worktreeMessages.branchCheckedOut({ branch, path: present.path }));
    const { head, ...start } = await startOf(git, wanted);
    const path = freePathFor(home, repository, branch);
    const operation = await beginCreation(home, git, { commonDir, path, branch, head });
    try {
      await checkOut(operation, start);
      return { path, operation, ...start };
    } catch (error) {
      await operation.settle(settleCreation);
      throw error;
    }
  });
  if (typeof begun === "string") return { path: begun, branch };
  const { path, operation, isNewBranch } = begun;

  // A set-up may take minutes, so the repository is free meanwhile.
  try {
    await copyIncluded(git, path, mayCopy);
    if (prepare) await whileSettingUp(operation, () => prepare(path, isNewBranch));
    await recordGiven(path, (await contentsOf(git.at(path))).ignored);
  } catch (error) {
    await oneAtATime(commonDir, () => operation.settle(settleCreation));
    throw error;
  }
  await operation.end();
  return { path, branch };
}
