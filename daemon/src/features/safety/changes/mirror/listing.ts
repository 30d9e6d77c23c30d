// Lists a folder, with what `lstat` says of each name.
import * as fs from "node:fs";

/** What changes when a path's content does. A folder's says only what and which it is. */
export interface Stamp {
  mode: number;
  ctimeMs: number;
  mtimeMs: number;
  size: number;
  ino: number;
  nlink: number;
}

/** Packed, since an object for each of 200,000 files would take most of the daemon's memory. */
export interface Listing {
  /** Joined by slashes. */
  names: string;
  /** The fields of each name's stamp. All are 0 where `lstat` failed. */
  stamps: Float64Array;
}

export const STAMP_LENGTH = 6;

const { S_IFMT, S_IFDIR, S_IFLNK, S_IFREG } = fs.constants;

/** Which rows are folders. Nothing unless all the others are files and links. */
export function folderRowsOf(stamps: Float64Array): number[] | undefined {
  const rows = [];
  for (let at = 0; at < stamps.length; at += STAMP_LENGTH) {
    const type = (stamps[at] ?? 0) & S_IFMT;
    if (type === S_IFDIR) rows.push(at / STAMP_LENGTH);
    else if (type !== S_IFREG && type !== S_IFLNK) return undefined;
  }
  return rows;
}

/** What can be compared of it, since git's index has only the low 32 bits. */
export const inodeOf = (stamp: Stamp | undefined): number => (stamp?.ino ?? 0) >>> 0;

export const partsOf = (joined: string): string[] => (joined ? joined.split("/") : []);

/** Threads run this function's text, so it uses nothing but its parameters. */
export function look(system: typeof fs, folder: string, given?: string[]): Listing | undefined {
  let names;
  try {
    names = given ?? system.readdirSync(folder);
  } catch {
    return undefined;
  }
  const stamps = new Float64Array(names.length * 6);
  const options = { throwIfNoEntry: false };
  for (let index = 0, at = 0; index < names.length; index++, at += 6) {
    try {
      const stats = system.lstatSync(`${folder}/${names[index]}`, options);
      if (!stats) continue;
      stamps[at] = stats.mode;
      stamps[at + 4] = stats.ino;
      if ((stats.mode & 0o170000) === 0o040000) continue;
      stamps[at + 1] = stats.ctimeMs;
      stamps[at + 2] = stats.mtimeMs;
      stamps[at + 3] = stats.size;
      stamps[at + 5] = stats.nlink;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "EACCES") return undefined;
    }
  }
  return { names: names.join("/"), stamps };
}

/** All of a folder, or only these names. Nothing if it cannot be read. */
export const listingOf = (folder: string, names?: string[]): Listing | undefined =>
  look(fs, folder, names);
