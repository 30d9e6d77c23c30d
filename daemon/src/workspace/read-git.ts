// Asks git about a repository that may not be trusted, so that it runs no program of that repository's.
import { delimiter, isAbsolute, join } from "node:path";
import { type Environment, definedVariables } from "#protocol";
import type { Children } from "../base/children.ts";
import { readTextFile } from "../base/files.ts";
import { isWithin } from "../base/real-path.ts";
import type { Repository } from "../base/repository.ts";

const SETTINGS = ["core.fsmonitor=", "core.hooksPath=/dev/null", "core.quotePath=false"];

interface Query {
  args: string[];
  env: Environment;
  timeoutMs: number;
  maxOutputBytes: number;
  signal?: AbortSignal;
}

/**
 * `git status` runs the filters that a repository's own config defines or includes, and no flag turns
 * them all off. It runs here outside the sandbox, so such a repository is left alone.
 */
function mayRunPrograms({ gitDir, commonDir }: Repository): boolean {
  const files = [join(commonDir, "config"), join(gitDir, "config.worktree")];
  return files.some((file) => /\[\s*(filter|include)|extension\./i.test(readTextFile(file) ?? ""));
}

/** Changes in a home folder, or above one, ask. */
const isOpenTo = (workspace: string, folder: string, { HOME = workspace }: Environment) =>
  isWithin(folder, workspace) && !isWithin(HOME, workspace);

/** A run of git that starts no hook, monitor or transport, and is no `git` that a command put in the workspace. */
export const inertGit = (args: string[], env: Environment, workspace: string) => ({
  argv: ["git", "--no-optional-locks", ...SETTINGS.flatMap((setting) => ["-c", setting]), ...args],
  env: {
    ...definedVariables(env, (name) =>
      /^(HOME|USERPROFILE|XDG_CONFIG_HOME|SYSTEMROOT)$/i.test(name),
    ),
    PATH: pathOutside(workspace, env),
    // A partial clone would fetch missing objects, through a program that its config names.
    GIT_ALLOW_PROTOCOL: "none",
  },
});

/** A command may have put a `git`, or a filter's program, in a folder such as node_modules/.bin. */
export const pathOutside = (workspace: string, env: Environment): string =>
  (env.PATH ?? "")
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !isOpenTo(workspace, folder, env))
    .join(delimiter);

/** Undefined if git fails, or cannot be run safely. */
export async function readGit(
  repository: Repository,
  children: Children,
  { args, env, ...limits }: Query,
) {
  if (mayRunPrograms(repository)) return undefined;
  const place = [`--git-dir=${repository.gitDir}`, `--work-tree=${repository.root}`];
  const spec = inertGit([...place, ...args], env, repository.root);
  const result = await children.run({ ...spec, cwd: repository.root, ...limits });
  return result.exitCode === 0 ? result : undefined;
}
