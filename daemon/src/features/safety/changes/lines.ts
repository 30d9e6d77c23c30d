// Comparing and merging by line. A line is a string of bytes, so nothing is decoded or normalised.
import { type Encoding, encodingOf } from "../../../base/encoding.ts";
import { type Steps, atOnce, isStride } from "../../../base/steps.ts";
import { isBinary } from "../../../workspace/file.ts";
import { align } from "./align.ts";

/** Each line takes some tens of bytes of memory, however short it is. */
const MAX_LINES = 4_000_000;

const linePatterns: Record<Encoding, RegExp> = {
  "utf-8": /[^\n]*\n|[^\n]+/g,
  // oxlint-disable-next-line no-control-regex
  "utf-16le": /(?:..)*?\n\0|.+/gsy,
  // oxlint-disable-next-line no-control-regex
  "utf-16be": /(?:..)*?\0\n|.+/gsy,
};
const lineEnds: Record<Encoding, string> = {
  "utf-8": "\n",
  "utf-16le": "\n\0",
  "utf-16be": "\0\n",
};

/** Past the most lines that are compared, the rest of a file counts as one. */
export function* splitting(bytes: Buffer): Steps<string[]> {
  const text = bytes.toString("latin1");
  const lines: string[] = [];
  for (const { 0: line, index } of text.matchAll(linePatterns[encodingOf(bytes)])) {
    if (lines.length === MAX_LINES) return [...lines, text.slice(index)];
    if (isStride(lines.push(line))) yield;
  }
  return lines;
}

export const hasTooMany = (lines: string[]): boolean => lines.length > MAX_LINES;

export const linesOf = (bytes: Buffer): string[] => atOnce(splitting(bytes));

export const bytesOf = (lines: string[]): Buffer => Buffer.from(lines.join(""), "latin1");

/** The old lines from `start` up to `end` give way to `lines`. */
export interface Region {
  start: number;
  end: number;
  lines: string[];
}

export function* comparing(old: string[], now: string[]): Steps<Region[]> {
  const shorter = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === now[head]) if (isStride(head++)) yield;
  while (head + tail < shorter && old.at(-1 - tail) === now.at(-1 - tail))
    if (isStride(tail++)) yield;
  const from = old.slice(head, old.length - tail);
  const to = now.slice(head, now.length - tail);
  const kept = yield* align(from, to);

  const regions: Region[] = [];
  let [start, firstAdded] = [0, 0];
  for (let index = 0; index <= to.length; index++) {
    if (isStride(index)) yield;
    const end = kept[index] ?? from.length;
    if (end < 0) continue;
    if (end > start || index > firstAdded)
      regions.push({ start: head + start, end: head + end, lines: to.slice(firstAdded, index) });
    [start, firstAdded] = [end + 1, index + 1];
  }
  return regions;
}

export const regionsOf = (old: string[], now: string[]): Region[] => atOnce(comparing(old, now));

/** The regions are in order, and do not overlap. */
export function applyRegions(old: string[], regions: Region[]): string[] {
  const parts = regions.flatMap(({ start, lines }, index) => [
    old.slice(regions[index - 1]?.end ?? 0, start),
    lines,
  ]);
  return [...parts, old.slice(regions.at(-1)?.end ?? 0)].flat();
}

const isSameRegion = (a: Region, b: Region | undefined) =>
  a.start === b?.start && a.end === b.end && a.lines.join("") === b.lines.join("");

/** Two insertions at one place clash too, because their order would be a guess. */
const clash = (a: Region, b: Region) =>
  (a.start < b.end && b.start < a.end) || (a.start === b.start && a.end === b.end);

export type Merge = { bytes: Buffer } | { conflictLine: number | undefined };

/** Makes the change from `base` to `target` in `current`. A conflict's line is one of `current`. */
export function merge(base: Buffer, current: Buffer, target: Buffer): Merge {
  const encoding = encodingOf(base);
  if ([base, current, target].some((bytes) => isBinary(bytes) || encodingOf(bytes) !== encoding))
    return { conflictLine: undefined };
  const old = linesOf(base);
  const present = new Set(regionsOf(old, linesOf(current)));
  // The sort is stable, so of two regions that are the same, the present one stays.
  const regions = [...present, ...regionsOf(old, linesOf(target))]
    .sort((a, b) => a.start - b.start || a.end - b.end)
    .filter((region, index, all) => !isSameRegion(region, all[index - 1]));
  let shift = 0;
  for (const [index, region] of regions.entries()) {
    if (!present.has(region)) continue;
    if ([regions[index - 1], regions[index + 1]].some((other) => other && clash(region, other)))
      return { conflictLine: region.start + shift + 1 };
    shift += region.lines.length - (region.end - region.start);
  }
  const lines = applyRegions(old, regions);
  // One side's last line lacks its end, and the other side's lines would be joined to it.
  const unended = lines.findIndex((line) => !line.endsWith(lineEnds[encoding]));
  if (unended >= 0 && unended < lines.length - 1) return { conflictLine: old.length + shift };
  return { bytes: bytesOf(lines) };
}
