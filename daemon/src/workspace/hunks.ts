// Applies the hunks of a patch to one file. Each goes to the first place that fits after the last.
import { setImmediate as yieldToOthers } from "node:timers/promises";
import { Draft, type Matches } from "./draft.ts";
import { type Hunk, textOfLines } from "./patch-format.ts";

/** Hunks and lines count from 1. `lines` has the first changed line of each hunk, in the new file. */
export type Patched =
  | { kind: "patched"; bytes: Buffer; lines: number[]; guesses: { hunk: number; line: number }[] }
  | ({ hunk: number } & Failure);

type Failure =
  | { kind: "ambiguous"; lines: number[] }
  | { kind: "no header"; header: string }
  | { kind: "missed"; bytes: Buffer; nearestLine?: number; lineCount: number; madeAt?: number };

/** `rest` is how much of the file follows the hunk, which its own change leaves as it is. */
type Step =
  | Failure
  | { kind: "made"; bytes: Buffer; rest: number; line: number; guessedLine?: number };

const MAX_LINES_NAMED = 20;

/** The start of the line that a header names, in whole or in part. Best after `from`. */
function findHeader(draft: Draft, header: string, from: number): number | undefined {
  const whole = draft.find(header, (start, end) => draft.fillsLine(start, end));
  // `def run` must prefer `def run(self):` to `def run_all(self):`.
  const { starts = [] } =
    whole ?? draft.find(header, (_, end) => !draft.splitsWord(end)) ?? draft.find(header) ?? {};
  const start = starts.find((at) => at >= from) ?? starts.at(-1);
  return start === undefined ? undefined : draft.startOfLine(start);
}

function findLines(draft: Draft, lines: string[], from: number, isAtEnd: boolean) {
  const fits = (start: number) => start >= from && draft.startsLine(start);
  const text = textOfLines(lines);
  const last = isAtEnd && draft.find(text, (start, end) => fits(start) && end === draft.length);
  return last || draft.find(text, fits);
}

function applyHunk(bytes: Buffer, hunk: Hunk, rest: number): Step {
  const { headers, oldLines, newLines, isAtEnd } = hunk;
  const draft = new Draft(bytes);
  const cursor = Math.max(0, draft.length - rest);
  let anchor: number | undefined;
  let lostHeader: string | undefined;
  for (const header of headers) {
    const found = findHeader(draft, header, anchor ?? cursor);
    if (found === undefined) lostHeader ??= header;
    else anchor = found;
  }
  const newText = textOfLines(newLines);
  if (oldLines.length === 0) {
    if (lostHeader !== undefined) return { kind: "no header", header: lostHeader };
    const at = anchor === undefined || isAtEnd ? draft.length : draft.startOfNextLine(anchor);
    const line = draft.lineAt(at);
    return { kind: "made", bytes: draft.overwrite(at, at, newText), rest: draft.length - at, line };
  }

  const inOrder = findLines(draft, oldLines, anchor ?? cursor, isAtEnd);
  const matches: Matches | undefined =
    inOrder ?? (anchor === undefined ? findLines(draft, oldLines, 0, isAtEnd) : undefined);
  const [start, other] = matches?.starts ?? [];
  if (!matches || start === undefined) {
    // Models take a file's last line end for the start of one more line.
    if (oldLines.length > 1 && oldLines.at(-1) === "" && newLines.at(-1) === "") {
      const shorter = { oldLines: oldLines.slice(0, -1), newLines: newLines.slice(0, -1) };
      return applyHunk(bytes, { ...hunk, ...shorter }, rest);
    }
    const madeAt = draft.onlyLineOf(newText);
    const nearestLine = madeAt ?? draft.nearestLine(textOfLines(oldLines));
    return { kind: "missed", bytes, nearestLine, lineCount: oldLines.length, madeAt };
  }
  if (other !== undefined) {
    if (lostHeader !== undefined) return { kind: "no header", header: lostHeader };
    if (anchor === undefined && (!inOrder || matches.fit !== "exact")) {
      const lines = matches.starts.slice(0, MAX_LINES_NAMED).map((at) => draft.lineAt(at));
      return { kind: "ambiguous", lines };
    }
  }
  const firstChanged = oldLines.findIndex((line, index) => line !== newLines[index]);
  return {
    kind: "made",
    line: draft.lineAt(start) + (firstChanged < 0 ? oldLines.length : firstChanged),
    bytes: draft.replace({ ...matches, starts: [start] }, textOfLines(oldLines), newText),
    rest: draft.length - matches.endOf(start),
    guessedLine: other !== undefined && anchor === undefined ? draft.lineAt(start) : undefined,
  };
}

export async function applyHunks(original: Buffer, hunks: Hunk[]): Promise<Patched> {
  const draft = new Draft(original);
  // Hunks are whole lines, so a last line without an end is lent one.
  const isOpen = hunks.length > 0 && !draft.startsLine(draft.length);
  let bytes = isOpen ? draft.overwrite(draft.length, draft.length, "\n") : original;
  let rest = Infinity;
  let lines: number[] = [];
  const guesses = [];
  for (const [index, hunk] of hunks.entries()) {
    const step = applyHunk(bytes, hunk, rest);
    if (step.kind !== "made") return { ...step, hunk: index + 1 };
    ({ bytes, rest } = step);
    // A hunk that is out of order moves the lines of those before it.
    const growth = hunk.newLines.length - hunk.oldLines.length;
    lines = lines.map((line) => (line > step.line ? line + growth : line));
    if (hunk.oldLines.join("\n") !== hunk.newLines.join("\n") || growth) lines.push(step.line);
    if (step.guessedLine) guesses.push({ hunk: index + 1, line: step.guessedLine });
    await yieldToOthers();
  }
  const patched = isOpen && new Draft(bytes);
  if (patched && patched.length > 0)
    bytes = patched.overwrite(patched.length - 1, patched.length, "");
  return { kind: "patched", bytes, lines: lines.toSorted((a, b) => a - b), guesses };
}
