// Comparing and merging by line. A line is a string of bytes, so nothing is decoded or normalised.
import { diffArrays } from "diff";
import { type Encoding, encodingOf } from "../../base/encoding.ts";
import { isBinary } from "../../workspace/file.ts";

/** Past this the whole middle of a file counts as one change, which can only make a merge refuse. */
const MAX_EDIT_LENGTH = 2000;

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

export const linesOf = (bytes: Buffer): string[] =>
  bytes.toString("latin1").match(linePatterns[encodingOf(bytes)]) ?? [];

export const bytesOf = (lines: string[]): Buffer => Buffer.from(lines.join(""), "latin1");

/** The old lines from `start` up to `end` give way to `lines`. */
export interface Region {
  start: number;
  end: number;
  lines: string[];
}

export function regionsOf(old: string[], now: string[]): Region[] {
  const shorter = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === now[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const from = old.slice(head, old.length - tail);
  const to = now.slice(head, now.length - tail);
  if (from.length + to.length === 0) return [];
  const parts =
    from.length > 0 && to.length > 0 && diffArrays(from, to, { maxEditLength: MAX_EDIT_LENGTH });
  if (!parts) return [{ start: head, end: head + from.length, lines: to }];

  const regions: Region[] = [];
  let at = head;
  for (const { added, removed, value } of parts) {
    const start = at;
    if (!added) at += value.length;
    if (!added && !removed) continue;
    const last = regions.at(-1);
    const lines = added ? value : [];
    if (last?.end === start) [last.end, last.lines] = [at, last.lines.concat(lines)];
    else regions.push({ start, end: at, lines });
  }
  return regions;
}

/** The regions are in order, and do not overlap. */
export function applyRegions(old: string[], regions: Region[]): string[] {
  const parts = regions.flatMap(({ start, lines }, index) => [
    old.slice(regions[index - 1]?.end ?? 0, start),
    lines,
  ]);
  return [...parts, old.slice(regions.at(-1)?.end ?? 0)].flat();
}

const isSameRegion = (a: Region, b: Region) =>
  a.start === b.start && a.end === b.end && a.lines.join("") === b.lines.join("");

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
  const present = regionsOf(old, linesOf(current));
  const wanted = regionsOf(old, linesOf(target)).filter(
    (region) => !present.some((other) => isSameRegion(region, other)),
  );
  let shift = 0;
  for (const region of present) {
    if (wanted.some((other) => clash(region, other)))
      return { conflictLine: region.start + shift + 1 };
    shift += region.lines.length - (region.end - region.start);
  }
  const lines = applyRegions(
    old,
    [...present, ...wanted].sort((a, b) => a.start - b.start || a.end - b.end),
  );
  // One side's last line lacks its end, and the other side's lines would be joined to it.
  const unended = lines.findIndex((line) => !line.endsWith(lineEnds[encoding]));
  if (unended >= 0 && unended < lines.length - 1) return { conflictLine: old.length + shift };
  return { bytes: bytesOf(lines) };
}
