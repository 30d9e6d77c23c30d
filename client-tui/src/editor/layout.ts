import { literalRegExp } from "#protocol";
import { type Line, accent, caret, span } from "../text/styled.ts";
import { lengthWithin, rowStarts, textWidth } from "../text/width.ts";
import type { TextBuffer } from "./buffer.ts";

/** The text with each control character as one visible cell, so that offsets still hold. */
const shown = ({ text }: TextBuffer): string =>
  text.replaceAll("\t", " ").replaceAll(/(?!\n)[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "·");

/** The wrapped rows as ranges of the text, and the one that holds the cursor. */
function layOut(buffer: TextBuffer, width: number) {
  const text = shown(buffer);
  const rows: { from: number; to: number; endsLine: boolean }[] = [];
  let lineStart = 0;
  for (const line of text.split("\n")) {
    // One cell is kept for the cursor at the end of a full row.
    const starts = rowStarts(line, Math.max(1, width - 1), "words");
    for (const [index, start] of starts.entries()) {
      const next = starts[index + 1];
      rows.push({
        from: lineStart + start,
        to: lineStart + (next ?? line.length),
        endsLine: !next,
      });
    }
    lineStart += line.length + 1;
  }
  return { text, rows, current: rows.findLastIndex(({ from }) => from <= buffer.cursor) };
}

/** At most `height` rows, among them the cursor's. */
export function bufferRows(buffer: TextBuffer, width: number, height: number): Line[] {
  const { text, rows, current } = layOut(buffer, width);
  const first = Math.max(0, Math.min(current - (height >> 1), rows.length - height));
  const atoms = [...buffer.atoms()].map(literalRegExp);
  const pattern = new RegExp(`(${atoms.join("|") || "(?!)"})`);
  const styled = (from: number, to: number): Line =>
    text
      .slice(from, to)
      .split(pattern)
      .map((part, index) => (index % 2 ? accent(part) : span(part)));
  return rows
    .slice(first, first + height)
    .map(({ from, to }, index) =>
      first + index === current
        ? [...styled(from, buffer.cursor), caret, ...styled(buffer.cursor, to)]
        : styled(from, to),
    );
}

/** Moves the cursor a row up or down as the user sees them. Returns false at the edge. */
export function moveByRow(buffer: TextBuffer, width: number, step: 1 | -1): boolean {
  const { text, rows, current } = layOut(buffer, width);
  const target = rows[current + step];
  if (!target) return false;
  const column = textWidth(text.slice(rows[current]?.from, buffer.cursor));
  const offset = target.from + lengthWithin(text.slice(target.from, target.to), column);
  buffer.moveTo(target.endsLine ? offset : Math.min(offset, buffer.before(target.to)));
  return true;
}
