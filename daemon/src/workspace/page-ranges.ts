// A choice of a document's pages, as a print dialog takes it: "2", "1-3,7", "5-".
import { ToolError } from "../base/tool-error.ts";

/** In order, and apart. An open end is Infinity. */
export type PageRanges = [first: number, last: number][];

export function parsePageRanges(given: string): PageRanges {
  const ranges = given.split(",").map((part): PageRanges[number] => {
    const [, start, dash, end] = /^(\d+)\s*(?:(\p{Pd})\s*(\d*))?$/u.exec(part.trim()) ?? [];
    const first = Number(start);
    const last = end ? Number(end) : dash ? Infinity : first;
    if (first >= 1 && last >= first) return [first, last];
    throw new ToolError(
      `pages cannot be ${JSON.stringify(given)}. Count from 1, as in "2", "1-3,7" or "5-".`,
    );
  });
  const merged: PageRanges = [];
  for (const [first, last] of ranges.sort(([a], [b]) => a - b)) {
    const previous = merged.at(-1);
    if (previous && first <= previous[1] + 1) previous[1] = Math.max(previous[1], last);
    else merged.push([first, last]);
  }
  return merged;
}

export const pagesBetween = (ranges: PageRanges, from: number, to: number): PageRanges =>
  ranges
    .map(([first, last]): PageRanges[number] => [Math.max(first, from), Math.min(last, to)])
    .filter(([first, last]) => first <= last);

export const formatPageRanges = (ranges: PageRanges): string =>
  ranges.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join(",");
