// The files that a command names. The sandbox is the guard; this lets rules and approvals see them first.
import { isAbsolute, join, sep } from "node:path";
import picomatch from "picomatch";
import { namesIn } from "../../base/files.ts";
import { against, realPathOf } from "../../base/real-path.ts";
import { expandHome } from "../places.ts";
import type { Command, Trail } from "./script.ts";
import { type Word, isOption, programOf, textOf } from "./words.ts";

/** The real path of a word, or nothing when only running the command would tell. */
export type Locate = (word: Word, trail: Trail) => string | undefined;

const MAX_PATH_LENGTH = 1024;

export const locatorFrom =
  (cwd: string, home: string): Locate =>
  (word, trail) => {
    let path: string | undefined = cwd;
    for (const { kind, text } of [...trail, word]) {
      const step = expandHome(text, home);
      if (kind === "computed" || step.length > MAX_PATH_LENGTH) path = undefined;
      else path = isAbsolute(step) ? step : path && against(path, step);
    }
    return path && realPathOf(path);
  };

export const MAX_MATCHES = 1000;

/** The real paths that the shell would find for an absolute path with wildcards in it. */
export function matchesOf(pattern: string): string[] {
  let paths: string[] = [sep];
  for (const part of pattern.split(sep).filter(Boolean)) {
    const matches = /[*?[]/.test(part) && picomatch(part, { noextglob: true, nonegate: true });
    const namesOf = (folder: string) =>
      matches ? namesIn(folder).filter((name) => matches(name)) : [part];
    paths = paths
      .flatMap((folder) => namesOf(folder).map((name) => join(folder, name)))
      .slice(0, MAX_MATCHES);
  }
  return paths.map((path) => realPathOf(path));
}

export const operandsOf = (words: Word[]): Word[] =>
  words.slice(1).filter((word) => !isOption(word));

const readsNoContent =
  /^(:|basename|cd|chmod|date|dirname|echo|exit|expr|false|mkdir|printf|rm|rmdir|seq|sleep|test|touch|tr|true|type|which)$/;

/** Whether it takes names, and tells nothing of what the files hold. */
export const onlyNamesFiles = ({ words }: Command): boolean =>
  readsNoContent.test(programOf(words)) ||
  /^(ls|stat|git (check-ignore|ls-files|status))( |$)/.test(textOf(words));

/** Any argument may be a file, and so may the value of `--file=x`, `if=x`, `@x` or git's `HEAD:x`. */
export function wordsRead({ words }: Command): Word[] {
  if (readsNoContent.test(programOf(words))) return [];
  const revision = programOf(words) === "git" ? /^[\w~^@{}/.-]*:(?=\S+$)(?!\/)/ : "";
  return words.slice(1).flatMap((word) => {
    const text = word.text.replace(revision, "").replace(/^([\w-]+=@?|@|-\w(?=[~/]))/, "");
    return text.startsWith("-") && word.kind === "literal" ? [] : [{ ...word, text }];
  });
}

export function wordsWritten({ words }: Command): Word[] {
  const program = programOf(words);
  const operands = operandsOf(words);
  if (/^(chmod|mkdir|mv|rm|rmdir|tee|touch|truncate|unlink)$/.test(program)) return operands;
  if (/^(cp|install|ln|rsync)$/.test(program)) return operands.slice(-1);
  const editsInPlace = words.some(({ text }) => /^(-[a-z]*i|--in-place)/.test(text));
  return /^(sed|perl)$/.test(program) && editsInPlace ? operands.slice(1) : [];
}
