// Recognises the text of files in a line of output, whatever stands before or after it.
import { inert } from "#protocol";
import { decodeText } from "../../../../base/text.ts";
import type { Steps } from "../../../../base/steps.ts";

/** Anything shorter turns up in other output by chance. */
const MIN_LENGTH = 6;
/** A shorter line counts only where it ends a line of output, and not inside a word. */
const MIN_LENGTH_ANYWHERE = 16;
/** A longer line is known in parts, since output may show only some of it. */
const MAX_LENGTH = 120;
const MAX_PIECES = 400_000;
const LINES_AT_ONCE = 256;

/** A binary file gives the runs of text in it. */
const runsOfText = /(?:[^\p{Cc}\uFFFD]|\t)+/gu;
const words = /[\w+@.-]{10,}/g;

/** A key or an account's number, which `cut` or `jq` would show without its line. */
const isValue = (word: string) =>
  /\d{9}|\d.*[a-z]|[a-z].*\d/i.test(word) || word.length >= MIN_LENGTH_ANYWHERE;

function* piecesOf(line: string): Generator<string> {
  const size = line.length > MAX_LENGTH ? MAX_LENGTH / 2 : MAX_LENGTH;
  for (let at = 0; at < line.length; at += size) {
    // The last part overlaps the one before, so that it is as long.
    const start = Math.max(0, Math.min(at, line.length - size));
    yield line.slice(start, start + size);
  }
  for (const [word] of line.matchAll(words))
    if (word.length <= MAX_LENGTH && isValue(word)) yield word;
}

export class Fragments {
  private readonly known = new Set<string>();
  /** The lengths of the fragments, by how they begin. */
  private readonly lengths = new Map<string, number[]>();

  get isFull(): boolean {
    return this.known.size >= MAX_PIECES;
  }

  *learn(bytes: Uint8Array): Steps<void> {
    let count = 0;
    for (const [run] of decodeText(bytes).matchAll(runsOfText)) {
      const line = run.trim();
      for (const fragment of piecesOf(line)) {
        if (this.isFull) return;
        if (fragment.length >= MIN_LENGTH && /[\p{L}\p{N}]/u.test(fragment)) this.add(fragment);
        if (++count % LINES_AT_ONCE === 0) yield;
      }
    }
  }

  /** The fragments that a line holds. */
  foundIn(shown: string): string[] {
    if (this.known.size === 0) return [];
    // Git shows UTF-16 with a NUL after each letter.
    const line = inert(shown).replaceAll("\uFFFD", "").trimEnd();
    const found = [];
    for (let at = 0; at <= line.length - MIN_LENGTH; at++) {
      for (const length of this.lengths.get(line.slice(at, at + MIN_LENGTH)) ?? []) {
        const fragment = line.slice(at, at + length);
        if (!this.known.has(fragment)) continue;
        const standsAlone = at + length === line.length && !/\w/.test(line.charAt(at - 1));
        if (standsAlone || length >= MIN_LENGTH_ANYWHERE || (length >= 10 && isValue(fragment)))
          found.push(fragment);
      }
    }
    return found;
  }

  private add(fragment: string): void {
    this.known.add(fragment);
    const start = fragment.slice(0, MIN_LENGTH);
    const lengths = this.lengths.get(start) ?? [];
    if (!lengths.includes(fragment.length)) this.lengths.set(start, [...lengths, fragment.length]);
  }
}
