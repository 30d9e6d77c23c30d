// Removing. Without `force` it loses nothing; with it, only what a commit on the branch cannot hold.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Result, Worktree } from "#protocol";
import { worktreeMessages } from "#protocol/messages/daemon/worktrees";
import { type Phrase, joined } from "../../../base/phrases.ts";
import { repositoryOf } from "../../../base/repository.ts";
import { commonDirOf, gitDirsIn } from "../../../workspace/checkouts.ts";
import { contentsOf } from "../../../workspace/contents.ts";
import { type Git, entriesOf } from "../../../workspace/git.ts";
import { ownFilesIn } from "../../../workspace/ignored-files.ts";
import { commitAll } from "../../../workspace/operations/advance.ts";
import { deleteWorktree } from "../../../workspace/operations/removal.ts";
import type { WorktreeRecord } from "./registry.ts";
import { submodulesWithOwnCommits } from "./submodules.ts";
import { headOf, ownCommitsIn, refusal, someOf, uncommittedIn, unmergedIn } from "./work.ts";

type Located = Worktree & { gitDir: string; commonDir: string };

function locate(worktree: Worktree): Located {
  const { name, path, repository, missing } = worktree;
  const commonDir = commonDirOf(repository);
  const [gitDir] = [...gitDirsIn(commonDir)].find(([, checkout]) => checkout === path) ?? [];
  if (!gitDir || (!missing && repositoryOf(path)?.gitDir !== gitDir))
    throw refusal(worktreeMessages.unknownToGit({ path }));
  if (existsSync(join(gitDir, "locked"))) throw refusal(worktreeMessages.locked({ name }));
  return { ...worktree, gitDir, commonDir };
}

/** Git lists every untracked file, but only the folder of an untracked repository. */
const repositoriesIn = async (git: Git) =>
  entriesOf(await git.run("ls-files", "-z", "--others", "--exclude-standard")).filter((name) =>
    name.endsWith("/"),
  );

const holding = (what: Phrase, names: string[]) =>
  names.length > 0 ? [worktreeMessages.holding({ what, names: someOf(names) })] : [];

/** What a removal by force would keep on the branch, and what it would delete. */
export async function holdingsOf(anywhere: Git, found: Worktree) {
  const worktree = locate(found);
  const { path, repository, missing } = worktree;
  const git = anywhere.at(repository);
  const { changed, ignored, submodules } = missing
    ? { changed: [], ignored: [], submodules: [] }
    : await contentsOf(git.at(path));
  const unmerged = await unmergedIn(git, worktree);
  const kept = [
    ...holding(worktreeMessages.uncommittedWork(), changed),
    ...(unmerged > 0 ? [worktreeMessages.unmergedWork({ count: unmerged })] : []),
  ];
  const lost = [
    ...holding(
      worktreeMessages.ownIgnoredFiles(),
      missing ? [] : await ownFilesIn(path, repository, ignored),
    ),
    ...holding(
      worktreeMessages.ownRepositories(),
      changed.length > 0 ? await repositoriesIn(git.at(path)) : [],
    ),
    ...holding(
      worktreeMessages.submoduleWork(),
      submodules.flatMap((each) => each.changed ?? []),
    ),
    ...holding(
      worktreeMessages.uncheckedSubmodules(),
      submodules.filter((each) => !each.changed).map((each) => each.name),
    ),
    ...holding(
      worktreeMessages.submoduleCommits(),
      await submodulesWithOwnCommits(git, worktree, submodules),
    ),
  ];
  return { kept, lost };
}

/** One refusal names all of it, since the `--force` that it suggests overrides all of it. */
async function refuseToLoseWork(git: Git, worktree: Worktree): Promise<void> {
  const { name } = worktree;
  const { kept, lost } = await holdingsOf(git, worktree);
  const [work, losses] = [joined(kept, "and"), joined(lost, "and")];
  if (work)
    throw refusal(
      joined([
        worktreeMessages.hasWork({ name, work }),
        losses && worktreeMessages.alsoHolds({ losses }),
      ]),
    );
  if (losses) throw refusal(worktreeMessages.holds({ name, losses }));
}

export async function removeWorktree(
  home: string,
  git: Git,
  found: Worktree,
  record: WorktreeRecord | undefined,
  force = false,
): Promise<Result<"worktree/remove">> {
  const worktree = locate(found);
  const { id, path, branch, repository, gitDir, commonDir } = worktree;
  const main = git.at(repository);
  if (!force) await refuseToLoseWork(main, worktree);
  else if ((await uncommittedIn(git, worktree)).length > 0)
    await commitAll(home, git.at(path), "Work in progress, saved when its worktree was removed");

  const head = await headOf(git, worktree);
  const isMerged = (await ownCommitsIn(git, worktree)) === 0;
  const spent = branch && branch === record?.madeBranch && isMerged ? { branch, head } : undefined;
  const rescue =
    isMerged || branch ? undefined : { branch: `orca/${id}-${head.slice(0, 7)}`, head };
  await deleteWorktree(home, main, { commonDir, path, gitDir, spent, rescue });
  return { path, keptBranch: spent ? undefined : (branch ?? rescue?.branch) };
}
