// Finds lines in a task's output, and shows them as `grep -n` does.
import { setImmediate as yieldToOthers } from "node:timers/promises";
import { OrcaError } from "#protocol";
import type { Line } from "../../../commands/output-text.ts";
import { Pattern } from "./pattern.ts";
import { MAX_OUTPUT_BYTES, lines } from "./report.ts";

const MAX_CONTEXT = 100;
const MAX_LINE_LENGTH = 500;
const MAX_SEARCH_MS = 10_000;
const TOO_SLOW = "The pattern is too slow to match. Leave out nested repeats and a leading `.*`.";

interface Query {
  pattern: string;
  context?: number;
  cursor?: number;
}

type Numbered = Line & { number: number };

/** Of a long line, the part round `place`. */
function clipped(text: string, place: number): string {
  if (text.length <= MAX_LINE_LENGTH) return text;
  const from = Math.max(0, place - MAX_LINE_LENGTH / 5);
  const to = from + MAX_LINE_LENGTH;
  return `${from > 0 ? "…" : ""}${text.slice(from, to)}${to < text.length ? "…" : ""}`;
}

/** The rows of one result. */
class Listing {
  readonly rows: string[] = [];
  /** Where the next result starts, once this one is over. */
  next: number | undefined;
  private bytes = 0;
  private lastNumber = 0;
  private before: Numbered[] = [];
  private owedAfter = 0;

  constructor(private readonly context: number) {}

  /** `place` is where the line matches, or -1. */
  take(line: Numbered, place: number): void {
    if (place >= 0) {
      for (const earlier of this.before.splice(0)) this.show(earlier, -1);
      this.show(line, place);
      this.owedAfter = this.context;
    } else if (this.owedAfter-- > 0) this.show(line, -1);
    else if (this.before.push(line) > this.context) this.before.shift();
  }

  private show({ number, offset, text }: Numbered, place: number): void {
    if (this.next !== undefined) return;
    const isApart = this.context > 0 && this.lastNumber > 0 && number > this.lastNumber + 1;
    const row = lines(isApart && "--", `${number}${place < 0 ? "-" : ":"}${clipped(text, place)}`);
    this.bytes += Buffer.byteLength(row) + 1;
    this.lastNumber = number;
    if (this.bytes > MAX_OUTPUT_BYTES) this.next = offset;
    else this.rows.push(row);
  }
}

/** The lines must be masked already, or whether they match would give a secret away. */
export async function searchLines(
  batches: Iterable<Line[]>,
  { pattern: source, context = 0, cursor = 0 }: Query,
  signal: AbortSignal,
): Promise<string> {
  const pattern = new Pattern(source);
  const listing = new Listing(Math.min(context, MAX_CONTEXT));
  const deadline = Date.now() + MAX_SEARCH_MS;
  let [number, searched, gapAt] = [0, 0, 0];
  for (const batch of batches) {
    // Lines before the cursor are only counted.
    const wanted = batch.filter(({ offset }) => offset >= cursor);
    if (searched > 0 && Date.now() > deadline) listing.next ??= wanted[0]?.offset;
    if (listing.next !== undefined) break;
    if (batch[0]?.followsGap) gapAt ||= number + 1;
    number += batch.length - wanted.length;
    searched += wanted.length;
    const places = pattern.placesIn(wanted.map(({ text }) => text));
    if (pattern.isTooSlow) throw new OrcaError(TOO_SLOW);
    for (const [index, { text, offset }] of wanted.entries())
      listing.take({ text, offset, number: ++number }, places[index] ?? -1);
    await yieldToOthers();
    signal.throwIfAborted();
  }
  return lines(
    listing.rows.join("\n") || `No match in ${searched} lines.`,
    gapAt > 0 && `[Output before line ${gapAt} was not kept, so it is not searched or counted.]`,
    listing.next !== undefined &&
      `[There is more. Search again with cursor: ${listing.next} for it.]`,
  );
}

/** A text that is not a command's output, as one batch. */
export function linesOf(whole: string): Line[][] {
  return [[...whole.matchAll(/^.*$/gm)].map(({ 0: text, index: offset }) => ({ text, offset }))];
}
