// What --help says of a flag, and what a wrong command line is told.
import type { Options } from "yargs";
import { isTypoOf } from "./typos.ts";

/** The command that the words led to. */
export interface Reached {
  /** As in `orca sessions rename <id> <title..>`. */
  usage: string;
  /** Its flags and operands. */
  declared: Record<string, Options>;
  subcommands: string[];
}

/** Help leaves out yargs' column of types, so the description says what else was there. */
export function described<Flag extends Pick<Options, "choices" | "describe">>(flag: Flag): Flag {
  return flag.choices
    ? { ...flag, describe: `${flag.describe} [${flag.choices.join("|")}]` }
    : flag;
}

function adviceOnUnknown(name: string, words: string[], reached: Reached): string | undefined {
  const { usage, declared, subcommands } = reached;
  if (words.includes(name))
    return subcommands.length > 0 ? `Name one of: ${subcommands.join(", ")}.` : `Usage: ${usage}`;
  const meant = Object.keys(declared).find((flag) => isTypoOf(name, flag));
  if (meant && name.length > 1) return `Did you mean --${meant}?`;
  return name.length === 1 && usage.includes("..")
    ? "Words that start with a dash go after `--`. See --help."
    : undefined;
}

/** One of yargs' complaints as a line that says what to do. */
export function explain(complaint: string, words: string[], reached: Reached): string {
  const cause = complaint.replaceAll(/\s*\n\s*/g, " ").replace(/\.$/, "");
  if (cause.startsWith("Not enough non-option arguments")) return `Usage: ${reached.usage}`;

  const [, name, given, choices = ""] =
    /^Invalid values: Argument: (\S+), Given: (.*?), Choices: ((?:"[^"]*"(?:, )?)+)/.exec(cause) ??
    [];
  if (name) {
    const subject = new RegExp(`[<[]${name}\\b`).test(reached.usage) ? `The ${name}` : `--${name}`;
    return `${subject} is one of ${choices.replaceAll('"', "")}, not ${given}.`;
  }

  const [, missing] = /^Missing required argument: (\S+)$/.exec(cause) ?? [];
  if (missing) return `--${missing} is required. See --help.`;
  const [, valueless] = /^Not enough arguments following: (\S+)$/.exec(cause) ?? [];
  if (valueless) return `${valueless.length > 1 ? "--" : "-"}${valueless} needs a value.`;

  const [, unknown] = /^Unknown arguments?: ([^,]+)/.exec(cause) ?? [];
  return `${cause}. ${(unknown && adviceOnUnknown(unknown, words, reached)) ?? "See --help."}`;
}
