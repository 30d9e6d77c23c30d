import stringWidth from "string-width";

/** Text in which each UTF-16 unit is one cell: Latin, punctuation, arrows and box drawing. */
const narrow =
  /^[ -~\u00a0-\u00ac\u00ae-\u02ff\u2010-\u2027\u2039\u203a\u2190-\u21ff\u22ef\u2500-\u25fc]*$/;
/** Intl.Segmenter slows down with the length of its input, so it gets a window at a time. */
const SEGMENT_WINDOW = 256;

let segmenter: Intl.Segmenter | undefined;

export function* graphemes(text: string): Generator<string> {
  if (narrow.test(text)) return yield* text;
  segmenter ??= new Intl.Segmenter();
  for (let start = 0; start < text.length;) {
    const end = start + SEGMENT_WINDOW;
    const parts = Array.from(segmenter.segment(text.slice(start, end)), ({ segment }) => segment);
    // The window may cut a surrogate pair, and with it the grapheme before.
    if (end < text.length && parts.length > 2) parts.length -= 2;
    for (const part of parts) {
      start += part.length;
      yield part;
    }
  }
}

export function textWidth(text: string): number {
  if (narrow.test(text)) return text.length;
  let width = 0;
  for (const part of graphemes(text)) width += narrow.test(part) ? 1 : stringWidth(part);
  return width;
}

/** The length of the longest start of `text` that fits in `width` cells. */
export function lengthWithin(text: string, width: number): number {
  let [length, used] = [0, 0];
  for (const part of graphemes(text)) {
    used += textWidth(part);
    if (used > width) break;
    length += part.length;
  }
  return length;
}

/** Where each row starts when one line is wrapped. Spaces stay at the end of their row. */
export function rowStarts(text: string, width: number, breakAt: "words" | "anywhere"): number[] {
  const starts = [0];
  if (text.length <= width && narrow.test(text)) return starts;
  let [index, used, breakIndex, usedAtBreak] = [0, 0, 0, 0];
  for (const part of graphemes(text)) {
    const cells = textWidth(part);
    const mayOverhang = part === " " && breakAt === "words" && used === width;
    if (used + cells > width && used > 0 && !mayOverhang) {
      const keepsWord =
        breakAt === "words" && usedAtBreak > 0 && used - usedAtBreak + cells <= width;
      starts.push(keepsWord ? breakIndex : index);
      [used, usedAtBreak] = [keepsWord ? used - usedAtBreak : 0, 0];
    }
    index += part.length;
    used += cells;
    if (part === " " || cells > 1) [breakIndex, usedAtBreak] = [index, used];
  }
  return starts;
}
