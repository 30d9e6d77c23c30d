// What a path holds at one moment: a file, a link or a folder, with its mode and exact bytes.
import { type Stats, constants, lstatSync, readlinkSync } from "node:fs";
import { type Version, codeOf } from "#protocol";
import { listMessages } from "#protocol/messages/daemon/lists";
import { isMissing, readPlainFile } from "../../../base/files.ts";
import { type Phrase, joined } from "../../../base/phrases.ts";
import { isWithin, relativePosix } from "../../../base/real-path.ts";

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
  isWithin(path, workspace) ? relativePosix(workspace, path) : path;

const MAY_BE_MISSING = { throwIfNoEntry: false };

export function lstatIfAny(path: string): Stats | undefined {
  try {
    return lstatSync(path, MAY_BE_MISSING);
  } catch (error) {
    // Nothing lies under a link that leads round in a circle.
    if (isMissing(error) || codeOf(error) === "ELOOP") return undefined;
    throw error;
  }
}

/** A file's bytes or a link's target. */
export const bytesAt = (path: string, isSymlink: boolean): Buffer =>
  isSymlink ? readlinkSync(path, "buffer") : readPlainFile(path);

/** A spelling that names the same file only where case is ignored. */
export const otherCaseOf = (name: string): string | undefined =>
  [name.toUpperCase(), name.toLowerCase()].find((other) => other !== name);

/** From the root, which is the empty path, down to the path's own folder. */
export function foldersAbove(path: string): string[] {
  const parts = path.replace(/\/$/, "").split("/");
  return parts.map((_, depth) => parts.slice(0, depth).join("/"));
}

export function listed(all: Phrase[], as: "items" | "clauses" = "items", most = 30): Phrase {
  const [names, count] = [joined(all.slice(0, most), as), all.length - most];
  return count > 0 ? listMessages[`${as}AndMore`]({ names, count }) : names;
}

/** Whether a record's path is one of git's own. */
export const isGitPath = (path: string): boolean => /(^|\/)\.git(\/|$)/.test(path);
