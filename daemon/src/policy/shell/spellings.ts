// How a rule's pattern meets one command of a script.
import { type Rule, matchesText } from "../rules.ts";
import type { Command } from "./script.ts";
import { type Word, fromSubcommand, isOption, programOf } from "./words.ts";

/** An allowance covers a command as it is written, and not a look-alike. */
export function allowsCommand(rule: Rule, { words, assignments, wrapper }: Command): boolean {
  const written = [...assignments, ...words.map((word) => word.source)];
  if (matchesText(rule, written.join(" "))) return true;
  // `timeout 60 make *` names the inner program, and `timeout *` does not.
  const isNamed =
    rule.pattern
      ?.split(/[ *]/)
      .slice(1)
      .includes(words[0]?.source ?? " ") === true;
  return isNamed && wrapper !== undefined && allowsCommand(rule, wrapper);
}

const longOptions = new Map([
  ["--recursive", "-r"],
  ["--force", "-f"],
  ["--global", "-g"],
]);

/** `-rf`, `-f -R` and `--force --recursive` all come to `-f` and `-r`. */
const flagsOf = (texts: string[]) =>
  texts
    .map((text) => longOptions.get(text) ?? text)
    .flatMap((text) =>
      /^-[a-zA-Z]+$/.test(text)
        ? text
            .slice(1)
            .replace("R", "r")
            .split("")
            .map((letter) => `-${letter}`)
        : [text],
    );

/** Whether the command has the pattern's options, in any order and place, and its other words. */
function matchesReordered(rule: Rule, program: string, args: Word[]): boolean {
  const tokens = rule.pattern?.split(" ") ?? [];
  const isFlag = (token: string) => /^--?[\w-]+\*?$/.test(token);
  const wanted = flagsOf(tokens.filter(isFlag).map((token) => token.replace("*", "")));
  const given = flagsOf(args.filter(isOption).map((word) => word.text));
  if (wanted.length === 0 || !wanted.every((flag) => given.includes(flag))) return false;
  const rest = tokens.flatMap((token) =>
    isFlag(token) ? (token.endsWith("*") ? ["*"] : []) : [token],
  );
  const operands = args.filter((word) => !isOption(word)).map((word) => word.text);
  return matchesText({ ...rule, pattern: rest.join(" ") }, [program, ...operands].join(" "));
}

/** A restriction also catches the program by its path, quoted, or with its options moved about. */
export function restrictsCommand(rule: Rule, command: Command): boolean {
  const { words } = command;
  const program = programOf(words);
  const spellings = [words.slice(1), fromSubcommand(words)];
  return (
    allowsCommand(rule, command) ||
    spellings.some(
      (args) =>
        matchesText(rule, [program, ...args.map((word) => word.text)].join(" ")) ||
        matchesReordered(rule, program, args),
    )
  );
}

/** Whether an argument that is known only at run time could make the restriction match. */
export function mayRestrictCommand({ pattern = "" }: Rule, { words }: Command): boolean {
  const args = fromSubcommand(words);
  const unknown = args.findIndex((word) => word.kind === "computed");
  if (unknown < 0) return false;
  const known = [programOf(words), ...args.slice(0, unknown).map((word) => word.text), ""].join(
    " ",
  );
  return pattern.startsWith(known);
}
