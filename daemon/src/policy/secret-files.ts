// Which files are meant for secrets, and which are worth a look for them.
import { basename, join } from "node:path";
import { entriesIn } from "../base/files.ts";
import { repositoryOf } from "../base/repository.ts";
import type { Kind } from "./secrets/find.ts";

const MAX_FOLDERS = 400;
const MAX_DEPTH = 4;

const envFile = /^(\.env([.-].+)?|.+\.env|\.envrc|\.dev\.vars|\.npmrc)$/;
const keyFile = /^(id_(rsa|dsa|ecdsa|ed25519)|.+\.(pem|key|p8))$/;
const namedForSecrets =
  /(^|[._-])(secrets?|credentials?)(\.[\w.]*(json|ya?ml|toml|ini|txt|xml|properties|conf|cfg))?$|\.tf(vars|state)\b|^\.(netrc|pypirc)$/i;
const sample = /[.-](example|sample|template|dist)\b/;
const codeOrProse =
  /\.([cm]?[jt]sx?|vue|svelte|astro|pyi?|rb|erb|php|go|rs|java|kts?|scala|groovy|swift|dart|cs|fs|[ch](pp|xx)?|cc|mm?|exs?|erl|hs|ml|clj|lua|pl|pm|r|jl|zig|sql|proto|graphql|html?|s?css|less|mdx?|rst|adoc|tex|po|csv|tsv|log|patch|diff|map|snap|lock|sum|tsbuildinfo)$|-lock\.\w+$/i;
const binary =
  /\.(png|jpe?g|gif|webp|ico|svg|pdf|[ot]tf|woff2?|mp[34]|wav|zip|t?gz|xz|jar|class|pyc|[ao]|so|dll|exe|wasm|node|bin|db|sqlite3?)$/i;
const generatedFolder =
  /^(\.git|node_modules|vendor|target|dist|build|\.?venv|__pycache__|\.(next|nuxt|cache|tox|gradle|terraform|yarn|\w+_cache))$/;

const isEnvName = (name: string) => envFile.test(name) && !sample.test(name);
export const isStoreName = (name: string): boolean => isEnvName(name) || keyFile.test(name);
export const isTextName = (name: string): boolean =>
  (codeOrProse.test(name) || binary.test(name) || sample.test(name)) && !isStoreName(name);

export const isEnvFile = (path: string): boolean => isEnvName(basename(path));
export const mayHoldSecrets = (path: string): boolean => isStoreName(basename(path));

export function kindOfFile(path: string): Kind {
  const name = basename(path);
  if (isStoreName(name)) return "store";
  if (isTextName(name)) return "text";
  if (/[/\\](node_modules|site-packages|locales?|i18n)[/\\]/.test(path)) return "text";
  return "settings";
}

/** What such a file holds is no source, though it be committed. */
export const isForSecrets = (path: string): boolean =>
  mayHoldSecrets(path) || (namedForSecrets.test(basename(path)) && kindOfFile(path) !== "text");

/** The names of the files in each folder. */
export type Files = Map<string, string[]>;

/** The files near a folder's top, nearest first. It is bounded, since a workspace may be huge. */
export function filesNear(root: string, maxDepth = MAX_DEPTH): Files {
  const files: Files = new Map();
  const folders = [{ path: root, depth: 0 }];
  for (const { path, depth } of folders) {
    const names: string[] = [];
    files.set(path, names);
    for (const entry of entriesIn(path)) {
      if (!entry.isDirectory()) names.push(entry.name);
      else if (
        depth < maxDepth &&
        folders.length < MAX_FOLDERS &&
        !generatedFolder.test(entry.name)
      )
        folders.push({ path: join(path, entry.name), depth: depth + 1 });
    }
  }
  return files;
}

export const pathsAmong = (files: Files, isWanted: (name: string) => boolean): string[] =>
  [...files].flatMap(([folder, names]) => names.filter(isWanted).map((name) => join(folder, name)));

export function gitConfigsOf(workspace: string): string[] {
  const repository = repositoryOf(workspace);
  return repository
    ? [join(repository.commonDir, "config"), join(repository.gitDir, "config.worktree")]
    : [];
}
