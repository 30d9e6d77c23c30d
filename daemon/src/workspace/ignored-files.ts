// Which ignored files of a worktree are its own: it was not given them, and no tool makes them again.
import { type BigIntStats, existsSync } from "node:fs";
import { readFile, readdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { isWithin, realPathOf } from "../base/real-path.ts";
import { replaceFile } from "../base/replace-file.ts";
import { requireRepository } from "./checkouts.ts";
import { isRegenerable } from "./regenerable.ts";
import { contentDigestOf, statsOf } from "./operations/disk.ts";

/** A larger file is known by its size and time, so that a set-up's gigabytes are not read. */
const MAX_DIGESTED_BYTES = 1024 * 1024;
const NAMED_PER_FOLDER = 3;

interface File {
  name: string;
  /** Absent if it cannot be read. */
  stats?: BigIntStats;
}

/** The files and links at or under a name that git does not track, but for those made again. */
export async function* filesIn(root: string, name: string): AsyncGenerator<File> {
  const path = join(root, name);
  const stats = await statsOf(path);
  // Its real name is not UTF-8.
  if (!stats && name.includes("\uFFFD")) yield { name };
  if (stats?.isFile() || stats?.isSymbolicLink()) yield { name, stats };
  if (!stats?.isDirectory()) return;
  const names = await readdir(path).catch(() => undefined);
  if (!names) return yield { name };
  if (isRegenerable(path, names)) return;
  for (const each of names.sort()) yield* filesIn(root, `${name.replace(/\/$/, "")}/${each}`);
}

const digestIfReadable = (path: string, stats: BigIntStats) =>
  contentDigestOf(path, stats).catch(() => undefined);

const fingerprintOf = async (root: string, { name, stats }: File) =>
  stats && stats.size > MAX_DIGESTED_BYTES
    ? `${stats.size}:${stats.mtimeNs}`
    : stats && digestIfReadable(join(root, name), stats);

/** In the worktree's git folder, so that it goes when that does. */
const recordOf = (root: string) => join(requireRepository(root).gitDir, "orca-given.json");

/** Notes what a new worktree holds at its `ignored` names. */
export async function recordGiven(root: string, ignored: string[]): Promise<void> {
  const given: [string, string][] = [];
  for (const name of ignored)
    for await (const file of filesIn(root, name)) {
      const fingerprint = await fingerprintOf(root, file);
      if (fingerprint) given.push([file.name, fingerprint]);
    }
  if (given.length > 0) await replaceFile(recordOf(root), Buffer.from(JSON.stringify(given)));
}

/** Whether the main checkout has the same bytes under that name, and not just by a link to these. */
async function hasTwin(root: string, main: string, { name, stats }: File): Promise<boolean> {
  const path = join(main, name);
  const twin = await statsOf(path);
  if (!stats || twin?.size !== stats.size || isWithin(realPathOf(dirname(path)), root))
    return false;
  if (stats.isFile() ? !twin.isFile() : !twin.isSymbolicLink()) return false;
  const digest = await digestIfReadable(join(root, name), stats);
  return digest !== undefined && digest === (await digestIfReadable(path, twin));
}

/** A few for each of the `ignored` names, so that one large folder does not hide the others. */
export async function ownFilesIn(root: string, main: string, ignored: string[]): Promise<string[]> {
  const record = recordOf(root);
  const given = new Map<string, string>(
    existsSync(record) ? (JSON.parse(await readFile(record, "utf8")) as [string, string][]) : [],
  );
  const own: string[] = [];
  for (const name of ignored) {
    const found: string[] = [];
    for await (const file of filesIn(root, name)) {
      const wasGiven =
        given.has(file.name) && given.get(file.name) === (await fingerprintOf(root, file));
      if (wasGiven || (await hasTwin(root, main, file))) continue;
      const isEnough = found.length === NAMED_PER_FOLDER;
      found.push(isEnough ? `${name}…` : file.name);
      if (isEnough) break;
    }
    own.push(...found);
  }
  return own;
}
