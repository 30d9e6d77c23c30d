// The kinds of flags and operands.
import type { InferredOptionTypes, Options } from "yargs";
import { OrcaError } from "#protocol";
import { texts } from "#protocol/messages/cli/flags";

/** An entry of the catalogue, not yet called. */
export type Help = () => string;
export type Flag = Options & { help: Help };
export type Flags = Record<string, Flag>;
export type Args<Declared extends Flags> = InferredOptionTypes<Declared>;

export const toggle = (help: Help) => ({ type: "boolean", help }) as const;
export const text = (help: Help) => ({ type: "string", requiresArg: true, help }) as const;

export const word = (help: Help) => ({ type: "string", help }) as const;
export const requiredWord = (help: Help) => ({ ...word(help), demandOption: true }) as const;
export const words = (help: Help) =>
  ({
    type: "string",
    array: true,
    default: [] as string[],
    get defaultDescription() {
      return texts.noWords();
    },
    help,
  }) as const;

export const json = toggle(texts.jsonHelp);
export const sessionId = requiredWord(texts.sessionIdHelp);
export const optionalSessionId = word(texts.optionalSessionIdHelp);

/** The last of the values of a flag that was given more than once. */
export const lastOf = <Value>(value: Value | Value[]): Value =>
  Array.isArray(value) ? (value.at(-1) as Value) : value;

function numeric(name: string, help: Help, pattern: RegExp, refusal: typeof texts.notCount) {
  const coerce = (given: string | string[]): number => {
    const value = lastOf(given);
    if (pattern.test(value) && Number(value) <= Number.MAX_SAFE_INTEGER) return Number(value);
    throw new OrcaError(refusal({ name, value }));
  };
  return { requiresArg: true, help, coerce } as const;
}

export const count = (name: string, help: Help) => numeric(name, help, /^\d+$/, texts.notCount);
export const amount = (name: string, help: Help) =>
  numeric(name, help, /^(\d+\.?\d*|\.\d+)(e-?\d+)?$/, texts.notAmount);
