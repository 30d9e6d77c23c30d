// Finds text that the model quoted with the wrong indentation or trailing space. All lines end in LF.
import { diffArrays } from "diff";
import { occurrences } from "./occurrences.ts";

export interface Replacement {
  start: number;
  end: number;
  text: string;
}

const isBlank = (unit: string | undefined) => unit === " " || unit === "\t";

const indentOf = (line: string) => /^[ \t]*/.exec(line)?.[0] ?? "";

/** Not `trim()`: a line may be a view of bytes, where 0xA0 is part of a character. */
function withoutBlanks(line: string): string {
  let end = line.length;
  while (isBlank(line[end - 1])) end--;
  return line.slice(Math.min(indentOf(line).length, end), end);
}

const linesOf = (text: string) => text.replace(/\n$/, "").split("\n");

/** The start and end of each run of whole lines that equals `oldText` but for the blanks round each. */
export function looseMatches(text: string, oldText: string): [number, number][] {
  const wanted = linesOf(oldText).map(withoutBlanks);
  if (wanted.every((line) => line === "")) return [];
  const lines = linesOf(text);
  let offset = 0;
  const starts = lines.map((line) => (offset += line.length + 1) - line.length - 1);
  const startOf = (index: number) => starts[index] ?? text.length;
  return occurrences(lines.map(withoutBlanks), wanted).map((index) => [
    startOf(index),
    startOf(index + wanted.length),
  ]);
}

/** How the model indented a line, and how the file does. */
interface Indents {
  index: number;
  quoted: string;
  actual: string;
}

/** The file's indentation for a new line that goes at `index` of the quoted lines. */
function reindent(line: string, index: number, known: Indents[]): string {
  const indent = indentOf(line);
  const byNearness = known.toSorted(
    (a, b) => Math.abs(a.index - index) - Math.abs(b.index - index),
  );
  const base = byNearness.find(({ quoted }) => quoted === indent) ?? byNearness[0];
  if (!base || line === "") return line;
  if (base.quoted === indent) return base.actual + line.slice(indent.length);

  // A depth that was not quoted: go from the nearest line by as many of the file's steps.
  const unit = known.find(({ actual }) => actual !== "")?.actual[0] ?? indent[0] ?? " ";
  const other = byNearness.find(({ quoted }) => quoted.length !== base.quoted.length);
  let scale = 1;
  if (other)
    scale = (other.actual.length - base.actual.length) / (other.quoted.length - base.quoted.length);
  else if (base.quoted && base.quoted[0] !== unit) scale = base.actual.length / base.quoted.length;
  const width = base.actual.length + (indent.length - base.quoted.length) * (scale > 0 ? scale : 1);
  return unit.repeat(Math.max(0, Math.round(width))) + line.slice(indent.length);
}

/** Replaces only the lines that the model changed. Those that it merely quoted keep their bytes. */
export function looseReplacements(
  text: string,
  offset: number,
  oldText: string,
  newText: string,
): Replacement[] {
  const oldLines = linesOf(oldText);
  const newLines =
    newText === "" ? [] : oldText.endsWith("\n") ? linesOf(newText) : newText.split("\n");
  const actual = text.slice(offset).split("\n", oldLines.length);
  const known = oldLines.flatMap((line, index) =>
    withoutBlanks(line)
      ? [{ index, quoted: indentOf(line), actual: indentOf(actual[index] ?? "") }]
      : [],
  );

  const replacements: Replacement[] = [];
  let index = 0;
  let position = offset;
  let changeIndex = 0;
  for (const { added, removed, value, count } of diffArrays(oldLines, newLines)) {
    const start = position;
    if (added) {
      const lines = value.map((line) => `${reindent(line, changeIndex, known)}\n`);
      replacements.push({ start, end: start, text: lines.join("") });
      continue;
    }
    for (const line of actual.slice(index, index + count)) position += line.length + 1;
    changeIndex = removed ? index : index + count;
    index += count;
    if (removed) replacements.push({ start, end: position, text: "" });
  }
  return withinText(text, merged(replacements));
}

function merged(replacements: Replacement[]): Replacement[] {
  const result: Replacement[] = [];
  for (const next of replacements) {
    const last = result.at(-1);
    if (last?.end === next.start)
      Object.assign(last, { end: next.end, text: last.text + next.text });
    else result.push(next);
  }
  return result;
}

/** Lines were replaced with their line ends, and the file's last line may have none. */
function withinText(text: string, replacements: Replacement[]): Replacement[] {
  return replacements.map((each) => {
    if (each.end <= text.length) return each;
    const lines = each.text.slice(0, -1);
    if (each.start > text.length)
      return { start: text.length, end: text.length, text: `\n${lines}` };
    return {
      start: each.text ? each.start : Math.max(0, each.start - 1),
      end: text.length,
      text: lines,
    };
  });
}

const MAX_WORDS = 200;

/** The line, from 1, where as many lines as `oldText` has share most of its rarer words. */
export function nearestLine(text: string, oldText: string): number | undefined {
  const wordsOf = (line: string) => line.match(/[\w\u0080-\uFFFF]+/g) ?? [];
  const wanted = new Map<string, { quotedAt: number; foundAt: number[] }>();
  for (const [quotedAt, line] of linesOf(oldText).entries()) {
    for (const word of wordsOf(line)) {
      if (!wanted.has(word) && wanted.size < MAX_WORDS) wanted.set(word, { quotedAt, foundAt: [] });
    }
  }
  for (const [index, line] of text.split("\n").entries()) {
    for (const word of new Set(wordsOf(line))) wanted.get(word)?.foundAt.push(index);
  }
  // Each word votes for the line where the quotation would have to start.
  const votes = new Map<number, number>();
  for (const { quotedAt, foundAt } of wanted.values()) {
    for (const index of foundAt) {
      const line = Math.max(0, index - quotedAt) + 1;
      votes.set(line, (votes.get(line) ?? 0) + 1 / foundAt.length);
    }
  }
  let best: [line: number, votes: number] | undefined;
  for (const entry of votes) if (!best || entry[1] > best[1]) best = entry;
  return best?.[0];
}
