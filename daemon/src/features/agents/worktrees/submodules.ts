// A worktree has its own clone of each submodule, which is deleted with it.
import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { namesIn } from "../../../base/files.ts";
import { isWithin } from "../../../base/real-path.ts";
import { repositoryOf } from "../../../base/repository.ts";
import type { Contents } from "../../../workspace/contents.ts";
import type { Git } from "../../../workspace/git.ts";

/** Those of submodules that are no longer checked out too. A submodule's name may hold slashes. */
function clonesIn(modules: string): string[] {
  return namesIn(modules).flatMap((name) => {
    const folder = join(modules, name);
    return existsSync(join(folder, "HEAD"))
      ? [folder, ...clonesIn(join(folder, "modules"))]
      : clonesIn(folder);
  });
}

/** Whether it has commits, stashed ones too, that neither a remote nor the clone `twin` has. */
async function hasOwnCommits(git: Git, clone: string, twin: string | undefined): Promise<boolean> {
  // A partial clone would fetch, through a program that its config names.
  const within = (GIT_DIR: string) =>
    git.with({ variables: { GIT_DIR, GIT_WORK_TREE: GIT_DIR, GIT_ALLOW_PROTOCOL: "none" } });
  // A shallow submodule's commit is fetched by its id, and is on no remote branch.
  const elsewhere = ["--not", "--remotes", "--ignore-missing", "FETCH_HEAD"];
  const unpushed = await within(clone).ask(["rev-list", "--all", ...elsewhere, "--"]);
  if (unpushed === "") return false;
  if (!unpushed || !twin) return true;
  return (
    (await within(twin).ask(["rev-list", "--stdin", "--not", "--all"], `${unpushed}\n`)) !== ""
  );
}

interface Places {
  path: string;
  gitDir: string;
  /** The main checkout. */
  repository: string;
  commonDir: string;
}

/** The names of the submodules whose commits would be lost with the worktree. */
export async function submodulesWithOwnCommits(
  git: Git,
  { path, gitDir, repository, commonDir }: Places,
  checkedOut: Contents["submodules"],
): Promise<string[]> {
  const modules = join(gitDir, "modules");
  const clones = new Map<string, { name: string; twin?: string }>();
  for (const { name, gitDir: clone } of checkedOut)
    if (clone && isWithin(clone, path))
      clones.set(clone, { name, twin: repositoryOf(join(repository, name))?.gitDir });
  for (const clone of clonesIn(modules)) {
    const name = checkedOut.find((each) => each.gitDir === clone)?.name ?? relative(modules, clone);
    clones.set(clone, { name, twin: join(commonDir, relative(gitDir, clone)) });
  }
  const names: string[] = [];
  for (const [clone, { name, twin }] of clones)
    if (await hasOwnCommits(git, clone, twin)) names.push(name);
  return names;
}
