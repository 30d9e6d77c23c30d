import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { decodeText } from "../base/text.ts";
import { isBinary } from "./file.ts";

/** Comparing gives up on a rewrite of a long file. */
const TIMEOUT_MS = 250;

/** A side is undefined where there is no such file. */
type Sides = [
  name: string,
  before: Buffer | undefined,
  after: Buffer | undefined,
  newName?: string,
];

const labelsOf = (...[name, before, after, newName = name]: Sides) =>
  [before ? `a/${name}` : "/dev/null", after ? `b/${newName}` : "/dev/null"] as const;

function summaryOf(...sides: Sides): string {
  const [name, before, after, newName = name] = sides;
  const [from, to] = labelsOf(...sides);
  const head = after && name === newName ? "" : `--- ${from}\n+++ ${to}\n`;
  return `${head}${newName}: ${before?.length ?? 0} bytes become ${after?.length ?? 0} bytes`;
}

const textOf = (bytes?: Buffer) => (bytes ? decodeText(bytes).replaceAll("\r\n", "\n") : "");

/** Undefined if it would take more than `timeout` milliseconds. */
export function diffWithin(timeout: number, ...sides: Sides): string | undefined {
  const [, before, after] = sides;
  if (before && isBinary(before)) return `${summaryOf(...sides)} (binary)\n`;
  const [from, to] = labelsOf(...sides);
  const options = { context: 3, timeout, headerOptions: FILE_HEADERS_ONLY };
  return createTwoFilesPatch(
    from,
    to,
    textOf(before),
    textOf(after),
    undefined,
    undefined,
    options,
  );
}

/** A unified diff for people to read. */
export const diffOf = (...sides: Sides): string =>
  diffWithin(TIMEOUT_MS, ...sides) ?? `${summaryOf(...sides)} (too many changes to show)\n`;
