// What --help says of a flag, and what a wrong command line is told.
import { texts } from "#protocol/messages/cli/usage";
import type { Flag, Flags } from "./flags.ts";
import { isTypoOf } from "./typos.ts";

/** The command that the words led to. */
export interface Reached {
  /** As in `orca sessions rename <id> <title..>`. */
  usage: string;
  /** Its flags and operands. */
  declared: Flags;
  subcommands: string[];
}

/** Help leaves out yargs' column of types, so the description says what else was there. */
export function described<Declared extends Pick<Flag, "choices" | "help">>(flag: Declared) {
  const choices = flag.choices ? ` [${flag.choices.join("|")}]` : "";
  return { ...flag, describe: flag.help() + choices };
}

/** What yargs itself writes in help, by its English. Its complaints stay English, for `explain`. */
export const helpLabels = () => ({
  "Commands:": texts.commandsHeading(),
  "Positionals:": texts.operandsHeading(),
  "Options:": texts.optionsHeading(),
  "Show help": texts.helpHelp(),
  "Show version number": texts.versionHelp(),
  "aliases:": texts.aliases(),
  "default:": texts.default(),
  default: texts.defaultCommand(),
});

function adviceOnUnknown(name: string, words: string[], reached: Reached): string | undefined {
  const { usage, declared, subcommands } = reached;
  if (words.includes(name))
    return subcommands.length > 0
      ? texts.nameOneOf({ names: subcommands.join(", ") })
      : texts.usage({ usage });
  const meant = Object.keys(declared).find((flag) => isTypoOf(name, flag));
  if (meant && name.length > 1) return texts.didYouMean({ flag: meant });
  return name.length === 1 && usage.includes("..") ? texts.dashes() : undefined;
}

/** One of yargs' complaints as a line that says what to do. */
export function explain(complaint: string, words: string[], reached: Reached): string {
  const cause = complaint.replaceAll(/\s*\n\s*/g, " ").replace(/\.$/, "");
  if (cause.startsWith("Not enough non-option arguments"))
    return texts.usage({ usage: reached.usage });

  const [, name, given = "", choices = ""] =
    /^Invalid values: Argument: (\S+), Given: (.*?), Choices: ((?:"[^"]*"(?:, )?)+)/.exec(cause) ??
    [];
  if (name) {
    const values = { name, choices: choices.replaceAll('"', ""), given };
    return new RegExp(`[<[]${name}\\b`).test(reached.usage)
      ? texts.operandChoices(values)
      : texts.flagChoices(values);
  }

  const [, missing] = /^Missing required argument: (\S+)$/.exec(cause) ?? [];
  if (missing) return texts.required({ name: missing });
  const [, valueless] = /^Not enough arguments following: (\S+)$/.exec(cause) ?? [];
  if (valueless) return texts.needsValue({ flag: (valueless.length > 1 ? "--" : "-") + valueless });
  const [, one, other] = /^Arguments (\S+) and (\S+) are mutually exclusive$/.exec(cause) ?? [];
  if (one && other) return texts.exclusive({ one, other });

  const [, names] = /^Unknown arguments?: (.+)/.exec(cause) ?? [];
  if (!names) return texts.otherFault({ cause });
  const [first = "", ...others] = names.split(", ");
  const advice = adviceOnUnknown(first, words, reached) ?? texts.seeHelp();
  return texts.unknown({ count: 1 + others.length, names, advice });
}
