// A home's dot files hold the logins of tools that Orca has never heard of, so they are hidden.
import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, resolve, sep } from "node:path";
import type { Environment } from "#protocol";
import { entriesIn } from "../../base/files.ts";
import { cachesByProgram } from "../../base/package-caches.ts";
import { isWithin, realPathOf } from "../../base/real-path.ts";
import { ancestorsOf, projectOf, repositoryOf } from "../../base/repository.ts";
import { neededIn } from "./needed.ts";
import { homePaths, ofSystem, sharedFolders } from "./paths.ts";

/** Its paths are real. */
interface Home {
  home: string;
  env: Environment;
  workspace: string;
  orcaHome: string;
  /** Where commands write, beside the package caches. */
  writable: string[];
  /** Nothing in these is opened. */
  closed: string[];
}

const isDotName = (name: string) =>
  name.startsWith(".") || (name === "Library" && process.platform === "darwin");

export const isInDotFile = (path: string, home: string): boolean =>
  path !== home &&
  isWithin(path, home) &&
  isDotName(path.slice(join(home, sep).length).split(sep)[0] ?? "");

/** The length of the deepest of these folders that holds the path, or 0. */
export const depthIn = (path: string, folders: string[]): number =>
  folders.reduce(
    (depth, folder) => (folder.length > depth && isWithin(path, folder) ? folder.length : depth),
    0,
  );

const isIn = (path: string, folders: string[]) => depthIn(path, folders) > 0;

/** The dot files, the folders that XDG's variables move, and what links among them lead to. */
function privatePathsOf({ home, env }: Home): string[] {
  const dots = entriesIn(home).flatMap(({ name }) => (isDotName(name) ? join(home, name) : []));
  const shared = homePaths(Object.keys(sharedFolders), home, env);
  // Managers of dot files link each tool's folder there.
  const linked = homePaths([".config"], home, env).flatMap((folder) =>
    entriesIn(folder).flatMap((entry) => (entry.isSymbolicLink() ? join(folder, entry.name) : [])),
  );
  // What a link leads to may be the system's, as a history file leads to `/dev/null`.
  return [...dots, ...shared, ...linked]
    .filter((path) => existsSync(path))
    .map((path) => realPathOf(path))
    .filter((path) => isWithin(path, home) || !ofSystem.test(path));
}

/** The workspace's repository may lie elsewhere: in the main checkout, or in a superproject. */
function checkoutsOf(workspace: string): string[] {
  const gitDir = repositoryOf(workspace)?.gitDir;
  const isSubmodule = gitDir?.includes(join(sep, ".git", "modules", sep));
  return [workspace, projectOf(workspace), ...(gitDir && isSubmodule ? [gitDir] : [])];
}

/** Each path of `hidden` and `exposed` is a mount in every command, so they hold only what exists. */
export function dotFilesOf(setup: Home): { hidden: string[]; exposed: string[]; open: string[] } {
  const { home, env, workspace, closed } = setup;
  const isBelowHome = (path: string) => !isWithin(home, path);
  const caches = cachesByProgram(home, env).flatMap(([, ...folders]) =>
    folders.filter((folder) => isAbsolute(folder)),
  );
  const writable = [...setup.writable, ...caches].filter(isBelowHome);
  // Otherwise a command could open any path for the next turn, by a link or by a line of settings.
  const isUsers = (path: string) =>
    !ancestorsOf(path).some((folder) => isIn(realPathOf(folder), writable));

  // A cache is made when it is first needed.
  const wanted = [
    ...setup.writable,
    ...checkoutsOf(workspace),
    ...caches,
    ...neededIn(setup, isUsers).filter(existsSync),
  ];
  const needed = [...new Set(wanted.map((path) => resolve(path)))]
    .map((path) => ({ path, real: realPathOf(path) }))
    .filter(({ path, real }) => real === path || isUsers(dirname(path)))
    .filter(({ real }) => isBelowHome(real) && !isIn(real, closed));
  const open = [...new Set(needed.map(({ real }) => real))];

  const candidates = [...new Set(privatePathsOf(setup))].filter(
    (path) => isBelowHome(path) && !isIn(path, open),
  );
  const hidden = candidates.filter(
    (path) => !candidates.some((other) => other !== path && isWithin(path, other)),
  );
  // A hidden folder hides the links in it too, so one that leads to an open path is named as well.
  const links = needed.filter(({ path, real }) => path !== real && isIn(path, hidden));
  const buried = [
    ...open.filter((path) => isIn(path, hidden)),
    ...links.map(({ path }) => path),
  ].filter(existsSync);
  const storesBehindLinks = links.flatMap(({ path, real }) =>
    closed.filter((store) => isWithin(store, real)).map((store) => path + store.slice(real.length)),
  );
  return {
    hidden: [...hidden, ...storesBehindLinks],
    exposed: [...new Set(buried)].filter(
      (path) => !buried.some((other) => other !== path && isWithin(path, other)),
    ),
    open,
  };
}
