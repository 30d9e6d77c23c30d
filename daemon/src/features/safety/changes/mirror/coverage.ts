// What a mirror is of, and what it leaves out by design.
import { basename, dirname, sep } from "node:path";
import { isWithin } from "../../../../base/real-path.ts";

/** A workspace, as far as snapshots care. */
export interface Area {
  root: string;
  orcaHome: string;
  /** A home folder or `/`, where other programs write all the time. */
  isHome: boolean;
  /** The folder with the objects and refs of the root's repository. */
  commonDir?: string;
  /** The folder with the HEAD and index of the root's checkout. */
  gitDir?: string;
}

/** Changes there ask, so its snapshot may be partial. */
export const HOME_LIMITS = { entries: 10_000, bytes: 64 * 2 ** 20 };

const OF_THE_SYSTEM = /^(\..*|Library|AppData|snap|proc|sys|dev|run|tmp|var)$/;

/** In a linked worktree or a submodule, git keeps its state outside the workspace. */
export const rootsOf = ({ root, commonDir, isHome }: Area): string[] =>
  !commonDir || isHome || isWithin(commonDir, root) ? [root] : [root, commonDir];

export function isOffLimits(folder: string, { root, orcaHome, isHome }: Area): boolean {
  const name = basename(folder);
  if (folder === orcaHome) return true;
  return isHome && (name === ".git" || (dirname(folder) === root && OF_THE_SYSTEM.test(name)));
}

export const isInGitFolder = (path: string, { commonDir }: Area): boolean =>
  path.includes(`${sep}.git${sep}`) ||
  path.endsWith(`${sep}.git`) ||
  (commonDir !== undefined && isWithin(path, commonDir));

/** The name under `objects` of a file in a git folder that git never rewrites. */
export const objectNameOf = (path: string): string | undefined =>
  /[/\\]objects[/\\]([\da-f]{2}[/\\][\da-f]{38,62}|pack[/\\]\w+-[\da-f]{40,64}\.\w+)$/.exec(
    path,
  )?.[1];
