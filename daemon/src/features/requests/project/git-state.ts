import { join } from "node:path";
import type { Environment } from "#protocol";
import type { Children } from "../../../base/children.ts";
import { readTextFile } from "../../../base/files.ts";
import type { Repository } from "../../../base/repository.ts";
import { readGit } from "../../../workspace/read-git.ts";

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

/** The uncommitted changes in a few words, or undefined where they cannot be had safely and at once. */
export async function changesIn(
  repository: Repository,
  children: Children,
  env: Environment,
  signal: AbortSignal,
): Promise<string | undefined> {
  const status = await readGit(repository, children, {
    args: ["status", "--porcelain", "--no-renames", "--ignore-submodules=all"],
    env,
    timeoutMs: TIMEOUT_MS,
    maxOutputBytes: 256 * 1024,
    signal,
  });
  if (!status) return undefined;
  const { stdout, truncated } = status;
  const changes = stdout.toString().split("\n").slice(0, -1);
  if (changes.length === 0) return "clean";
  const named = changes.slice(0, MAX_CHANGES_NAMED).map((change) => change.trim().slice(0, 80));
  return `${truncated ? "over " : ""}${changes.length} uncommitted (${named.join(", ")}${changes.length > named.length ? ", …" : ""})`;
}
