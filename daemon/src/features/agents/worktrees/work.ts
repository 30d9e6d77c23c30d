// The work that a worktree holds, and the words for refusing to lose it.
import { ErrorCode, OrcaError, type Worktree } from "#protocol";
import { worktreeMessages } from "#protocol/messages/daemon/worktrees";
import type { Phrase } from "../../../base/phrases.ts";
import { nonEmptyLines } from "../../../base/text.ts";
import { checkoutsOf } from "../../../workspace/checkouts.ts";
import type { Git } from "../../../workspace/git.ts";

const MAX_NAMED_FILES = 12;

export const refusal = (message: Phrase) => new OrcaError(message, ErrorCode.conflict);

export const someOf = (names: string[]) =>
  names.slice(0, MAX_NAMED_FILES).join(", ") + (names.length > MAX_NAMED_FILES ? ", …" : "");
export const filesOf = (changes: string[]) => someOf(changes.map((line) => line.slice(3)));

/** It does not look inside submodules, whose config an agent can write. */
export async function uncommittedIn(git: Git, { path, missing }: Worktree): Promise<string[]> {
  const status = ["status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=dirty"];
  return missing ? [] : nonEmptyLines(await git.at(path).run(...status));
}

export async function headOf(git: Git, { path, repository }: Worktree): Promise<string> {
  const checkout = (await checkoutsOf(git.at(repository))).find((each) => each.path === path);
  if (!checkout)
    throw new OrcaError(worktreeMessages.noLongerWorktree({ path }), ErrorCode.notFound);
  return checkout.head;
}

/** The commits that no other branch or tag has. Having pushed its own branch does not count. */
export async function ownCommitsIn(git: Git, worktree: Worktree): Promise<number> {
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
