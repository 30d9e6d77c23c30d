// What an isolated subagent left in its worktree, and how its parent gets it.
import { plural } from "#protocol";
import { repositoryOf } from "../../../base/repository.ts";
import { shellWord } from "../../../base/text.ts";
import type { Task } from "../../../scheduler/tasks.ts";
import { readGit } from "../../../workspace/read-git.ts";
import type { SubagentParts } from "./parts.ts";
import { type Attempt, type Child, attemptOf } from "./records.ts";

const GIT_LIMITS = { timeoutMs: 10_000, maxOutputBytes: 1024 * 1024 };
const MAX_FILES_NAMED = 10;

interface Work {
  /** The branch that it ended on, or else its commit. */
  head: string;
  /** Those that the parent's checkout lacks. */
  commits: number;
  uncommitted: number;
  /** The first of the uncommitted files. */
  files: string[];
}

type Surveyed = Attempt & { work?: Work };

async function workIn(
  path: string,
  parentId: string,
  { sessions, children }: SubagentParts,
): Promise<Work | undefined> {
  const { state, env = {} } = sessions.get(parentId);
  const git = async (folder: string, ...args: string[]) => {
    const repository = repositoryOf(folder);
    if (repository?.root !== folder) return undefined;
    const result = await readGit(repository, children, { args, env, ...GIT_LIMITS });
    return result?.stdout.toString().trimEnd();
  };
  const [status, branch, commit, base] = await Promise.all([
    git(path, "status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=dirty"),
    git(path, "branch", "--show-current"),
    git(path, "rev-parse", "HEAD"),
    git(state.workspace, "rev-parse", "HEAD"),
  ]);
  if (status === undefined || !commit || !base) return undefined;
  const commits = await git(path, "rev-list", "--count", `${base}..${commit}`);
  if (commits === undefined) return undefined;
  const changes = status.split("\n").filter(Boolean);
  const files = changes.slice(0, MAX_FILES_NAMED).map((line) => line.slice(3));
  return { head: branch || commit, commits: Number(commits), uncommitted: changes.length, files };
}

/** Before an attempt ends. What is found is stored with it, so that its report always reads the same. */
export async function surveyWorktree(task: Task, parts: SubagentParts): Promise<void> {
  const child = parts.records.get(attemptOf(task).childId);
  if (!child?.worktree) return;
  // The report then gives advice that holds whatever is there.
  const work = await workIn(child.worktree.path, child.parentId, parts).catch(() => undefined);
  parts.runtime.tasks.update(task, { detail: { ...attemptOf(task), work } satisfies Surveyed });
}

function commitStateOf({ commits, uncommitted, files }: Work): string {
  if (uncommitted === 0) return `All of it is committed (${plural(commits, "commit")}).`;
  const named = `${files.join(", ")}${uncommitted > files.length ? ", …" : ""}`;
  return commits === 0
    ? `It is uncommitted: ${named}.`
    : `It made ${plural(commits, "commit")}, and left uncommitted: ${named}.`;
}

/** The commands work in the parent's sandbox, which may read the worktree and write to `.git`. */
export function describeWork(task: Task, { path, branch }: NonNullable<Child["worktree"]>): string {
  const { work }: Surveyed = attemptOf(task);
  const head = work?.head ?? branch;
  const place = `branch ${head}, in the worktree ${path}`;
  if (work?.commits === 0 && work.uncommitted === 0)
    return `It changed nothing, so there is nothing to merge. It ran on ${place}`;

  const git = `git -C ${shellWord(path)}`;
  const message = shellWord(task.description.replaceAll(/\s+/g, " ").trim() || branch);
  const commit = `${git} commit -qm ${message}`;
  // On a detached HEAD, the commit is on no branch.
  const merged = /^[\da-f]{40,}$/.test(head) ? `$(${git} rev-parse HEAD)` : shellWord(head);
  const steps = [
    ...(work?.uncommitted === 0
      ? []
      : [`${git} add -A`, work ? commit : `(${git} diff --cached --quiet || ${commit})`]),
    `git merge --no-edit ${merged}`,
  ];
  return [
    `Its work is on ${place}`,
    `${work ? commitStateOf(work) : "Some of it may be uncommitted."} None of it is in your folder. To merge it, run:`,
    steps.join(" && "),
  ].join("\n");
}
