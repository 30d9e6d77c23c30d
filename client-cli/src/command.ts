// How a command is declared. `commands/sessions.ts` is a typical one.
import type { PositionalOptions } from "yargs";
import type { Context } from "./context.ts";
import type { Args, Flags, Help } from "./flags.ts";

export * from "./flags.ts";

type Operands = Record<string, PositionalOptions & { help: Help }>;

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
  summary: Help,
  command: Command | (() => Promise<Command>),
];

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
