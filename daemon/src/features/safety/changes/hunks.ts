// Two versions of a text file as the hunks of a unified diff.
import { encodingOf, hasZeroByte } from "../../../base/encoding.ts";
import { type Steps, yieldIfBusy, isStride, paced } from "../../../base/steps.ts";
import { decodeText } from "../../../base/text.ts";
import { digestOf } from "../../../workspace/file.ts";
import { type Region, bytesOf, comparing, hasTooMany, splitting } from "./lines.ts";

const CONTEXT_LINES = 3;
const PIECE_LENGTH = 256 * 1024;

interface Hunk {
  regions: Region[];
  /** How many lines the hunks before it add. */
  shift: number;
}

export interface Comparison {
  old: string[];
  hunks: Hunk[];
  added: number;
  removed: number;
}

/** What turns a line of bytes into text: for the old version, and for the new. */
type Readers = [(line: string) => string, (line: string) => string];

function* grouping(old: string[], now: string[]): Steps<Comparison> {
  const hunks: Hunk[] = [];
  let [added, removed] = [0, 0];
  for (const [index, region] of (yield* comparing(old, now)).entries()) {
    const group = hunks.at(-1)?.regions;
    if (group && region.start - (group.at(-1)?.end ?? 0) <= 2 * CONTEXT_LINES) group.push(region);
    else hunks.push({ regions: [region], shift: added - removed });
    added += region.lines.length;
    removed += region.end - region.start;
    if (isStride(index)) yield;
  }
  return { old, hunks, added, removed };
}

/** Undefined if a version is binary, or has too many lines. */
export async function compare(from: Buffer, to: Buffer): Promise<Comparison | undefined> {
  if (hasZeroByte(from) || hasZeroByte(to)) return undefined;
  const [old, now] = [await paced(splitting(from)), await paced(splitting(to))];
  return hasTooMany(old) || hasTooMany(now) ? undefined : paced(grouping(old, now));
}

/** A hunk's id stays the same when other hunks of the file are kept or reverted. */
export async function idsOf({ old, hunks }: Comparison): Promise<string[]> {
  const seen = new Map<string, number>();
  const ids: string[] = [];
  for (const { regions } of hunks) {
    const sides = regions.map(({ start, end, lines }) => [old.slice(start, end), lines]);
    const digest = digestOf(JSON.stringify(sides)).slice(0, 12);
    seen.set(digest, (seen.get(digest) ?? 0) + 1);
    ids.push(`${digest}.${seen.get(digest)}`);
    await yieldIfBusy();
  }
  return ids;
}

function readerOf(bytes: Buffer): Readers[0] {
  if (encodingOf(bytes) === "utf-8") return (line) => bytesOf([line]).toString();
  return (line) => decodeText(Buffer.concat([bytes.subarray(0, 2), bytesOf([line])]));
}

export const decoding = (from: Buffer, to: Buffer): Readers => [readerOf(from), readerOf(to)];

/** Rows stay strings of bytes. */
export const verbatim: Readers = [String, String];

const row = (sign: string, text: string) =>
  text.endsWith("\n") ? sign + text : `${sign}${text}\n\\ No newline at end of file\n`;

const range = (start: number, count: number) => `${count > 0 ? start + 1 : start},${count}`;

function* rowsOf(old: string[], { regions, shift }: Hunk, [readOld, readNew]: Readers) {
  let at = Math.max(0, (regions[0]?.start ?? 0) - CONTEXT_LINES);
  const last = Math.min(old.length, (regions.at(-1)?.end ?? 0) + CONTEXT_LINES);
  const growth = regions.reduce(
    (sum, { start, end, lines }) => sum + lines.length - end + start,
    0,
  );
  yield `@@ -${range(at, last - at)} +${range(at + shift, last - at + growth)} @@\n`;
  function* oldRowsTo(end: number, sign: string) {
    while (at < end) yield row(sign, readOld(old[at++] ?? ""));
  }
  for (const { start, end, lines } of regions) {
    yield* oldRowsTo(start, " ");
    yield* oldRowsTo(end, "-");
    for (const line of lines) yield row("+", readNew(line));
  }
  yield* oldRowsTo(last, " ");
}

/** The text of hunks, in pieces of whole rows, so that no piece ends within a secret. */
export async function* piecesOf(
  { old, hunks }: Pick<Comparison, "old" | "hunks">,
  readers: Readers,
): AsyncGenerator<string> {
  let piece = "";
  for (const hunk of hunks) {
    for (const text of rowsOf(old, hunk, readers)) {
      piece += text;
      if (piece.length < PIECE_LENGTH) continue;
      yield piece;
      piece = "";
      await yieldIfBusy();
    }
  }
  if (piece) yield piece;
  await yieldIfBusy();
}
