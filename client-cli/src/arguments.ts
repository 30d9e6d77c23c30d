// Prepares the command line for yargs, which would read some of the user's words as syntax.
import { OrcaError } from "#protocol";
import { texts } from "#protocol/messages/cli/usage";
import type { Flags } from "./flags.ts";

/** No argument can hold a NUL, so one in front marks a word that is only text. */
const LITERAL = "\0";

const modeCommands = new Map([
  ["server", "app-server"],
  ["acp", "acp"],
]);

/** A lone dash, a Markdown list and the like, a negative number, and yargs' implicit `help` command. */
const isText = (word: string, index: number) =>
  /^-($|[\d.]|[^=\s]*\s)/.test(word) || (word === "help" && index > 0);

function protect(word: string, index: number): string {
  if (isText(word, index)) return LITERAL + word;
  // yargs drops the quotes of --flag="value".
  return word.replace(/^(--[\w-]+=)(?=["'])/, `$1${LITERAL}`);
}

/** `--mode=server`, `--mode=acp`, `-p PROMPT`, `help COMMAND` and `version` are other spellings. */
function respell(words: string[], commandNames: Set<string>): string[] {
  if (words[0] === "help" && commandNames.has(words[1] ?? "")) return [...words.slice(1), "--help"];
  if (words.join(" ") === "version") return ["--version"];
  for (const [index, word] of words.entries()) {
    if (commandNames.has(word)) break;
    const next = words[index + 1];
    if (word === "-p" || word === "--print") {
      const marked = next === "resume" ? words.with(index + 1, LITERAL + next) : words;
      return ["exec", ...marked.toSpliced(index, 1)];
    }
    const mode = word === "--mode" ? next : /^--mode=(.*)/.exec(word)?.[1];
    const name = modeCommands.get(mode ?? "");
    if (name) return [name, ...words.toSpliced(index, word === "--mode" ? 2 : 1)];
  }
  return words;
}

export function prepareArguments(words: string[], commandNames: Set<string>): string[] {
  if (words[0] === "--get-yargs-completions") return words;
  const end = words.includes("--") ? words.indexOf("--") : words.length;
  return [
    ...respell(words.slice(0, end).map(protect), commandNames),
    ...words.slice(end + 1).map((word) => LITERAL + word),
  ];
}

/** yargs reads `--plan=yes` as false, and `--no-verifier` as the text flag's value. */
export function refuseMisusedFlags(words: string[], declared: Flags): void {
  for (const word of words) {
    const [, negation, name = "", value] = /^--(no-)?([\w-]+)(?:=(.*))?$/s.exec(word) ?? [];
    const flag = Object.hasOwn(declared, name) ? declared[name] : undefined;
    if (flag?.type === "boolean" && !["true", "false", undefined].includes(value))
      throw new OrcaError(texts.takesNoValue({ name }));
    if (negation && flag?.type === "string" && !flag.coerce)
      throw new OrcaError(
        texts.unknown({ count: 1, names: `no-${name}`, advice: texts.seeHelp() }),
      );
  }
}

/** Undoes the marks of {@link prepareArguments} in a parsed value or a message. */
export function unmarked<Value>(value: Value): Value {
  if (Array.isArray(value)) return value.map(unmarked) as Value;
  return typeof value === "string" ? (value.replaceAll(LITERAL, "") as Value) : value;
}
