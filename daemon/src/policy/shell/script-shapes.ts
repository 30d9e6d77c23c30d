// Everything that a shell command would run, and every file that it redirects.
import type { Word } from "./words.ts";

/** The operands of each `cd` that comes before something, in order. */
export type Trail = Word[];

interface Redirect {
  target: Word;
  trail: Trail;
}

export interface Command {
  words: Word[];
  trail: Trail;
  /** The `NAME=value` words before the program, as written. */
  assignments: string[];
  /** The command that starts it with its own arguments, such as `env` or `xargs`. */
  wrapper?: Command;
  /** Its standard input is a pipe, a file or another command's output, and so not in the script. */
  isFed: boolean;
}

export interface Script {
  /** Those inside substitutions, wrappers and `sh -c` included. */
  commands: Command[];
  writes: Redirect[];
  reads: Redirect[];
  /** Every value that it gives to each variable, as written. */
  variables: Map<string, string[]>;
  /** False when some of it could not be parsed, so that the lists above may lack something. */
  parsed: boolean;
  /** It runs a program or shell code whose text is known only at run time. */
  computesCode: boolean;
  /** It sets variables or defines functions, which can change what its commands mean. */
  altersShell: boolean;
}
