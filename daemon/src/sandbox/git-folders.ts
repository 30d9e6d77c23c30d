// What git needs outside the workspace.
import { join, sep } from "node:path";
import { ensureFolder } from "../base/files.ts";
import { realPathOf } from "../base/real-path.ts";
import { mainCheckoutOf, repositoryOf } from "../base/repository.ts";

/**
 * The folders that a commit writes, and the parts of them that git's everyday work never does.
 * Config and tracked files stay writable, and are judged after each command instead.
 */
export function prepareGitFolders(workspace: string): { writable: string[]; frozen: string[] } {
  const repository = repositoryOf(workspace);
  if (repository?.root !== workspace) return { writable: [], frozen: [] };
  const { gitDir, commonDir } = repository;
  const dotGit = join(workspace, ".git");
  // A command can write these pointers, so they open only a folder that is plainly this checkout's.
  const isSubmodule = gitDir.includes(`${sep}.git${sep}modules${sep}`);
  const own = mainCheckoutOf(repository)
    ? commonDir
    : isSubmodule || gitDir === dotGit
      ? gitDir
      : undefined;
  if (!own) return { writable: [], frozen: [dotGit] };

  const hooks = join(own, "hooks");
  ensureFolder(hooks);
  return {
    writable: own === dotGit ? [] : [own],
    frozen: [
      // It may be a link to tracked files, which a checkout must be able to write.
      ...(realPathOf(hooks) === hooks ? [hooks] : []),
      ...(gitDir === dotGit ? [] : [dotGit, join(gitDir, "commondir")]),
    ],
  };
}
