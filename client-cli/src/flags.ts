// The kinds of flags and operands.
import type { InferredOptionTypes, Options } from "yargs";
import { OrcaError } from "#protocol";

export type Flags = Record<string, Options>;
export type Args<Declared extends Flags> = InferredOptionTypes<Declared>;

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
