// What git needs outside the workspace.
import { sep } from "node:path";
import { mainCheckoutOf, repositoryOf } from "../base/repository.ts";

/** The folder that a commit writes, for a worktree or a submodule. Its guarded files are put back. */
export function outerGitFolderOf(workspace: string): string | undefined {
  const repository = repositoryOf(workspace);
  if (repository?.root !== workspace) return undefined;
  // A command can write these pointers, so they open only a folder that is plainly this checkout's.
  if (mainCheckoutOf(repository)) return repository.commonDir;
  const { gitDir } = repository;
  return gitDir.includes(`${sep}.git${sep}modules${sep}`) ? gitDir : undefined;
}
