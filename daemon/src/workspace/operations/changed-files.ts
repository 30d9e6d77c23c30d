// The files that a checkout is about to replace, and how to take back one that stopped half way.
import { type BigIntStats, constants } from "node:fs";
import { copyFile, mkdir, readlink, rename, rm, symlink } from "node:fs/promises";
import { dirname, join } from "node:path";
import { codeOf } from "#protocol";
import { gitQuoted } from "../../base/git-config.ts";
import { isWithin, realPathOf } from "../../base/real-path.ts";
import { type Git, entriesOf } from "../git.ts";
import { contentDigestOf, digestOf, pruneEmpty, statsOf } from "./disk.ts";

/** A write that is cut off, by a kill or a full disk, ends at a multiple of this. */
const BLOCK_BYTES = 512n;
const NO_FILE = "000000";
const SUBMODULE = "160000";
const FOLDER = "folder";

export interface ChangedFile {
  name: string;
  /** What git writes there, unless it deletes the file or that is a submodule. */
  blob?: string;
  /** The stamp of what was there. */
  before?: string;
}

const stampOf = (stats: BigIntStats | undefined) =>
  stats && (stats.isDirectory() ? FOLDER : `${stats.ino}:${stats.size}:${stats.mtimeNs}`);

const copy = async (from: string, to: string, stats: BigIntStats) =>
  stats.isSymbolicLink()
    ? symlink(await readlink(from, "buffer"), to)
    : copyFile(from, to, constants.COPYFILE_FICLONE);

/** Copies them to `saved`, since git may be unable to write them again: a filter may be what failed. */
export async function saveChangedFiles(git: Git, from: string, to: string, saved: string) {
  const diff = await git.run("diff-tree", "-r", "-z", "--no-renames", from, to);
  await mkdir(saved);
  const files: ChangedFile[] = [];
  const entries = diff.matchAll(/:(\d+) (\d+) \w+ (\w+) \w+\0([^\0]+)\0/g);
  for (const [, oldMode, newMode, blob, name = ""] of entries) {
    const path = join(git.cwd, name);
    const stats = await statsOf(path);
    if (oldMode !== NO_FILE && (stats?.isFile() || stats?.isSymbolicLink()))
      await copy(path, join(saved, String(files.length)), stats);
    const isWritten = newMode !== NO_FILE && newMode !== SUBMODULE;
    files.push({ name, blob: isWritten ? blob : undefined, before: stampOf(stats) });
  }
  return files;
}

/** Whether it holds the bytes that git writes for the blob, or the first blocks of them. */
async function isGitsWriting(git: Git, { name, blob = "" }: ChangedFile, stats: BigIntStats) {
  if (stats.size === 0n) return true;
  if (!stats.isFile() && !stats.isSymbolicLink()) return false;
  const how = stats.isFile() ? ["--filters", `--path=${name}`] : ["blob"];
  const child = await git.start(["cat-file", ...how, blob]);
  child.stderr.resume();
  const mayBeCut = stats.size % BLOCK_BYTES === 0n;
  const expected = await digestOf(child.stdout, Number(stats.size) + (mayBeCut ? 0 : 1));
  await child.stop();
  return expected === (await contentDigestOf(join(git.cwd, name), stats));
}

/** Those that git has written, wholly or in part, and that nobody has edited since. */
async function writtenAmong(git: Git, files: ChangedFile[]): Promise<ChangedFile[]> {
  const changed = new Map<ChangedFile, BigIntStats>();
  for (const file of files) {
    const stats = await statsOf(join(git.cwd, file.name));
    if (file.blob && stats && !stats.isDirectory() && stampOf(stats) !== file.before)
      changed.set(file, stats);
  }
  // One process vouches for nearly all of them.
  const plain = [...changed].filter(([, stats]) => stats.isFile()).map(([file]) => file);
  const names = plain.map(({ name }) => `${gitQuoted(name)}\n`).join("");
  const blobs = (await git.attempt(["hash-object", "--stdin-paths"], names)).stdout.split("\n");
  const written = new Set(plain.filter(({ blob }, index) => blob === blobs[index]));
  for (const [file, stats] of changed)
    if (!written.has(file) && (await isGitsWriting(git, file, stats))) written.add(file);
  return [...written];
}

/** A file that someone has edited, staged or committed since the commit `from` stays as it is. */
export async function restoreChangedFiles(
  git: Git,
  from: string,
  files: ChangedFile[],
  saved: string,
): Promise<void> {
  const root = git.cwd;
  const staged = new Set(
    entriesOf(await git.run("diff-index", "--cached", "--name-only", "-z", from, "--")),
  );
  // A folder on its way may have become a link.
  const isOurs = ({ name }: ChangedFile) =>
    !staged.has(name) && isWithin(realPathOf(dirname(join(root, name))), root);
  for (const { name } of await writtenAmong(git, files.filter(isOurs))) await rm(join(root, name));
  for (const { name, before } of files.filter(isOurs))
    if (before !== FOLDER) await pruneEmpty(join(root, name), root);

  for (const [index, file] of files.entries()) {
    const [path, original] = [join(root, file.name), join(saved, String(index))];
    if (!file.before || (await statsOf(path)) || !isOurs(file)) continue;
    // An edited file may stand where its folder was.
    if (!(await makeFolder(file.before === FOLDER ? path : dirname(path)))) continue;
    const stats = await statsOf(original);
    if (!stats) continue;
    const sibling = join(dirname(path), ".orca-restoring");
    await rm(sibling, { force: true });
    await copy(original, sibling, stats);
    await rename(sibling, path);
  }
}

const makeFolder = (path: string) =>
  mkdir(path, { recursive: true }).then(
    () => true,
    (error: unknown) => {
      if (codeOf(error) === "EEXIST" || codeOf(error) === "ENOTDIR") return false;
      throw error;
    },
  );
