// What a path holds at one moment: a file, a link or a folder, with its mode and exact bytes.
import {
  type Stats,
  closeSync,
  constants,
  lstatSync,
  openSync,
  readFileSync,
  readlinkSync,
} from "node:fs";
import { relative, sep } from "node:path";
import type { Version } from "#protocol";
import { isMissing } from "../../base/files.ts";
import { isWithin } from "../../base/real-path.ts";

const hasType = (type: number) => (version: Version | undefined) =>
  version !== undefined && (version.mode & constants.S_IFMT) === type;

export const isFile = hasType(constants.S_IFREG);
export const isLink = hasType(constants.S_IFLNK);
export const isFolder = hasType(constants.S_IFDIR);

export const permissionsOf = ({ mode }: Version): number => mode & 0o7777;

/** Git knows only links, programs and other files. */
export const gitModeOf = (version: Version): number =>
  isLink(version) ? 0o120000 : version.mode & 0o100 ? 0o100755 : 0o100644;

export const isSame = (a: Version | undefined, b: Version | undefined): boolean =>
  a?.mode === b?.mode && a?.digest === b?.digest;

/** A path as records name it. */
export const nameIn = (workspace: string, path: string): string =>
  isWithin(path, workspace) ? relative(workspace, path).replaceAll(sep, "/") : path;

const MAY_BE_MISSING = { throwIfNoEntry: false };

export function lstatIfAny(path: string): Stats | undefined {
  try {
    return lstatSync(path, MAY_BE_MISSING);
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** A file's bytes or a link's target. It neither follows nor waits on what has since taken the path. */
export function bytesAt(path: string, stats: Stats): Buffer {
  if (stats.isSymbolicLink()) return readlinkSync(path, "buffer");
  const file = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    return readFileSync(file);
  } finally {
    closeSync(file);
  }
}
