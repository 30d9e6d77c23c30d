// Pages through a document that is made of parts, such as a PDF's pages or a notebook's cells.
import { cutLine } from "./page.ts";

export interface Section {
  number: number;
  heading: string;
  lines: string[];
}

export interface Excerpt {
  text: string;
  /** Where the rest begins: how many lines come before it, in its section and in all. */
  rest?: { number: number; linesOfSection: number; linesOfAll: number };
}

/**
 * Offsets count the sections' lines, and not their headings. An excerpt that fills `maxBytes` ends
 * with a whole section, unless that would leave it empty.
 */
export function excerptOf(
  sections: Iterable<Section>,
  { offset = 1, limit = Infinity, maxBytes }: { offset?: number; limit?: number; maxBytes: number },
): Excerpt {
  const shown: string[] = [];
  let [passed, bytes] = [0, 0];
  for (const { number, heading, lines } of sections) {
    const [start, shownBefore] = [passed, shown.length];
    const first = Math.max(0, offset - 1 - start);
    const endBefore = (index: number): Excerpt => ({
      text: (index === 0 ? shown.slice(0, shownBefore) : shown).join("\n"),
      rest: { number, linesOfSection: index, linesOfAll: start + index },
    });
    passed += lines.length;
    for (let index = first; index < lines.length; index++) {
      if (start + index + 1 >= offset + limit) return endBefore(index);
      const lead = index === first ? `[${heading}${first > 0 ? ", continued" : ""}]\n` : "";
      // A character takes at most three bytes for each unit of its length.
      const line = lead + cutLine(lines[index] ?? "", Math.floor(maxBytes / 3));
      bytes += Buffer.byteLength(line) + 1;
      if (bytes > maxBytes && shown.length > 0) return endBefore(shownBefore > 0 ? 0 : index);
      shown.push(line);
    }
  }
  return { text: shown.join("\n") };
}
