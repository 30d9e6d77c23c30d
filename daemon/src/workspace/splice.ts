// An edit as a splice of bytes: whatever lies outside the replaced text is never decoded or rewritten.
import { diffLines } from "diff";
import { encodeLike, encodingOf } from "../base/encoding.ts";
import { type Replacement, looseMatches, looseReplacements, nearestLine } from "./loose-match.ts";

export interface Edit {
  oldText: string;
  newText: string;
  replaceAll?: boolean;
}

/** Lines count from 1. */
export type Spliced =
  | { kind: "edited"; bytes: Buffer; count: number; line: number; isLoose: boolean }
  | { kind: "ambiguous"; count: number; lines: number[] }
  | { kind: "missed"; nearestLine?: number };

const MAX_LINES_NAMED = 20;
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
    toBytes: (text: string) =>
      Buffer.concat([
        bytes.subarray(0, start),
        inOrder(Buffer.from(text, view)),
        bytes.subarray(end),
      ]),
  };
}

const withLineFeeds = (text: string) => text.replaceAll("\r\n", "\n");

function offsetsOf(text: string, part: string, step: number): number[] {
  const offsets = [];
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + step)) offsets.push(at);
  return offsets;
}

const lineAt = (text: string, offset: number) =>
  offsetsOf(text.slice(0, offset), "\n", 1).length + 1;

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
  const crlfs = offsetsOf(raw, "\r\n", 2);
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

/** `oldText` must not be empty. */
export function splice(bytes: Buffer, edit: Edit): Spliced {
  const units = unitsOf(bytes);
  const text = withLineFeeds(units.text);
  const oldText = units.fromText(withLineFeeds(edit.oldText));
  const newText = units.fromText(withLineFeeds(edit.newText));

  // Overlapping matches make a single edit ambiguous too.
  const exact = offsetsOf(text, oldText, edit.replaceAll ? oldText.length : 1);
  const isLoose = exact.length === 0;
  const found = isLoose ? looseMatches(text, oldText) : exact;
  const [first] = found;
  if (first === undefined) return { kind: "missed", nearestLine: nearestLine(text, oldText) };
  if (found.length > 1 && (isLoose || !edit.replaceAll)) {
    const lines = found.slice(0, MAX_LINES_NAMED).map((offset) => lineAt(text, offset));
    return { kind: "ambiguous", count: found.length, lines: [...new Set(lines)] };
  }

  const hasMixedEnds = units.text.includes("\r\n") && /(?<!\r)\n/.test(units.text);
  const changes = hasMixedEnds ? differences(oldText, newText) : [difference(oldText, newText)];
  const replacements = isLoose
    ? looseReplacements(text, first, oldText, newText)
    : found.flatMap((at) => changes.map((change) => movedBy(at, change)));
  const edited = units.toBytes(applyTo(units.text, replacements));
  return { kind: "edited", bytes: edited, count: found.length, line: lineAt(text, first), isLoose };
}
