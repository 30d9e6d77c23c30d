// Listing and searching files. Links are not followed, so a real root gives real paths.
import { dirname } from "node:path";
import { type Environment, OrcaError, definedVariables, literalRegExp } from "#protocol";
import type { Children } from "../base/children.ts";
import { addTo } from "../base/maps.ts";
import { ToolError } from "../base/tool-error.ts";
import { globsIn, matchingPaths } from "./glob.ts";
import { SECRET_MARGIN } from "./page.ts";

export interface Search {
  children: Children;
  env: Environment;
  root: string;
  rootIsFile?: boolean;
  /** From the root. Without a slash, it matches a file's name at any depth. */
  glob?: string;
  /** One of ripgrep's file types. */
  type?: string;
  /** Whether ignore files are passed over. */
  withIgnored?: boolean;
  maxDepth?: number;
  /** Searches only in folders of these names, wherever they are and although they are ignored. */
  inFolders?: string[];
  signal?: AbortSignal;
  timeoutMs?: number;
  maxOutputBytes?: number;
}

export interface Query {
  pattern: string;
  /** The pattern is plain text. */
  fixed?: boolean;
  ignoreCase?: boolean;
  /** A match may span lines, and `.` matches their ends. */
  multiline?: boolean;
}

/** Neither of ripgrep's engines takes the pattern. */
export class PatternError extends OrcaError {}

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
function narrowingArguments({ glob = "", type }: Search): string[] {
  if (type) return [`--type=${type}`];
  if (globsIn(glob).length > 1) return [];
  const name = /^(?:[^!{(]*\/)?([\w.*?{},-]+)$/.exec(glob)?.[1];
  return name && !/\*\*|\.\.|\{,|,\}|\{[^,]*(\}|$)|^[^{]*\}/.test(name)
    ? [`--type-add=wanted:${name}`, "--type=wanted"]
    : [];
}

const wanted = ({ glob, root, rootIsFile }: Search, paths: string[]): string[] =>
  (glob && !rootIsFile ? matchingPaths(glob, root, paths) : paths).sort();

function faultOf(message: string, { type }: Search): OrcaError {
  if (message.includes("unrecognized file type")) {
    return new ToolError(
      `ripgrep has no file type "${type}". Its types are such as js, ts, py, rust and go. Or give glob, as in "*.tsx".`,
    );
  }
  // Both engines give their view. The first is the clearer, unless it only lacks a feature.
  const first = /^error: (?!.*not supported)(.+)/m.exec(message);
  const reason = (first ?? /PCRE2: error compiling pattern at offset \d+: (.+)/.exec(message))?.[1];
  return reason ? new PatternError(reason) : new ToolError(`${message}\nTry a simpler pattern.`);
}

async function ripgrep(search: Search, args: string[], separator: string): Promise<Found<string>> {
  const { rgPath } = await import("@vscode/ripgrep");
  const common = [
    "--no-config",
    "--no-messages",
    "--no-require-git",
    "--hidden",
    ...(search.inFolders ?? []).map((name) => `--glob=${name}/`),
    ...(search.inFolders ?? []).slice(-1).map((name) => `--glob=**/${name}/**`),
    "--glob=!.git",
    "--null",
    // A log with one NUL in it would count as binary.
    ...(search.rootIsFile ? ["--text"] : []),
    ...(search.withIgnored ? ["--no-ignore"] : []),
    ...(search.maxDepth ? [`--max-depth=${search.maxDepth}`] : []),
  ];
  const result = await search.children.run({
    argv: [rgPath, ...common, ...narrowingArguments(search), ...args, "--", search.root],
    cwd: search.rootIsFile ? dirname(search.root) : search.root,
    // Enough to find the user's global ignore file.
    env: definedVariables(search.env, (name) => /^(HOME|USERPROFILE|XDG_CONFIG_HOME)$/.test(name)),
    signal: search.signal,
    timeoutMs: search.timeoutMs ?? TIMEOUT_MS,
    maxOutputBytes: search.maxOutputBytes,
    stopWhenFull: true,
  });
  const isPartial = result.timedOut || result.truncated;
  const fault = result.stderr.toString().trim();
  if (result.exitCode === null && !isPartial)
    throw new ToolError("The search was cut off. Try again.");
  if (result.exitCode === 2 && fault && result.stdout.length === 0) throw faultOf(fault, search);
  // What follows the last separator is nothing, or a part of an entry.
  return { items: result.stdout.toString().split(separator).slice(0, -1), isPartial };
}

/** The absolute paths of the files, sorted. */
export async function listFiles(search: Search): Promise<Found<string>> {
  const { items, isPartial } = await ripgrep(search, ["--files"], "\0");
  return { items: wanted(search, items), isPartial };
}

/** An escape, a class of characters, or a line break itself. */
const patternToken = /\\r\??\\n|\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\r?\n/g;

function queryArguments({ pattern, fixed, ignoreCase, multiline }: Query): string[] {
  const source = fixed ? literalRegExp(pattern) : pattern;
  // A line break in a pattern can only be meant to span lines, and to fit however they end.
  const regexp = source.replaceAll(patternToken, (token) =>
    /^(\\n|\r?\n)$/.test(token) ? "(?:\\r?\\n)" : token,
  );
  const spansLines = multiline || regexp.includes("\\r?\\n");
  return [
    "--engine=auto",
    "--crlf",
    "--with-filename",
    ...(spansLines ? ["--multiline"] : []),
    ...(multiline ? ["--multiline-dotall"] : []),
    ignoreCase ? "--ignore-case" : "--case-sensitive",
    `--regexp=${regexp}`,
  ];
}

/** What ripgrep printed after each file's name, by absolute path, sorted. */
async function entriesByFile(search: Search, args: string[]): Promise<Found<[string, string[]]>> {
  const { items, isPartial } = await ripgrep(search, args, "\n");
  const byPath = new Map<string, string[]>();
  for (const item of items) {
    const end = item.indexOf("\0");
    if (end < 0 || !item.startsWith(search.root)) continue;
    const path = item.slice(0, end);
    addTo(byPath, path, item.slice(end + 1));
  }
  const paths = wanted(search, [...byPath.keys()]);
  return { items: paths.map((path) => [path, byPath.get(path) ?? []]), isPartial };
}

/** Each file that has a match, and how many of its lines do. A match across lines counts once. */
export async function countMatches(
  search: Search,
  query: Query,
): Promise<Found<[path: string, count: number]>> {
  const { items, isPartial } = await entriesByFile(search, [...queryArguments(query), "--count"]);
  return { items: items.map(([path, [count]]) => [path, Number(count)]), isPartial };
}

/** Matching lines and their context, by absolute path. */
export async function searchFiles(
  search: Search,
  query: Query,
  { before, after }: { before: number; after: number },
): Promise<Found<[path: string, lines: FoundLine[]]>> {
  const { items, isPartial } = await entriesByFile(search, [
    ...queryArguments(query),
    "--line-number",
    "--no-heading",
    `--max-columns=${4 * MAX_SHOWN_COLUMNS + SECRET_MARGIN}`,
    "--max-columns-preview",
    `--before-context=${before}`,
    `--after-context=${after}`,
  ]);
  const linesOf = (path: string, entries: string[]) =>
    entries.flatMap((entry) => {
      const [, number, mark, text = ""] = /^(\d+)([:-])(.*?)\r?$/s.exec(entry) ?? [];
      return number ? { path, number: Number(number), text, isMatch: mark === ":" } : [];
    });
  return { items: items.map(([path, entries]) => [path, linesOf(path, entries)]), isPartial };
}
