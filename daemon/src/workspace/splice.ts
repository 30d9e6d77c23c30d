// One edit: which of the places that fit its old text it means, and the file after it.
import { Draft, type Fit, type Matches } from "./draft.ts";

export interface Edit {
  oldText: string;
  newText: string;
  replaceAll?: boolean;
}

/** Lines count from 1. `madeAt` is a line where the new text already stood. */
export type Spliced =
  | { kind: "edited"; bytes: Buffer; count: number; line: number; fit: Fit; madeAt?: number }
  | { kind: "ambiguous"; count: number; lines: number[]; fit: Fit }
  | { kind: "missed"; nearestLine?: number; madeAt?: number };

const MAX_LINES_NAMED = 20;

/** As `read_file` and the file readers of other agents put it before a line. */
const lineNumber = /^ *(\d+)[\t→]/;

const withoutNumbers = (text: string) =>
  text
    .split("\n")
    .map((line) => line.replace(lineNumber, ""))
    .join("\n");

/** Finds a quotation that was copied with the numbers of its lines, of which the first may be cut. */
function findNumbered(draft: Draft, quoted: string): Matches | undefined {
  const numbers = quoted
    .replace(/\n$/, "")
    .split("\n")
    .map((line) => Number(lineNumber.exec(line)?.[1]));
  const first = (numbers.at(-1) ?? NaN) - numbers.length + 1;
  const isCut = numbers.length > 1 && Number.isNaN(numbers[0]);
  const countsUp = numbers.every((number, index) => number === first + index || (isCut && !index));
  const bare = withoutNumbers(quoted);
  if (!countsUp || bare === "") return undefined;
  // Anywhere else, the numbers may be a column of the file's own that was misquoted.
  return draft.find(bare, (start) => isCut || draft.startsLine(start));
}

function withoutOverlaps({ starts, endOf }: Matches): number[] {
  let free = 0;
  return starts.filter((start) => {
    if (start < free) return false;
    free = endOf(start);
    return true;
  });
}

/** `oldText` must not be empty. */
export function splice(bytes: Buffer, { oldText, newText, replaceAll }: Edit): Spliced {
  const draft = new Draft(bytes);
  const asQuoted = draft.find(oldText);
  const matches = asQuoted ?? findNumbered(draft, oldText);
  if (!matches) {
    const madeAt = draft.onlyLineOf(newText);
    return { kind: "missed", nearestLine: madeAt ?? draft.nearestLine(oldText), madeAt };
  }

  const { fit } = matches;
  // Overlapping matches make a single edit ambiguous too.
  const starts = replaceAll ? withoutOverlaps(matches) : matches.starts;
  const count = starts.length;
  if (count > 1 && (fit !== "exact" || !replaceAll)) {
    const lines = starts.slice(0, MAX_LINES_NAMED).map((start) => draft.lineAt(start));
    return { kind: "ambiguous", count, lines: [...new Set(lines)], fit };
  }
  const edited = asQuoted
    ? draft.replace({ ...matches, starts }, oldText, newText)
    : draft.replace({ ...matches, starts }, withoutNumbers(oldText), withoutNumbers(newText));
  // An edit that only adds to its old text still fits once it has been made.
  const onlyAdds = count === 1 && newText.includes(oldText) && newText.trim() !== oldText.trim();
  const madeAt = onlyAdds ? draft.onlyLineOf(newText) : undefined;
  return { kind: "edited", bytes: edited, count, line: draft.lineAt(starts[0] ?? 0), fit, madeAt };
}
