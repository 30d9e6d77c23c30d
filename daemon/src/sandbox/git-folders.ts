// What git needs outside the workspace.
import { join, sep } from "node:path";
import { ensureFolder, namesIn } from "../base/files.ts";
import { mainCheckoutOf, repositoryOf } from "../base/repository.ts";

/** The folders that a commit writes, and the files in them that decide what git runs. */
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

  ensureFolder(join(own, "hooks"));
  const inEach = (parent: string, names: string[]) =>
    namesIn(join(own, parent)).flatMap((entry) =>
      names.map((name) => join(own, parent, entry, name)),
    );
  return {
    writable: own === dotGit ? [] : [own],
    frozen: [
      ...["hooks", "config", "config.worktree"].map((name) => join(own, name)),
      ...inEach("modules", ["hooks", "config"]),
      ...(gitDir === dotGit
        ? []
        : [dotGit, join(gitDir, "commondir"), join(gitDir, "config.worktree")]),
    ],
  };
}
