// Where tools keep their files in a home folder.
import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import type { Environment } from "#protocol";
import { namesIn } from "../../base/files.ts";

export const expandHome = (path: string, home: string): string =>
  path.replace(/^~(?=\/|$)/, () => home);

export const ofSystem = /^\/(s?bin|dev|etc|lib\w*|nix|opt|proc|run|sys|usr)(\/|$)/;

/** The folders that tools share, and the variable that moves each. */
export const sharedFolders = {
  ".config": "XDG_CONFIG_HOME",
  ".cache": "XDG_CACHE_HOME",
  ".local/share": "XDG_DATA_HOME",
  ".local/state": "XDG_STATE_HOME",
};

const movable = Object.entries({
  ...sharedFolders,
  ".cargo": "CARGO_HOME",
  ".composer": "COMPOSER_HOME",
  ".gem": "GEM_HOME",
  ".gradle": "GRADLE_USER_HOME",
});

const movedPaths = (names: string[], env: Environment) =>
  movable.flatMap(([folder, variable]) => {
    const to = env[variable];
    if (!to || !isAbsolute(to)) return [];
    return names
      .filter((name) => name === folder || name.startsWith(`${folder}/`))
      .map((name) => join(to, name.slice(folder.length)));
  });

/** Paths from the home, and where variables move them. Both count, since not every tool obeys. */
export function homePaths(names: string[], home: string, env: Environment): string[] {
  return [...names.map((name) => join(home, name)), ...movedPaths(names, env)];
}

/** Those of `homePaths` that exist. This runs in every turn, and a listing rules most of them out. */
export function existingHomePaths(names: string[], home: string, env: Environment): string[] {
  const present = new Set(namesIn(home));
  const likely = names.filter((name) => present.has(name.split("/", 1)[0] ?? ""));
  return [...likely.map((name) => join(home, name)), ...movedPaths(names, env)].filter(existsSync);
}

/** The absolute paths that these variables hold. */
export const pathsIn = (variables: string[], home: string, env: Environment): string[] =>
  variables.map((name) => expandHome(env[name] ?? "", home)).filter((path) => isAbsolute(path));

/** The words of a list that is written as running text. */
export const listOf = (text: string): string[] => text.trim().split(/\s+/);
