// Finds repositories by reading git's own files: no process is spawned and no git config is obeyed.
import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { readTextFile } from "./files.ts";
import { realPathOf } from "./real-path.ts";

export interface Repository {
  /** The top of this checkout. */
  root: string;
  /** Holds this checkout's HEAD and index. */
  gitDir: string;
  /** Holds the objects and refs. It differs from `gitDir` in a linked worktree. */
  commonDir: string;
}

/** The path itself, then each folder above it. */
export function ancestorsOf(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [path] : [path, ...ancestorsOf(parent)];
}

/** The path that one of git's one-line files holds, if it can be read. */
function pointerIn(file: string, prefix = ""): string | undefined {
  try {
    const line = readTextFile(file)?.trim();
    if (!line?.startsWith(prefix)) return undefined;
    return realPathOf(resolve(dirname(file), line.slice(prefix.length)));
  } catch {
    return undefined;
  }
}

export function repositoryAt(root: string): Repository | undefined {
  const dotGit = join(root, ".git");
  if (!existsSync(dotGit)) return undefined;
  const gitDir = statSync(dotGit).isDirectory() ? dotGit : pointerIn(dotGit, "gitdir: ");
  if (!gitDir || !existsSync(join(gitDir, "HEAD"))) return undefined;
  return { root, gitDir, commonDir: pointerIn(join(gitDir, "commondir")) ?? gitDir };
}

/** A repository of dotfiles in the home folder does not claim the folders below it. */
export function repositoryOf(cwd: string): Repository | undefined {
  const start = realPathOf(cwd);
  const home = realPathOf(homedir());
  for (const folder of ancestorsOf(start)) {
    if (folder !== start && (folder === home || folder === dirname(folder))) break;
    const repository = repositoryAt(folder);
    if (repository) return repository;
  }
  return undefined;
}

/** The repository's root, or the folder itself outside git. Always a real path. */
export const workspaceOf = (cwd: string): string => repositoryOf(cwd)?.root ?? realPathOf(cwd);

/**
 * The checkout that a linked worktree was made from. Any folder can claim to be a worktree,
 * so the repository must name it in return.
 */
export function mainCheckoutOf({ root, gitDir, commonDir }: Repository): string | undefined {
  const isLinked =
    dirname(gitDir) === join(commonDir, "worktrees") &&
    pointerIn(join(gitDir, "gitdir")) === join(root, ".git");
  if (!isLinked) return undefined;
  return basename(commonDir) === ".git" ? dirname(commonDir) : commonDir;
}

/** The same for a repository and all of its worktrees. */
export function projectOf(workspace: string): string {
  const repository = repositoryOf(workspace);
  return (repository && mainCheckoutOf(repository)) ?? workspace;
}
