// Git worktrees in the Orca home, outside the user's working tree: for users and for subagents.
import { createHash } from "node:crypto";
import { constants, existsSync } from "node:fs";
import { cp } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { type Environment, OrcaError } from "#protocol";
import { oneAtATime } from "../base/async.ts";
import type { Children } from "../base/children.ts";
import { readTextFile } from "../base/files.ts";
import { isWithin, realPathOf } from "../base/real-path.ts";
import { type Repository, mainCheckoutOf, repositoryOf } from "../base/repository.ts";
import { Git } from "./git.ts";

const MAX_BRANCH_BYTES = 200;
const MAX_FOLDER_NAME_LENGTH = 60;

export interface WorktreeContext {
  children: Children;
  home: string;
  /** Any checkout of the repository. */
  workspace: string;
  env: Environment;
}

export interface Checkout {
  path: string;
  head: string;
  /** Absent when its HEAD is detached. */
  branch?: string;
}

export const shortDigest = (text: string): string =>
  createHash("sha256").update(text).digest("hex").slice(0, 8);

export const worktreesFolderOf = (home: string): string => realPathOf(join(home, "worktrees"));

export const mainPathOf = (repository: Repository): string =>
  mainCheckoutOf(repository) ?? repository.root;

export function requireRepository(folder: string): Repository {
  const repository = repositoryOf(folder);
  if (!repository) throw new OrcaError(`${folder} is not in a git repository.`);
  return repository;
}

/** A repository's checkouts, the main one first. */
export async function checkoutsOf(git: Git): Promise<Checkout[]> {
  const entries = (await git.run("worktree", "list", "--porcelain")).split(/\n\n(?=worktree )/);
  return entries.flatMap((entry) => {
    const [, path, head] = /^worktree ([^]+?)\nHEAD (\w+)/.exec(entry) ?? [];
    const branch = /^branch refs\/heads\/(.+)$/m.exec(entry)?.[1];
    if (!path || !head) return [];
    // For a submodule, git names its git folder as the main checkout.
    const own = repositoryOf(git.cwd);
    return [{ path: own?.gitDir === realPathOf(path) ? own.root : realPathOf(path), head, branch }];
  });
}

async function checkBranchName(git: Git, branch: string): Promise<void> {
  if (Buffer.byteLength(branch) > MAX_BRANCH_BYTES)
    throw new OrcaError(`A branch name may be at most ${MAX_BRANCH_BYTES} bytes long.`);
  const isValid =
    !/^(-|HEAD$|@$)|\0/.test(branch) &&
    (await git.ask(["check-ref-format", `refs/heads/${branch}`])) !== undefined;
  if (!isValid) throw new OrcaError(`${JSON.stringify(branch)} is not a valid branch name.`);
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
  let path = wanted;
  for (let number = 2; existsSync(path); number++) path = `${wanted}-${number}`;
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
  for (const name of ignored?.split("\0").filter(Boolean) ?? []) {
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

interface NewWorktree {
  branch: string;
  /** Where the branch starts, if it is new. */
  from?: string;
  /** Return the branch's worktree if it has one, as after a crash, instead of refusing. */
  mayExist?: boolean;
  mayCopy?: (path: string) => boolean;
}

/** Checks out a branch, which is made unless it exists. */
export async function addWorktree(
  { children, home, workspace, env }: WorktreeContext,
  { branch, from, mayExist, mayCopy = () => true }: NewWorktree,
): Promise<{ path: string; branch: string; isNewBranch?: boolean }> {
  const repository = requireRepository(workspace);
  const git = new Git(children, env, repository.root);
  await checkBranchName(git, branch);
  const added = await oneAtATime(repository.commonDir, async () => {
    const present = (await checkoutsOf(git)).find((each) => each.branch === branch);
    if (present && mayExist) return { path: present.path, branch };
    if (present)
      throw new OrcaError(`The branch ${branch} is checked out already, at ${present.path}.`);
    const path = freePathFor(home, repository, branch);
    if (await git.commitOf(`refs/heads/${branch}`)) {
      if (from !== undefined)
        throw new OrcaError(`The branch ${branch} exists, so it cannot start from ${from}.`);
      await git.run("worktree", "add", "-q", "--", path, branch);
      return { path, branch };
    }
    const remote = from === undefined ? await remoteBranchOf(git, branch) : undefined;
    const start = remote ?? (await git.commitOf(from ?? "HEAD"));
    if (!start)
      throw new OrcaError(
        from === undefined
          ? "The repository has no commit yet."
          : `${JSON.stringify(from)} names no commit.`,
      );
    await git.run("worktree", "add", "-q", "-b", branch, "--", path, start);
    return { path, branch, isNewBranch: true };
  });
  await copyIncluded(git, added.path, mayCopy);
  return added;
}
