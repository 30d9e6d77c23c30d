// The checkouts of a repository.
import { dirname, join, resolve } from "node:path";
import { OrcaError } from "#protocol";
import { gitMessages } from "#protocol/messages/daemon/git";
import { namesIn, readTextFile } from "../base/files.ts";
import { realPathOf } from "../base/real-path.ts";
import { type Repository, repositoryOf } from "../base/repository.ts";
import type { Git } from "./git.ts";

export interface Checkout {
  path: string;
  head: string;
  /** Absent when its HEAD is detached. */
  branch?: string;
}

export function requireRepository(folder: string): Repository {
  const repository = repositoryOf(folder);
  if (!repository) throw new OrcaError(gitMessages.notARepository({ folder }));
  return repository;
}

/** Of a main checkout, or of a bare repository, which is its own. */
export function commonDirOf(main: string): string {
  const repository = repositoryOf(main);
  return repository?.root === main ? repository.commonDir : main;
}

/** A repository's checkouts, the main one first. */
export async function checkoutsOf(git: Git): Promise<Checkout[]> {
  const entries = (await git.run("worktree", "list", "--porcelain")).split(/\n\n(?=worktree )/);
  return entries.flatMap((entry) => {
    const [, path, head] = /^worktree ([^]+?)\nHEAD (\w+)/.exec(entry) ?? [];
    const branch = /^branch refs\/heads\/(.+)$/m.exec(entry)?.[1];
    if (!path || !head) return [];
    // For a submodule, git names its git folder as the main checkout.
    const own = repositoryOf(git.cwd);
    return [{ path: own?.gitDir === realPathOf(path) ? own.root : realPathOf(path), head, branch }];
  });
}

/** The git folder of each linked worktree, and the checkout that it names, which may be missing. */
export function gitDirsIn(commonDir: string): Map<string, string | undefined> {
  const entries = namesIn(join(commonDir, "worktrees")).map((name) => {
    const gitDir = join(commonDir, "worktrees", name);
    const dotGit = readTextFile(join(gitDir, "gitdir"))?.trim();
    return [gitDir, dotGit ? realPathOf(dirname(resolve(gitDir, dotGit))) : undefined] as const;
  });
  return new Map(entries);
}
