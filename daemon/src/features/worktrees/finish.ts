// Merging and removing. Neither may lose a commit or an uncommitted change.
import { ErrorCode, OrcaError, type Params, type Result, type Worktree } from "#protocol";
import type { Git } from "../../workspace/git.ts";
import { checkoutsOf } from "../../workspace/worktrees.ts";
import type { WorktreeRecord } from "./registry.ts";

const MAX_NAMED_FILES = 5;

const refusal = (message: string) => new OrcaError(message, ErrorCode.conflict);
const linesOf = (text: string) => text.split("\n").filter(Boolean);
const someOf = (names: string[]) =>
  names.slice(0, MAX_NAMED_FILES).join(", ") + (names.length > MAX_NAMED_FILES ? ", …" : "");
const filesOf = (changes: string[]) => someOf(changes.map((line) => line.slice(3)));

/** It does not look inside submodules, whose config an agent can write. Git never removes those. */
export async function uncommittedIn(git: Git, { path, missing }: Worktree): Promise<string[]> {
  const status = ["status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=dirty"];
  return missing ? [] : linesOf(await git.at(path).run(...status));
}

async function headOf(git: Git, { path, repository }: Worktree): Promise<string> {
  const checkout = (await checkoutsOf(git.at(repository))).find((each) => each.path === path);
  if (!checkout) throw new OrcaError(`${path} is no longer a worktree.`, ErrorCode.notFound);
  return checkout.head;
}

/** The commits that no other branch or tag has. Having pushed its own branch does not count. */
async function ownCommitsIn(git: Git, worktree: Worktree): Promise<number> {
  const { branch, repository } = worktree;
  const except = (pattern: string) => (branch ? [`--exclude=${pattern}`] : []);
  const elsewhere = [...except(`${branch}`), "--branches", ...except(`*/${branch}`), "--remotes"];
  const head = await headOf(git, worktree);
  return Number(
    await git
      .at(repository)
      .run("rev-list", "--count", "--ignore-missing", head, "--not", ...elsewhere, "--tags", "--"),
  );
}

/** After a squash or a rebase, merging it would change nothing. Git can tell from version 2.38. */
async function isAbsorbed(git: Git, worktree: Worktree): Promise<boolean> {
  const main = git.at(worktree.repository);
  const base = worktree.base ?? (await checkoutsOf(main))[0]?.branch;
  if (!base || base === worktree.branch) return false;
  const head = await headOf(git, worktree);
  for (const ref of [`refs/heads/${base}`, `${base}@{upstream}`]) {
    const target = await main.commitOf(ref);
    const merged = target && (await main.ask(["merge-tree", "--write-tree", target, head]));
    if (merged && merged === (await main.run("rev-parse", `${target}^{tree}`))) return true;
  }
  return false;
}

export async function unmergedIn(git: Git, worktree: Worktree): Promise<number> {
  const commits = await ownCommitsIn(git, worktree);
  return commits > 0 && (await isAbsorbed(git, worktree)) ? 0 : commits;
}

async function commitAll(git: Git, message: string): Promise<void> {
  if (await git.run("ls-files", "--unmerged"))
    throw refusal(`${git.cwd} has unresolved conflicts. Resolve them first.`);
  await git.run("add", "--all");
  await git.run("commit", "-q", `--message=${message}`);
}

/** A merge that fails is taken back, which is safe only in a checkout that had no changes. */
async function mergeInto(git: Git, branch: string, into: string): Promise<void> {
  const merge = (...how: string[]) =>
    git.run(
      "merge",
      "-q",
      "--no-overwrite-ignore",
      "--no-autostash",
      ...how,
      `refs/heads/${branch}`,
    );
  if (await git.commitOf("MERGE_HEAD")) throw refusal(`Another merge is under way in ${git.cwd}.`);
  const isAhead = await git.ask(["merge-base", "--is-ancestor", "HEAD", `refs/heads/${branch}`]);
  if (isAhead !== undefined) {
    await merge("--ff-only");
    return;
  }
  const changes = linesOf(
    await git.run("status", "--porcelain", "--untracked-files=no", "--ignore-submodules=dirty"),
  );
  if (changes.length > 0)
    throw refusal(
      `${into} has uncommitted changes (${filesOf(changes)}). Commit or stash them first.`,
    );
  try {
    await merge("--no-ff", `--message=Merge branch '${branch}'`);
  } catch (error) {
    const conflicts = linesOf(await git.run("diff", "--name-only", "--diff-filter=U"));
    if (await git.commitOf("MERGE_HEAD")) await git.run("merge", "--abort");
    if (conflicts.length === 0) throw error;
    throw refusal(
      `${branch} conflicts with ${into} in ${someOf(conflicts)}, so nothing was merged. Merge ${into} into it first.`,
    );
  }
}

export async function mergeWorktree(
  git: Git,
  worktree: Worktree,
  asked: Pick<Params<"worktree/merge">, "into" | "commit">,
): Promise<Result<"worktree/merge">> {
  const { name, branch, path, repository } = worktree;
  if (!branch) throw refusal(`The worktree ${name} is on no branch.`);
  const checkouts = await checkoutsOf(git.at(repository));
  const into = asked.into ?? worktree.base ?? checkouts[0]?.branch;
  if (!into || into === branch) throw new OrcaError("Name the branch to merge into with --into.");
  const target = checkouts.find((each) => each.branch === into);
  if (!target)
    throw refusal(
      `${into} is not checked out anywhere. Check it out, or name another branch with --into.`,
    );

  const changes = await uncommittedIn(git, worktree);
  if (changes.length > 0) {
    if (asked.commit === undefined)
      throw refusal(
        `The worktree ${name} has uncommitted changes (${filesOf(changes)}). Commit them, or add --commit MESSAGE.`,
      );
    await commitAll(git.at(path), asked.commit);
  }
  const there = git.at(target.path);
  const commits = Number(
    await there.run("rev-list", "--count", `HEAD..refs/heads/${branch}`, "--"),
  );
  if (commits > 0) await mergeInto(there, branch, into);
  return { into, commits };
}

export async function removeWorktree(
  git: Git,
  worktree: Worktree,
  record: WorktreeRecord | undefined,
  force = false,
): Promise<Result<"worktree/remove">> {
  const { id, name, path, branch, repository } = worktree;
  const main = git.at(repository);
  const advice = "Merge it, or add --force to keep it on its branch.";
  const changes = await uncommittedIn(git, worktree);
  if (changes.length > 0) {
    if (!force)
      throw refusal(`The worktree ${name} has uncommitted work (${filesOf(changes)}). ${advice}`);
    await commitAll(git.at(path), "Work in progress, saved when its worktree was removed");
  }
  const unmerged = await ownCommitsIn(git, worktree);
  if (unmerged > 0 && !force && !(await isAbsorbed(git, worktree)))
    throw refusal(
      `The worktree ${name} has unmerged work (${unmerged} commit${unmerged > 1 ? "s" : ""}). ${advice}`,
    );

  let keptBranch = branch;
  if (unmerged > 0 && !branch) {
    const head = await headOf(git, worktree);
    keptBranch = `orca/${id}-${head.slice(0, 7)}`;
    await main.run("branch", "--force", keptBranch, head);
  }
  await main.run("worktree", "remove", "--", path);
  const isSpent = branch && branch === record?.madeBranch && unmerged === 0;
  if (isSpent) await main.run("branch", "-D", "--", branch);
  return { path, keptBranch: isSpent ? undefined : keptBranch };
}
