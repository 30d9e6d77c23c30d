import { delimiter, isAbsolute, join } from "node:path";
import { type Environment, definedVariables } from "#protocol";
import type { Children } from "../../base/children.ts";
import { readTextFile } from "../../base/files.ts";
import type { Repository } from "../../base/repository.ts";

/** Every first request waits for this, so a slow repository goes without. */
const TIMEOUT_MS = 250;
const MAX_CHANGES_NAMED = 10;

export function branchOf({ gitDir }: Repository): string {
  const head = readTextFile(join(gitDir, "HEAD"))?.trim() ?? "";
  if (/^[\da-f]{40,}$/.test(head)) return `detached at ${head.slice(0, 12)}`;
  // With the reftable format, HEAD holds a placeholder that starts with a dot.
  const name = /^ref: refs\/heads\/([^.].{0,200})$/.exec(head)?.[1];
  return name ? `branch ${name}` : "a repository";
}

/**
 * `git status` runs the filters that a repository's own config defines or includes, and no flag turns
 * them all off. It runs here unasked and outside the sandbox, so such a repository is left alone.
 */
function mayRunPrograms({ gitDir, commonDir }: Repository): boolean {
  const files = [join(commonDir, "config"), join(gitDir, "config.worktree")];
  return files.some((file) => /\[\s*(filter|include)|extension\./i.test(readTextFile(file) ?? ""));
}

/** The uncommitted changes in a few words, or undefined where they cannot be had safely and at once. */
export async function changesIn(
  repository: Repository,
  children: Children,
  env: Environment,
  signal: AbortSignal,
): Promise<string | undefined> {
  if (mayRunPrograms(repository)) return undefined;
  const { exitCode, stdout, truncated } = await children.run({
    argv: [
      "git",
      `--git-dir=${repository.gitDir}`,
      `--work-tree=${repository.root}`,
      "--no-optional-locks",
      ...["core.fsmonitor=", "core.hooksPath=/dev/null", "core.quotePath=false"].flatMap(
        (setting) => ["-c", setting],
      ),
      "status",
      "--porcelain",
      "--no-renames",
      "--ignore-submodules=all",
    ],
    cwd: repository.root,
    env: {
      ...definedVariables(env, (name) =>
        /^(HOME|USERPROFILE|XDG_CONFIG_HOME|SYSTEMROOT)$/i.test(name),
      ),
      PATH: (env.PATH ?? "").split(delimiter).filter(isAbsolute).join(delimiter),
      // A partial clone would fetch missing objects, through a program that its config names.
      GIT_ALLOW_PROTOCOL: "none",
    },
    timeoutMs: TIMEOUT_MS,
    maxOutputBytes: 256 * 1024,
    signal,
  });
  if (exitCode !== 0) return undefined;
  const changes = stdout.toString().split("\n").slice(0, -1);
  if (changes.length === 0) return "clean";
  const named = changes.slice(0, MAX_CHANGES_NAMED).map((change) => change.trim().slice(0, 80));
  return `${truncated ? "over " : ""}${changes.length} uncommitted (${named.join(", ")}${changes.length > named.length ? ", …" : ""})`;
}
