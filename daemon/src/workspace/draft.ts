// Finds quoted text in a file and replaces it. What lies outside is never decoded or rewritten.
import { diffLines } from "diff";
import { encodeLike, encodingOf } from "../base/encoding.ts";
import { folderFor, respell } from "./look-alikes.ts";
import { type Replacement, looseMatches, looseReplacements, nearestLine } from "./loose-match.ts";
import { occurrences } from "./occurrences.ts";

/** How a quotation differs from the file. */
export type Fit = "exact" | "look-alike" | "whitespace";

export interface Matches {
  fit: Fit;
  starts: number[];
  endOf: (start: number) => number;
}

const DIFF_TIMEOUT_MS = 250;

/** A lossless view of a file as a string of its code units: bytes, or pairs of them in UTF-16. */
function unitsOf(bytes: Buffer) {
  const encoding = encodingOf(bytes);
  const isWide = encoding !== "utf-8";
  const start = encodeLike(bytes, "").length;
  const end = bytes.length - (isWide ? bytes.length % 2 : 0);
  const inOrder = (body: Buffer) => (encoding === "utf-16be" ? Buffer.from(body).swap16() : body);
  const view = isWide ? "utf16le" : "latin1";
  return {
    text: inOrder(bytes.subarray(start, end)).toString(view),
    fromText: (text: string) => (isWide ? text : Buffer.from(text).toString("latin1")),
    toText: (units: string) => (isWide ? units : Buffer.from(units, "latin1").toString()),
    toBytes: (text: string) =>
      Buffer.concat([
        bytes.subarray(0, start),
        inOrder(Buffer.from(text, view)),
        bytes.subarray(end),
      ]),
  };
}

const withLineFeeds = (text: string) => text.replaceAll("\r\n", "\n");

function offsetsOf(text: string, part: string): number[] {
  const offsets = [];
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) offsets.push(at);
  return offsets;
}

/** Leaves out what the two texts share at their ends, so that context lines keep their line ends. */
function difference(oldText: string, newText: string): Replacement {
  const most = Math.min(oldText.length, newText.length);
  let head = 0;
  while (head < most && oldText[head] === newText[head]) head++;
  let tail = 0;
  while (tail < most - head && oldText.at(-1 - tail) === newText.at(-1 - tail)) tail++;
  return {
    start: head,
    end: oldText.length - tail,
    text: newText.slice(head, newText.length - tail),
  };
}

/** One replacement for each run of changed lines, so that the lines between keep their own ends. */
function differences(oldText: string, newText: string): Replacement[] {
  const parts = diffLines(oldText, newText, { timeout: DIFF_TIMEOUT_MS });
  if (!parts) return [difference(oldText, newText)];
  const hunks: { at: number; removed: string; added: string }[] = [];
  let hunk: (typeof hunks)[number] | undefined;
  let at = 0;
  for (const { added, removed, value } of parts) {
    if (!added && !removed) hunk = undefined;
    else if (!hunk) hunks.push((hunk = { at, removed: "", added: "" }));
    if (hunk) hunk[added ? "added" : "removed"] += value;
    if (!added) at += value.length;
  }
  return hunks.map((each) => movedBy(each.at, difference(each.removed, each.added)));
}

const movedBy = (offset: number, { start, end, text }: Replacement): Replacement => ({
  start: offset + start,
  end: offset + end,
  text,
});

/** Applies replacements, which are in order and count a CRLF as one character, to the text as it is. */
function applyTo(raw: string, replacements: Replacement[]): string {
  const crlfs = offsetsOf(raw, "\r\n");
  let passed = 0;
  const rawOffset = (offset: number) => {
    while ((crlfs[passed] ?? Infinity) - passed < offset) passed++;
    return offset + passed;
  };
  const lastBreak = raw.lastIndexOf("\n");
  let localBreak = -1;
  let copied = 0;
  let result = "";
  for (const { start, end, text } of replacements) {
    const from = rawOffset(start);
    if (localBreak < from) localBreak = from > lastBreak ? lastBreak : raw.indexOf("\n", from);
    result +=
      raw.slice(copied, from) +
      (raw[localBreak - 1] === "\r" ? text.replaceAll("\n", "\r\n") : text);
    copied = rawOffset(end);
  }
  return result + raw.slice(copied);
}

/** A file's text. Its offsets count code units, and a CRLF as one. Its lines count from 1. */
export class Draft {
  private readonly units;
  private readonly text: string;

  constructor(bytes: Buffer) {
    this.units = unitsOf(bytes);
    this.text = withLineFeeds(this.units.text);
  }

  get length(): number {
    return this.text.length;
  }

  lineAt(offset: number): number {
    return offsetsOf(this.text.slice(0, offset), "\n").length + 1;
  }

  startsLine(offset: number): boolean {
    return offset === 0 || this.text[offset - 1] === "\n";
  }

  /** Whether only blanks lie before and after a range on its line. */
  fillsLine(start: number, end: number): boolean {
    // It looks no further than the blanks, since a minified file is one line with many matches.
    const [before, after] = [/(?<=(?:^|\n)[ \t]*)/y, /(?<=\n)|[ \t]*(?:\n|$)/y];
    [before.lastIndex, after.lastIndex] = [start, end];
    return before.test(this.text) && after.test(this.text);
  }

  splitsWord(offset: number): boolean {
    return /^\w\w$/.test(this.text.slice(offset - 1, offset + 1));
  }

  startOfLine(offset: number): number {
    return offset && this.text.lastIndexOf("\n", offset - 1) + 1;
  }

  startOfNextLine(offset: number): number {
    return this.text.indexOf("\n", offset) + 1 || this.length;
  }

  nearestLine(quoted: string): number | undefined {
    return nearestLine(this.text, this.toUnits(quoted));
  }

  /** The line of `quoted`, if the file holds it just once. */
  onlyLineOf(quoted: string): number | undefined {
    const [start, other] = (quoted.trim() && this.find(quoted)?.starts) || [];
    return start === undefined || other !== undefined ? undefined : this.lineAt(start);
  }

  /** The places that fit `quoted` best, of those that `accepts`. It must not be empty. */
  find(quoted: string, accepts?: (start: number, end: number) => boolean): Matches | undefined {
    for (const { fit, starts: all, endOf } of this.searches(quoted)) {
      const starts = accepts ? all.filter((start) => accepts(start, endOf(start))) : all;
      if (starts.length > 0) return { fit, starts, endOf };
    }
    return undefined;
  }

  /** The file with these matches of `oldText` replaced. They must not overlap. */
  replace({ fit, starts, endOf }: Matches, oldText: string, newText: string): Buffer {
    const [quoted, wanted] = [withLineFeeds(oldText), withLineFeeds(newText)];
    if (fit === "exact") return this.apply(this.replacementsAt(starts, quoted, wanted));
    return this.apply(
      starts.flatMap((start) => {
        const found = this.units.toText(this.text.slice(start, endOf(start)));
        const actual = fit === "look-alike" ? found : withWordsOf(found, quoted);
        const respelt = respell(wanted, quoted, actual);
        return fit === "look-alike"
          ? this.replacementsAt([start], actual, respelt)
          : looseReplacements(this.text, start, this.toUnits(actual), this.toUnits(respelt));
      }),
    );
  }

  /** The file with a range replaced. */
  overwrite(start: number, end: number, text: string): Buffer {
    return this.apply([{ start, end, text: this.toUnits(text) }]);
  }

  private readonly toUnits = (text: string) => this.units.fromText(withLineFeeds(text));

  private apply(replacements: Replacement[]): Buffer {
    return this.units.toBytes(applyTo(this.units.text, replacements));
  }

  private replacementsAt(starts: number[], oldText: string, newText: string): Replacement[] {
    const [from, to] = [this.toUnits(oldText), this.toUnits(newText)];
    const hasMixedEnds = this.units.text.includes("\r\n") && /(?<!\r)\n/.test(this.units.text);
    const changes = hasMixedEnds ? differences(from, to) : [difference(from, to)];
    return starts.flatMap((start) => changes.map((change) => movedBy(start, change)));
  }

  /** From the strictest to the most forgiving. Each is made only if the one before was of no use. */
  private *searches(quoted: string): Generator<Matches> {
    const units = this.toUnits(quoted);
    const starts = occurrences(this.text, units);
    yield { fit: "exact", starts, endOf: (start) => start + units.length };

    const fold = folderFor(quoted, this.units.fromText);
    const [{ text: folded, original }, { text: plain }] = [fold(this.text), fold(units)];
    const unfolded = ([start, end]: Range): Range => [original(start), original(end)];
    const isFolded = folded !== this.text || plain !== units;
    const alike = isFolded ? occurrences(folded, plain) : [];
    yield matchesAt(
      "look-alike",
      alike.map((at) => unfolded([at, at + plain.length])),
    );

    yield matchesAt("whitespace", looseMatches(this.text, units));
    if (isFolded) yield matchesAt("whitespace", looseMatches(folded, plain).map(unfolded));
  }
}

type Range = [start: number, end: number];

function matchesAt(fit: Fit, ranges: Range[]): Matches {
  const ends = new Map(ranges);
  return { fit, starts: [...ends.keys()], endOf: (start) => ends.get(start) ?? 0 };
}

/** `quoted` with its own blanks round each line, and between them the characters of `found`. */
function withWordsOf(found: string, quoted: string): string {
  const lines = found.split("\n");
  return quoted
    .split("\n")
    .map((line, index) => line.replace(line.trim(), () => lines[index]?.trim() ?? ""))
    .join("\n");
}
