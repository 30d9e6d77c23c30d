// Git worktrees in the Orca home, outside the user's working tree.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { type Environment, OrcaError } from "#protocol";
import type { Children } from "../base/children.ts";
import { realPathOf } from "../base/real-path.ts";
import { repositoryOf } from "../base/repository.ts";

export interface WorktreeContext {
  children: Children;
  home: string;
  /** Any checkout of the repository. */
  workspace: string;
  env: Environment;
}

/** Adds a worktree on a new branch. If a crash left it made already, that one is returned. */
export async function addWorktree(
  { children, home, workspace, env }: WorktreeContext,
  { branch, from = "HEAD" }: { branch: string; from?: string },
): Promise<{ path: string; branch: string }> {
  const repository = repositoryOf(workspace);
  if (!repository) throw new OrcaError(`${workspace} is not in a git repository.`);
  const digest = createHash("sha256").update(repository.commonDir).digest("hex").slice(0, 8);
  const path = realPathOf(
    join(home, "worktrees", `${basename(workspace)}-${digest}`, branch.replaceAll("/", "-")),
  );
  if (existsSync(path)) return { path, branch };
  const git = ["git", "-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false"];
  const { exitCode, stderr } = await children.run({
    argv: [...git, "worktree", "add", "-q", "-b", branch, "--", path, from],
    cwd: workspace,
    env,
  });
  if (exitCode !== 0)
    throw new OrcaError(`git could not add the worktree: ${stderr.toString().trim()}`);
  return { path, branch };
}
