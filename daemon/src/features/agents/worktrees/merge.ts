// Merging. The result is worked out apart from the checkout, which then only moves forward to it.
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import {
  ErrorCode,
  type MergeConflict,
  OrcaError,
  type Params,
  type Result,
  type Worktree,
} from "#protocol";
import { worktreeMessages } from "#protocol/messages/daemon/worktrees";
import { nonEmptyLines } from "../../../base/text.ts";
import { checkoutsOf } from "../../../workspace/checkouts.ts";
import { type Git, entriesOf, failureOf } from "../../../workspace/git.ts";
import { commitAll, fastForward } from "../../../workspace/operations/advance.ts";
import { withScratchFolder } from "../../../workspace/operations/operation.ts";
import { type DiffSite, gitDiff } from "./diff.ts";
import { filesOf, refusal, someOf, uncommittedIn } from "./work.ts";

/** How git exits when it does not know an option. */
const USAGE_ERROR = 129;
const MAX_SHOWN_CONFLICTS = 50;

type Merged = { tree: string } | { conflicts: string[]; marked?: string };

/** Before version 2.38, git can merge only in an index and a folder. An empty folder does. */
async function mergeIn(folder: string, git: Git, ours: string, theirs: string): Promise<Merged> {
  const variables = { GIT_INDEX_FILE: join(folder, "index"), GIT_WORK_TREE: join(folder, "files") };
  await mkdir(variables.GIT_WORK_TREE);
  const bases = await git.ask(["merge-base", "--all", ours, theirs]);
  if (!bases) throw refusal(worktreeMessages.noCommonHistory());
  const GIT_DIR = await git.run("rev-parse", "--absolute-git-dir");
  const apart = git.at(variables.GIT_WORK_TREE).with({ variables: { ...variables, GIT_DIR } });
  await apart.run("read-tree", ours);
  const outcome = await apart.attempt([
    "merge-recursive",
    ...nonEmptyLines(bases),
    "--",
    ours,
    theirs,
  ]);
  if (outcome.exitCode === 0) return { tree: await apart.run("write-tree") };
  if (outcome.exitCode !== 1) throw failureOf("merge", outcome);
  return { conflicts: entriesOf(await apart.run("diff", "--name-only", "-z", "--diff-filter=U")) };
}

async function mergeTrees(home: string, git: Git, ours: string, theirs: string): Promise<Merged> {
  const options = ["--write-tree", "--name-only", "--no-messages", "-z"];
  const outcome = await git.attempt(["merge-tree", ...options, ours, theirs]);
  if (outcome.exitCode === USAGE_ERROR)
    return withScratchFolder(home, (folder) => mergeIn(folder, git, ours, theirs));
  const [tree, ...conflicts] = entriesOf(outcome.stdout);
  if (!tree || outcome.exitCode > 1) throw failureOf("merge", outcome);
  return outcome.exitCode === 0 ? { tree } : { conflicts, marked: tree };
}

async function mergeInto(setup: DiffSite, git: Git, branch: string, into: string): Promise<void> {
  const { home } = setup;
  if (await git.commitOf("MERGE_HEAD"))
    throw refusal(worktreeMessages.mergeUnderWay({ cwd: git.cwd }));
  const ours = await git.run("rev-parse", "HEAD");
  const theirs = await git.run("rev-parse", `refs/heads/${branch}`);
  const isAhead = await git.ask(["merge-base", "--is-ancestor", ours, theirs]);
  if (isAhead !== undefined) return fastForward(home, git, ours, theirs);

  const changes = nonEmptyLines(
    await git.run("status", "--porcelain", "--untracked-files=no", "--ignore-submodules=dirty"),
  );
  if (changes.length > 0)
    throw refusal(worktreeMessages.targetUncommitted({ into, files: filesOf(changes) }));
  const merged = await mergeTrees(home, git, ours, theirs);
  if ("conflicts" in merged) {
    const { conflicts, marked } = merged;
    const paths = conflicts.slice(0, MAX_SHOWN_CONFLICTS);
    const files = marked ? (await gitDiff(setup, git, [ours, marked, "--", ...paths])).files : [];
    // Git labels each side with what it was given, which is a commit's id.
    for (const hunk of files.flatMap(({ hunks }) => hunks))
      hunk.text = hunk.text.replaceAll(ours, () => into).replaceAll(theirs, () => branch);
    throw new OrcaError(
      worktreeMessages.conflicts({ branch, into, files: someOf(conflicts) }),
      ErrorCode.conflict,
      { into, conflicts, files } satisfies MergeConflict,
    );
  }
  const signs = (await git.ask(["config", "--type=bool", "commit.gpgSign"])) === "true";
  const commit = await git.feed(
    ["commit-tree", ...(signs ? ["-S"] : []), "-p", ours, "-p", theirs, merged.tree],
    `Merge branch '${branch}'\n`,
  );
  await fastForward(home, git, ours, commit);
}

export async function mergeWorktree(
  setup: DiffSite,
  git: Git,
  worktree: Worktree,
  asked: Pick<Params<"worktree/merge">, "into" | "commit">,
): Promise<Result<"worktree/merge">> {
  const { name, branch, path, repository } = worktree;
  if (!branch) throw refusal(worktreeMessages.onNoBranch({ name }));
  const checkouts = await checkoutsOf(git.at(repository));
  const into = asked.into ?? worktree.base ?? checkouts[0]?.branch;
  if (!into || into === branch) throw new OrcaError(worktreeMessages.needsInto());
  const target = checkouts.find((each) => each.branch === into);
  if (!target) throw refusal(worktreeMessages.notCheckedOut({ into }));

  const changes = await uncommittedIn(git, worktree);
  if (changes.length > 0) {
    if (asked.commit === undefined)
      throw refusal(worktreeMessages.uncommitted({ name, files: filesOf(changes) }));
    await commitAll(setup.home, git.at(path), asked.commit);
  }
  const there = git.at(target.path);
  const commits = Number(
    await there.run("rev-list", "--count", `HEAD..refs/heads/${branch}`, "--"),
  );
  if (commits > 0) await mergeInto(setup, there, branch, into);
  return { into, commits };
}
