// Where things are in an Orca home. Clients and the daemon must agree on it.
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { Build, Environment } from "../wire/shapes.ts";

/** The installed package that a process runs from. */
export interface Install {
  packageRoot: string;
  /** Holds the bundles. That of a read-only install is in the user's cache. */
  buildFolder: string;
  build: Build;
}

/** No shell expands the `~` of a variable that an editor's settings or a Dockerfile sets. */
export const orcaHomeOf = (env: Partial<Environment>): string =>
  resolve((env.ORCA_HOME || "~/.orca").replace(/^~(?=[/\\]|$)/, () => env.HOME || homedir()));

export const homePaths = (home: string) => ({
  run: join(home, "run"),
  token: join(home, "run", "token"),
  log: join(home, "logs", "daemon.log"),
});

/** Unix socket paths end at 104 bytes on macOS and 108 on Linux. */
const MAX_SOCKET_PATH_BYTES = 100;

/**
 * The address of one of a home's processes. It depends on no variable but the home itself,
 * so SSH, cron and a desktop terminal all find the same daemon.
 */
export async function socketPathOf(home: string, name: string): Promise<string> {
  const inHome = join(homePaths(home).run, `${name}.sock`);
  const isWindows = process.platform === "win32";
  if (!isWindows && Buffer.byteLength(inHome) <= MAX_SOCKET_PATH_BYTES) return inHome;
  const { shortSocketPath } = await import("./short-socket.ts");
  return shortSocketPath(home, name);
}

const serviceVariable =
  /^(HOME|PATH|ORCA_HOME|ORCA_COMMANDS|ORCA_KEY_STORE|LANG|LANGUAGE|LC_\w+|TZ|USER|LOGNAME|SYSTEMROOT|WINDIR|COMSPEC|PATHEXT|USERPROFILE|APPDATA|LOCALAPPDATA|TEMP|TMP|LD_LIBRARY_PATH)$/i;

/** All that the daemon and the task host keep of the environment of whoever started them. */
export const serviceEnvironment = (env: Partial<Environment>): Environment =>
  definedVariables(env, (name) => serviceVariable.test(name));

export function definedVariables(
  env: Partial<Environment>,
  keep: (name: string) => boolean = () => true,
): Environment {
  const defined: Environment = {};
  for (const [name, value] of Object.entries(env)) {
    if (value !== undefined && keep(name)) defined[name] = value;
  }
  return defined;
}
