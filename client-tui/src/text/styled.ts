// Everything on the screen is a Line. Colours are roles, which the theme resolves when it paints.
import { inert } from "#protocol";
import type { Color, Fill } from "./theme.ts";
import { lengthWithin, rowStarts, textWidth } from "./width.ts";

export interface Style {
  color?: Color;
  fill?: Fill;
  bold?: boolean;
  italic?: boolean;
  underline?: boolean;
  strike?: boolean;
  inverse?: boolean;
}

/** The escape sequences that draw a picture from the cursor's cell on, and that remove it. */
export interface Graphic {
  show: string;
  hide: string;
}

export interface Span extends Style {
  text: string;
  /** Two pixels of a picture, as the 24-bit colours of the text and of its background. */
  pixels?: readonly [number, number];
  graphic?: Graphic;
  isCaret?: boolean;
}
export type Line = Span[];

/** Text as it is shown: nothing that a terminal would obey, and tabs as spaces. */
export const printable = (text: string): string => inert(text).replaceAll("\t", "    ");

export const span = (text: string, style?: Style): Span => ({ ...style, text: printable(text) });
export const bold = (text: string): Span => span(text, { bold: true });
export const muted = (text: string): Span => span(text, { color: "muted" });
export const faint = (text: string): Span => span(text, { color: "faint" });
export const accent = (text: string): Span => span(text, { color: "accent" });
export const spaces = (count: number): Span => ({ text: " ".repeat(Math.max(0, count)) });

/** The terminal's own cursor goes here, which is where an input method opens. */
export const caret: Span = { text: "", isCaret: true };

export const textOf = (line: Line): string => line.map(({ text }) => text).join("");
export const widthOf = (line: Line): number => textWidth(textOf(line));
export const restyle = (line: Line, style: Style): Line =>
  line.map((part) => ({ ...part, ...style }));

/** The part of a line between two offsets in its text. */
function sliceLine(line: Line, from: number, to = Infinity): Line {
  const sliced: Line = [];
  let start = 0;
  for (const part of line) {
    if (start >= to) break;
    const text = part.text.slice(Math.max(0, from - start), to - start);
    if (text || (part.isCaret && start >= from)) sliced.push({ ...part, text });
    start += part.text.length;
  }
  return sliced;
}

export const restyleRange = (line: Line, from: number, to: number, style: Style): Line => [
  ...sliceLine(line, 0, from),
  ...restyle(sliceLine(line, from, to), style),
  ...sliceLine(line, to),
];

/** One row of at most `width` cells, ending in an ellipsis if it was cut. */
export function fit(line: Line, width: number): Line {
  const flat = line.map((part) => ({ ...part, text: part.text.replaceAll("\n", " ") }));
  const text = textOf(flat);
  if (lengthWithin(text, width) === text.length) return flat;
  if (width < 1) return [];
  const kept = sliceLine(flat, 0, lengthWithin(text, width - 1));
  return [...kept, { ...kept.at(-1), isCaret: false, text: "…" }];
}

export function pad(line: Line, width: number): Line {
  const fitted = fit(line, width);
  return [...fitted, spaces(width - widthOf(fitted))];
}

/** A row with one part at each end. The left one is cut when they do not both fit. */
export const spread = (left: Line, right: Line, width: number): Line =>
  right.length === 0
    ? fit(left, width)
    : [...pad(left, width - widthOf(right) - 1), spaces(1), ...right];

/** A row whose background reaches the edge. A span's own fill stays. */
export const filled = (line: Line, width: number, fill: Fill): Line =>
  pad(line, width).map((part) => ({ fill, ...part }));

export function splitLines(line: Line): Line[] {
  let current: Line = [];
  const lines = [current];
  for (const part of line) {
    for (const [index, text] of part.text.split("\n").entries()) {
      if (index > 0) lines.push((current = []));
      if (text || part.isCaret) current.push({ ...part, text });
    }
  }
  return lines;
}

/** Rows of at most `width` cells. Code is broken `anywhere`, so that none of its spaces is lost. */
export function wrap(line: Line, width: number, breakAt: "words" | "anywhere" = "words"): Line[] {
  return splitLines(line).flatMap((logical) => {
    const text = textOf(logical);
    const starts = rowStarts(text, Math.max(1, width), breakAt);
    if (starts.length === 1 && !text.endsWith(" ")) return [logical];
    return starts.map((start, index) => {
      const row = text.slice(start, starts[index + 1]);
      return sliceLine(logical, start, start + (breakAt === "words" ? row.trimEnd() : row).length);
    });
  });
}

/** Puts `first` before the first row and `rest`, by default as many spaces, before the others. */
export const hang = (first: Line, rows: Line[], rest: Line = [spaces(widthOf(first))]): Line[] =>
  rows.map((row, index) => [...(index === 0 ? first : rest), ...row]);

export const indent = (rows: Line[], count = 2): Line[] => hang([spaces(count)], rows);

export const joined = (parts: Line[], separator: Span = faint(" · ")): Line =>
  parts.flatMap((part, index) => (index === 0 ? part : [separator, ...part]));

/** Parts that are joined on as many rows as it takes to keep each of them whole. */
export function packed(parts: Line[], width: number): Line[] {
  const rows: Line[] = [];
  for (const part of parts) {
    const longer = joined([rows.at(-1) ?? [], part]);
    if (rows.length > 0 && widthOf(longer) <= width) rows.splice(-1, 1, longer);
    else rows.push(part);
  }
  return rows;
}

const MAX_LABEL_WIDTH = 26;

/** The width of a column of labels. A few long ones must not take the room of every value. */
export function labelColumn(labels: string[], width: number): number {
  const limit = Math.min(MAX_LABEL_WIDTH, width * 0.38);
  return Math.max(0, ...labels.map((label) => textWidth(label)).filter((each) => each <= limit));
}

/** Labels in one column and their wrapped values in another. A long label gets a row of its own. */
export function fields(pairs: [label: string, value: string | Line][], width: number): Line[] {
  const labels = pairs.map(([label]) => label);
  const column = labelColumn(labels, width) + 2;
  return pairs.flatMap(([label, value]) => {
    const rows = wrap(typeof value === "string" ? [span(value)] : value, width - column);
    return textWidth(label) < column
      ? hang(pad([muted(label)], column), rows)
      : [fit([muted(label)], width), ...indent(rows, column)];
  });
}
