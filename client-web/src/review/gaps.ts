// The unchanged lines around a file's hunks.
import { type Hunk, linesOf, rangeOf } from "../content/diff-lines.ts";

/** As many as the daemon puts on either side of a change. */
const CONTEXT_LINES = 3;

export interface Gap {
  /** The number of its first line in the new file. */
  start: number;
  /** Infinite after the last hunk, until the file has been read. */
  length: number;
  /** What to add to a number for that of the old file. */
  shift: number;
}

export const linesOfText = (text: string): string[] =>
  text ? text.replace(/\r?\n$/, "").split(/\r?\n/) : [];

/** The gap before each hunk, and then the one after the last. */
export function gapsOf(hunks: Hunk[], lineCount: number | undefined): Gap[] {
  let start = 1;
  const gaps = hunks.map(({ text }): Gap => {
    const { before, after, length } = rangeOf(text);
    const gap = { start, length: Math.max(0, after - start), shift: before - after };
    start = after + length;
    return gap;
  });
  const end = linesOf(hunks.at(-1)?.text ?? "").slice(-CONTEXT_LINES);
  const mayGoOn = end.filter(({ kind }) => kind === "context").length === CONTEXT_LINES;
  const { before = 0, after = 0 } = end.at(-1) ?? {};
  const length = mayGoOn ? Math.max(0, (lineCount ?? Infinity) + 1 - start) : 0;
  return [...gaps, { start, length, shift: before - after }];
}

/** False if the file was read at another time than its diff, or if a mask took in line ends. */
export const agreesWith = (hunks: Hunk[], lines: string[]): boolean =>
  hunks.every((hunk) =>
    linesOf(hunk.text).every(
      ({ after, text }) => !after || lines[after - 1]?.trim() === text.trim(),
    ),
  );

/** Part of a gap as a hunk that changes nothing. `from` and `to` count from the gap's start. */
export function hunkIn({ start, shift }: Gap, lines: string[], from: number, to: number): Hunk {
  const [first, count] = [start + from, to - from];
  const rows = lines.slice(first - 1, first - 1 + count).map((line) => ` ${line}\n`);
  const id = `@@ -${first + shift},${count} +${first},${count} @@`;
  return { id, text: `${id}\n${rows.join("")}` };
}
