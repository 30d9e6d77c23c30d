// How a command is declared. `commands/sessions.ts` is a typical one.
import type { InferredOptionTypes, Options, PositionalOptions } from "yargs";
import { OrcaError } from "#protocol";
import type { Context } from "./context.ts";

type Flags = Record<string, Options>;
type Operands = Record<string, PositionalOptions>;

/** Resolves to the exit code, or to nothing for 0. */
type Run<Args> = (args: Args, context: Context) => Promise<number | void> | number | void;

export interface Command {
  /** The `<required>` and `[optional]` words of the usage line. All words after `--` are operands. */
  operands?: Operands;
  /** Subcommands take their parent's flags too, except those that are `global: false`. */
  flags?: Flags;
  subcommands?: Entry[];
  run: Run<never>;
}

/** A usage line such as `rename <id> <title..>` (or several spellings), a summary and the command. */
export type Entry = [
  usage: string | string[],
  summary: string,
  command: Command | (() => Promise<Command>),
];

export type Args<Declared extends Flags> = InferredOptionTypes<Declared>;

/** Gives `run` the types of the operands and flags. */
export const command = <const O extends Operands = {}, const F extends Flags = {}>(declared: {
  operands?: O;
  flags?: F;
  subcommands?: Entry[];
  run: Run<Args<O> & Args<F>>;
}): Command => declared;

/** A command with subcommands, which is `alone` when none is named. */
export const group = (alone: Command, subcommands: Entry[]): Command => ({
  flags: Object.fromEntries(
    Object.entries(alone.flags ?? {}).map(([name, flag]) => [name, { ...flag, global: false }]),
  ),
  run: alone.run,
  subcommands,
});

export const toggle = (describe: string) => ({ type: "boolean", describe }) as const;
export const text = (describe: string) =>
  ({ type: "string", requiresArg: true, describe }) as const;

export const word = (describe: string) => ({ type: "string", describe }) as const;
export const requiredWord = (describe: string) =>
  ({ ...word(describe), demandOption: true }) as const;
export const words = (describe: string) =>
  ({
    type: "string",
    array: true,
    default: [] as string[],
    defaultDescription: "none",
    describe,
  }) as const;

export const json = toggle("Print JSON");
export const sessionId = requiredWord("A session id, or a unique prefix of one");
export const optionalSessionId = word(
  "A session id or unique prefix; by default this folder's latest",
);

/** The last of the values of a flag that was given more than once. */
export const lastOf = <Value>(value: Value | Value[]): Value =>
  Array.isArray(value) ? (value.at(-1) as Value) : value;

function numeric(name: string, describe: string, pattern: RegExp, expected: string) {
  const coerce = (given: string | string[]): number => {
    const value = lastOf(given);
    if (pattern.test(value) && Number(value) <= Number.MAX_SAFE_INTEGER) return Number(value);
    throw new OrcaError(`--${name} takes ${expected}, not "${value}".`);
  };
  return { requiresArg: true, describe, coerce } as const;
}

export const count = (name: string, describe: string) =>
  numeric(name, describe, /^\d+$/, "a whole number of 0 or more");
export const amount = (name: string, describe: string) =>
  numeric(name, describe, /^(\d+\.?\d*|\.\d+)(e-?\d+)?$/, "a number of 0 or more");
