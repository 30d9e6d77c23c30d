// The files that the user's git settings consist of, found without running git.
import { dirname, isAbsolute, resolve } from "node:path";
import type { Environment } from "#protocol";
import { textOrEmpty } from "../../base/files.ts";
import { expandHome, homePaths, pathsIn } from "./paths.ts";

const MAX_CONFIGS = 32;

/** `path` is the key of `[include]` and `[includeIf]`. */
const pathSetting =
  /(?:^|\])[ \t]*(path|excludesfile|attributesfile|template|templatedir|hookspath|ignorerevsfile|sslcainfo|sslcapath)[ \t]*=[ \t]*(?:"([^"\r\n]+)"|([^#;\r\n]+))/gim;

/**
 * The config files with all that they include, and the other files that they name.
 *
 * @param mayFollow Whether to take a config file's word for what else is needed.
 */
export function gitSettingsOf(
  home: string,
  env: Environment,
  mayFollow: (config: string) => boolean = () => true,
): { configs: string[]; named: string[] } {
  const configs = new Set([
    ...homePaths([".gitconfig", ".config/git/config"], home, env),
    ...pathsIn(["GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM"], home, env),
  ]);
  const named: string[] = [];
  for (const config of configs) {
    const settings = [...textOrEmpty(config).matchAll(pathSetting)];
    if (settings.length === 0 || !mayFollow(config)) continue;
    for (const [, key = "", quoted, bare = ""] of settings) {
      const path = expandHome(quoted ?? bare.trim(), home);
      if (key.toLowerCase() !== "path") named.push(path);
      else if (configs.size < MAX_CONFIGS) configs.add(resolve(dirname(config), path));
    }
  }
  return { configs: [...configs], named: named.filter((path) => isAbsolute(path)) };
}
