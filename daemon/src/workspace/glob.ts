// Globs over trees whose names hold a glob's own signs, as routes do: `app/(shop)/[...slug]/page.tsx`.
import { basename } from "node:path";
import { relativePosix } from "../base/real-path.ts";
import picomatch from "picomatch";

/** An escape or the start of an extglob, which stay; or parentheses or braces that offer no choice. */
const plainGroup = /\\.|(?<![@?+*!])\([^()|]*\)|\{(?![^{}]*(?:,|\w\.\.\w))[^{}]*\}/g;
/** An escape, or brackets: a class of characters, or part of a name. */
const brackets = /\\.|\[\[[^[\]/]+\]\]|\[[^\]/]+\]/g;

const escaped = (text: string) => text.replaceAll(/[[\](){}+]/g, "\\$&");
const isEscape = (token: string) => token.startsWith("\\");
const withPlainGroups = (glob: string) =>
  glob.replaceAll(plainGroup, (token) => (isEscape(token) ? token : escaped(token)));
const compile = (glob: string) => picomatch(glob, { dot: true, posix: true });

/** Claude Code takes several globs in one, as in `*.js,*.py` or `*.ts !*.test.ts`. */
export function globsIn(glob: string): string[] {
  const parts = glob.match(/(?:\{[^{}]*\}|[^\s,])+/g) ?? [];
  const isList = parts.every((part) => part.includes("*")) && !/\{[^}]*\{/.test(glob);
  return isList && parts.length > 1 ? parts : [glob];
}

/**
 * Splits a glob into its fixed start and the rest. The start goes on through a name that looks like
 * a pattern, if there is something of that very name.
 */
export function splitGlob(
  glob: string,
  exists: (path: string) => boolean,
): { base: string; rest: string } {
  if (!glob.includes("/") || glob.startsWith("!") || globsIn(glob).length > 1)
    return { base: "", rest: glob };
  const parts = glob.split("/");
  const names: string[] = [];
  for (const part of parts) {
    const name = part.replaceAll(/\\(.)/g, "$1");
    const isPattern = /[*?[{(]/.test(withPlainGroups(part).replaceAll(/\\./g, ""));
    if (isPattern && (/[*?]/.test(part) || !exists([...names, name].join("/")))) break;
    names.push(name);
  }
  const rest = parts.slice(names.length).join("/");
  return { base: names.join("/") || (glob.startsWith("/") ? "/" : ""), rest: rest && `./${rest}` };
}

/** Brackets stand for themselves if one of `names` has them in that place, and are a class otherwise. */
function withPlainBrackets(glob: string, names: string[]): string {
  return glob.replaceAll(brackets, (token, at: number) => {
    if (isEscape(token)) return token;
    const loose = glob.replaceAll(brackets, (other, otherAt: number) =>
      isEscape(other) ? other : otherAt === at ? escaped(other) : "?*",
    );
    const fits = compile(loose.replace(/^!(?!\()/, ""));
    return names.some((name) => name.includes(token) && fits(name)) ? escaped(token) : token;
  });
}

/** Those of the paths under `root` that match any glob of the list, and none that it rules out. */
export function matchingPaths(list: string, root: string, paths: string[]): string[] {
  const globs = globsIn(list);
  const excluding = globs.filter((glob) => glob.startsWith("!"));
  const including = globs.filter((glob) => !excluding.includes(glob));
  const found = including.flatMap((glob) => matchingOne(glob, root, paths));
  return excluding.reduce(
    (left, glob) => matchingOne(glob, root, left),
    including.length > 0 ? [...new Set(found)] : paths,
  );
}

/** Without a slash, a glob matches a name at any depth. */
function matchingOne(glob: string, root: string, paths: string[]): string[] {
  const names = paths.map((path) =>
    glob.includes("/") ? relativePosix(root, path) : basename(path),
  );
  const matches = compile(withPlainBrackets(withPlainGroups(glob), names));
  return paths.filter((_, index) => matches(names[index] ?? ""));
}

/** The folders that a glob names outright or as a choice, such as `dist` or `{dist,build}`. */
export const foldersNamedIn = (glob = ""): string[] =>
  glob
    .split("/")
    .slice(0, -1)
    .filter((part) => /^\.?[\w@-][\w.@-]*$|^\{[\w.-]+(,[\w.-]+)+\}$/.test(part));
