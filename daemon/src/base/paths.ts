import { readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";

/** Linux gives up on a path after this many links. */
const MAX_LINKS = 40;

function linkTargetOf(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch {
    return undefined;
  }
}

/** Joins without folding `..`, which after a symlink means the parent of the link's target. */
export const pathFrom = (folder: string, path: string): string =>
  isAbsolute(path) ? path : `${folder}${sep}${path}`;

/** Where a path leads, also when its end does not exist yet or is a dangling link. */
export function realPathOf(path: string): string {
  let linksLeft = MAX_LINKS;
  const follow = (current: string): string => {
    try {
      return realpathSync.native(current);
    } catch {
      if (dirname(current) === current) return current;
      const folder = follow(dirname(current));
      const candidate = join(folder, basename(current));
      const target = linksLeft > 0 ? linkTargetOf(candidate) : undefined;
      if (target === undefined) return candidate;
      linksLeft -= 1;
      return follow(pathFrom(folder, target));
    }
  };
  return follow(path);
}

/** Whether `path` is `folder` or lies below it. Links are not followed. */
export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** The path itself, then each folder above it. */
export function ancestorsOf(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [path] : [path, ...ancestorsOf(parent)];
}
