// Whether a folder is a session's lost workspace, when it has no id that says so: the session is
// older than such ids, or the folder moved to another disk.
import { statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join } from "node:path";
import { kindOf } from "../base/files.ts";
import { isWithin } from "../base/real-path.ts";
import { workspaceOf } from "../base/repository.ts";
import type { Journal } from "../journal/journal.ts";
import { digestOf, statIfAny } from "../workspace/file.ts";

const MAX_FILES_READ = 50;
const MAX_FILE_BYTES = 4 * 2 ** 20;

/** The digests of the files that the session's calls and undos left, by path. */
async function filesLeftBy(journal: Journal): Promise<[string, string][]> {
  const left = new Map<string, string>();
  await journal.scan(({ type, payload }) => {
    if (type !== "changes.recorded" && type !== "changes.restored") return;
    for (const { path, after } of payload.edits) {
      if (after?.digest && !isAbsolute(path)) left.set(path, after.digest);
      else left.delete(path);
    }
  });
  return [...left].slice(-MAX_FILES_READ);
}

async function holds(path: string, digest: string): Promise<boolean> {
  const stats = await statIfAny(path);
  // An empty file proves nothing.
  if (!stats?.isFile() || stats.size === 0 || stats.size > MAX_FILE_BYTES) return false;
  return digestOf(await readFile(path)) === digest;
}

/** A move keeps the folder's name. A rename keeps its parent, and sets its time of change. */
function looksMoved(folder: string, { state: { workspace, createdAt } }: Journal): boolean {
  const { birthtimeMs, ctimeMs } = statSync(folder);
  if (birthtimeMs > createdAt) return false;
  const isRenamed = dirname(folder) === dirname(workspace) && ctimeMs >= createdAt;
  return isRenamed || basename(folder) === basename(workspace);
}

/**
 * The nearest of `folders` that holds most of what the session wrote. With `mayGuess`, the names of
 * those files and the signs of a move will do.
 */
export async function findMovedWorkspace(
  folders: string[],
  journal: Journal,
  { mayGuess }: { mayGuess: boolean },
): Promise<string | undefined> {
  const left = await filesLeftBy(journal);
  for (const folder of folders) {
    const isAbove = [journal.state.workspace, homedir()].some((path) => isWithin(path, folder));
    if (isAbove || workspaceOf(folder) !== folder) continue;
    const same = await Promise.all(
      left.map(([path, digest]) => holds(join(folder, path), digest).catch(() => false)),
    );
    if (same.filter(Boolean).length * 2 > left.length) return folder;
    const named = left.filter(([path]) => kindOf(join(folder, path)));
    if (mayGuess && named.length * 2 >= left.length && looksMoved(folder, journal)) return folder;
  }
  return undefined;
}
