import { existsSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import { tryLstat } from "./files.ts";
import { orUndefined } from "./or-undefined.ts";

const MAX_LINKS = 40;

/**
 * Where an absolute path leads, though it may not exist yet or may end in a dangling link.
 * As in the kernel, `..` after a link leaves the link's target.
 */
export function realPathOf(path: string, linksFollowed = 0): string {
  try {
    // Most paths that are asked for are missing, and an exception costs more than a look.
    if (existsSync(path)) return realpathSync.native(path);
  } catch {
    // It has just gone, or is too long. Its parts are followed one by one.
  }
  if (dirname(path) === path) return path;
  const folder = realPathOf(dirname(path), linksFollowed);
  const entry = join(folder, basename(path));
  const target = linksFollowed < MAX_LINKS ? linkTargetOf(entry) : undefined;
  return target ? realPathOf(against(folder, target), linksFollowed + 1) : entry;
}

const linkTargetOf = (path: string) =>
  tryLstat(path)?.isSymbolicLink() ? orUndefined(() => readlinkSync(path)) : undefined;

/** Unlike `resolve`, it leaves `..` for the file system to judge. */
export const against = (folder: string, path: string): string =>
  isAbsolute(path) ? path : `${folder}${sep}${path}`;

/** Whether `path` is `folder` or lies under it. Both are absolute and normal. */
export const isWithin = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);

/** The way from `folder` to `path` with forward slashes, as git and globs spell it. */
export const relativePosix = (folder: string, path: string): string =>
  relative(folder, path).replaceAll(sep, "/");

/** A path as it is shown: from `folder` if it lies inside. */
export const nameFrom = (folder: string, path: string): string =>
  isWithin(path, folder) ? relative(folder, path) || "." : path;
