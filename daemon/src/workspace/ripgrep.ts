// Listing and searching files. Links are not followed, so a real root gives real paths.
import { basename, dirname, relative, sep } from "node:path";
import picomatch from "picomatch";
import { type Environment, OrcaError, definedVariables } from "#protocol";
import type { Children } from "../base/children.ts";
import { SECRET_MARGIN } from "./page.ts";

export interface Search {
  children: Children;
  env: Environment;
  root: string;
  rootIsFile?: boolean;
  /** From the root. Without a slash, it matches a file's name at any depth. */
  glob?: string;
  signal?: AbortSignal;
  timeoutMs?: number;
}

export interface Found<Item> {
  items: Item[];
  /** The search was stopped at its limit of time or output. */
  isPartial: boolean;
}

export interface FoundLine {
  path: string;
  number: number;
  text: string;
  isMatch: boolean;
}

const TIMEOUT_MS = 30_000;
export const MAX_SHOWN_COLUMNS = 400;

/** ripgrep's own `--glob` would override .gitignore, which a file type does not. */
function narrowingArguments(glob = ""): string[] {
  const name = /^(?:[^!{(]*\/)?([\w.*?{},-]+)$/.exec(glob)?.[1];
  return name && !/\*\*|\.\.|\{,|,\}/.test(name)
    ? [`--type-add=wanted:${name}`, "--type=wanted"]
    : [];
}

function globTest({ glob, root, rootIsFile }: Search): (path: string) => boolean {
  if (!glob || rootIsFile) return () => true;
  const matches = picomatch(glob, { dot: true });
  if (!glob.includes("/")) return (path) => matches(basename(path));
  return (path) => matches(relative(root, path).replaceAll(sep, "/"));
}

async function ripgrep(search: Search, args: string[], separator: string): Promise<Found<string>> {
  const { rgPath } = await import("@vscode/ripgrep");
  const common = [
    "--no-config",
    "--no-messages",
    "--no-require-git",
    "--hidden",
    "--glob=!.git",
    "--null",
  ];
  const result = await search.children.run({
    argv: [rgPath, ...common, ...narrowingArguments(search.glob), ...args, "--", search.root],
    cwd: search.rootIsFile ? dirname(search.root) : search.root,
    // Enough to find the user's global ignore file.
    env: definedVariables(search.env, (name) => /^(HOME|USERPROFILE|XDG_CONFIG_HOME)$/.test(name)),
    signal: search.signal,
    timeoutMs: search.timeoutMs ?? TIMEOUT_MS,
    stopWhenFull: true,
  });
  const isPartial = result.timedOut || result.truncated;
  const fault = result.stderr.toString().trim();
  if (result.exitCode === null && !isPartial)
    throw new OrcaError("The search was cut off. Try again.");
  if (result.exitCode === 2 && fault && result.stdout.length === 0) throw new OrcaError(fault);
  // What follows the last separator is nothing, or a part of an entry.
  return { items: result.stdout.toString().split(separator).slice(0, -1), isPartial };
}

/** The absolute paths of the files that no ignore file excludes, sorted. */
export async function listFiles(search: Search): Promise<Found<string>> {
  const { items, isPartial } = await ripgrep(search, ["--files"], "\0");
  return { items: items.filter(globTest(search)).sort(), isPartial };
}

/** Matching lines and their context, by absolute path. */
export async function searchFiles(
  search: Search,
  { pattern, ignoreCase, context = 0 }: { pattern: string; ignoreCase?: boolean; context?: number },
): Promise<Found<[path: string, lines: FoundLine[]]>> {
  const args = [
    "--engine=auto",
    "--crlf",
    "--line-number",
    "--with-filename",
    "--no-heading",
    `--max-columns=${4 * MAX_SHOWN_COLUMNS + SECRET_MARGIN}`,
    "--max-columns-preview",
    `--context=${context}`,
    ignoreCase ? "--ignore-case" : "--case-sensitive",
    `--regexp=${pattern}`,
  ];
  const { items, isPartial } = await ripgrep(search, args, "\n");
  const byPath = new Map<string, FoundLine[]>();
  for (const item of items) {
    const [path = ""] = item.split("\0", 1);
    const [, number, mark, text = ""] =
      /^(\d+)([:-])(.*?)\r?$/s.exec(item.slice(path.length + 1)) ?? [];
    if (!number || !path.startsWith(search.root)) continue;
    const lines = byPath.get(path) ?? [];
    lines.push({ path, number: Number(number), text, isMatch: mark === ":" });
    byPath.set(path, lines);
  }
  const isWanted = globTest(search);
  const files = [...byPath].filter(([path]) => isWanted(path));
  return { items: files.sort(([a], [b]) => (a < b ? -1 : 1)), isPartial };
}
