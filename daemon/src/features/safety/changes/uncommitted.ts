// The working tree's changes since the last commit, whoever made them, as edits.
import { join } from "node:path";
import { type Edit, type Environment, OrcaError } from "#protocol";
import { undoMessages } from "#protocol/messages/daemon/undo";
import type { Children } from "../../../base/children.ts";
import { type Repository, repositoryOf } from "../../../base/repository.ts";
import type { SessionScope } from "../../../turn/turn.ts";
import { MAX_EDITABLE_BYTES } from "../../../workspace/file.ts";
import { readGit } from "../../../workspace/read-git.ts";
import type { Blobs } from "./blobs.ts";
import { gitModeOf, lstatIfAny } from "./versions.ts";

const MAX_FILES = 500;
const TIMEOUT_MS = 30_000;
const STATUS =
  "status --porcelain=v2 -z --untracked-files=all --no-renames --ignore-submodules=all";
/** An untracked or ignored, a changed or an unmerged path. A mode or id of zeros says that the file is absent. */
const statusEntries = [
  /^(?<kind>[?!]) (?<path>.+)/s,
  /^(?<kind>1) \S+ \S+ (?<oldMode>\d+) \d+ (?<newMode>\d+) (?<headId>\S+) (?<indexId>\S+) (?<path>.+)/s,
  /^(?<kind>u) \S+ \S+ \d+ (?<oldMode>\d+) \d+ (?<newMode>\d+) \S+ (?<headId>\S+) \S+ (?<path>.+)/s,
];

export interface StatusEntry {
  kind: string;
  path: string;
  oldMode?: string;
  newMode?: string;
  headId?: string;
  indexId?: string;
}

async function ask(repository: Repository, env: Environment, children: Children, args: string[]) {
  const limits = { timeoutMs: TIMEOUT_MS, maxOutputBytes: MAX_EDITABLE_BYTES };
  const result = await readGit(repository, children, { args, env, ...limits });
  if (result && !result.truncated) return result.stdout;
  throw new OrcaError(undoMessages.uncommittedUnreadable());
}

export async function statusOf(
  repository: Repository,
  env: Environment,
  children: Children,
  more: string[] = [],
): Promise<StatusEntry[]> {
  const lines = (await ask(repository, env, children, [...STATUS.split(" "), ...more]))
    .toString()
    .split("\0");
  return lines.flatMap((line) => {
    const groups = statusEntries.find((form) => form.test(line))?.exec(line)?.groups;
    return groups ? { kind: "", path: "", ...groups } : [];
  });
}

/** Their versions are only noted in `blobs`. Outside git there are none. */
export async function uncommittedEdits(
  { workspace, env }: SessionScope,
  children: Children,
  blobs: Blobs,
): Promise<Edit[]> {
  const repository = repositoryOf(workspace);
  if (!repository) return [];
  const git = (args: string[]) => ask(repository, env, children, args);
  const entries = await statusOf(repository, env, children);
  if (entries.length > MAX_FILES)
    throw new OrcaError(undoMessages.tooManyUncommitted({ limit: MAX_FILES }));

  // A file that was only taken out of the index is listed twice: as deleted, and then as untracked.
  const edits = new Map<string, Edit>();
  for (const { path, oldMode = "0", newMode } of entries) {
    const absolute = join(workspace, path);
    const stats = Number(newMode) === 0 ? undefined : lstatIfAny(absolute);
    if (stats && stats.size > MAX_EDITABLE_BYTES) continue;
    const found = stats?.isDirectory() === false ? await blobs.capture(absolute) : undefined;
    const after = found && { ...found, mode: gitModeOf(found) };
    const mode = Number.parseInt(oldMode, 8);
    // As it would be checked out, so that converted line ends are no change.
    const before = mode
      ? blobs.add(mode, await git(["cat-file", "--filters", `HEAD:${path}`]))
      : edits.get(path)?.before;
    edits.set(path, { path, before, after });
  }
  return [...edits.values()];
}
