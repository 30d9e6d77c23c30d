// A spool as text. It is never cut inside a character, an escape sequence or a secret.
import { StringDecoder } from "node:string_decoder";
import type { Secrets } from "../policy/secrets.ts";
import { asSeen, withoutEscapes } from "./as-seen.ts";
import type { Spool } from "./spool.ts";

/** How far to either side of a cut a secret is looked for. A private key fits. */
const MARGIN_BYTES = 4096;
const MAX_STEP_BACK = 2000;
const MAX_STEP_TO_LINE_END = 1024;
const HEAD_SHARE = 0.3;
const BATCH_BYTES = 64 * 1024;
const NEWLINE = 0x0a;

export interface Page {
  text: string;
  /** Where the next page starts. */
  cursor: number;
}

export interface Line {
  text: string;
  /** The cursor at which it starts. */
  offset: number;
  /** Output before it was dropped. */
  followsGap?: boolean;
}

export class OutputText {
  /** While the job runs, this stops short of what may be half a character or half a secret. */
  readonly end: number;

  constructor(
    private readonly spool: Spool,
    private readonly secrets: Secrets,
    { isComplete }: { isComplete: boolean },
  ) {
    this.end = spool.size - (isComplete ? 0 : this.unfinishedBytes());
  }

  /** The output from `cursor` on, as far as `maxBytes` allows. */
  page(cursor: number, maxBytes: number): Page {
    if (cursor >= this.end) return { text: "", cursor: this.end };
    const { dropped, bytes, to } = this.slice(cursor, maxBytes);
    const gap = dropped > 0 ? `[${dropped} bytes of output were not kept.]\n` : "";
    return { text: gap + this.textOf(bytes), cursor: to };
  }

  /** Every kept line, in batches that are each quick to make. */
  *lines(): Generator<Line[]> {
    let unfinished: Line | undefined;
    for (let cursor = 0; cursor < this.end;) {
      const { dropped, start, bytes, to } = this.slice(cursor, BATCH_BYTES);
      // The file has been pruned, or cut short by a full disk.
      if (to <= cursor) break;
      let at = 0;
      const batch = this.textOf(bytes)
        .split("\n")
        .map((text, index): Line => {
          if (index > 0) return { text, offset: start + (at = bytes.indexOf(NEWLINE, at) + 1) };
          if (unfinished && !dropped) return { ...unfinished, text: unfinished.text + text };
          return { text, offset: start, followsGap: dropped > 0 };
        });
      unfinished = batch.pop();
      cursor = to;
      yield batch;
    }
    if (unfinished?.text || unfinished?.followsGap) yield [unfinished];
  }

  tail(maxBytes: number): Page {
    const from = this.end > maxBytes ? this.cutNear(this.end - maxBytes) : 0;
    return this.page(from, maxBytes + MARGIN_BYTES);
  }

  /** All from `cursor` on or, if that is too much, its head and its tail. */
  excerpt(
    cursor: number,
    maxBytes: number,
    adviceFor: (cursor: number) => string = () => "",
  ): Page & { truncated: boolean } {
    if (this.end - cursor <= maxBytes) {
      return { ...this.page(cursor, maxBytes + MARGIN_BYTES), truncated: false };
    }
    const headBytes = Math.floor(maxBytes * HEAD_SHARE);
    const head = this.page(cursor, headBytes);
    const tailStart = Math.max(head.cursor, this.cutNear(this.end - maxBytes + headBytes));
    const tail = this.page(tailStart, maxBytes + MARGIN_BYTES);
    const gap = `[${tailStart - head.cursor} bytes left out.${adviceFor(head.cursor)}]`;
    const text = `${head.text.replace(/\n$/, "")}\n${gap}\n${tail.text}`;
    return { text, cursor: tail.cursor, truncated: true };
  }

  /** The bytes of a page, which begin at `start`. The next page begins at `to`. */
  private slice(
    cursor: number,
    maxBytes: number,
  ): { dropped: number; start: number; bytes: Buffer; to: number } {
    const from = this.safeCut(cursor);
    const wanted = Math.min(cursor + maxBytes, this.end) - from;
    const { start, bytes } = this.spool.read(from, wanted);
    const limit = start + bytes.length;
    const isFull = limit < this.end && bytes.length === wanted;
    const to = isFull ? this.cutNear(limit, Math.max(start, cursor)) : limit;
    // A secret that is longer than the page must still be seen whole.
    if (isFull && to <= Math.max(start, cursor)) return this.slice(cursor, 2 * maxBytes);
    // The rest of a line that borders on dropped output may be part of a secret.
    const first = start > from ? bytes.indexOf(NEWLINE) + 1 : 0;
    const last = isFull || limit >= this.end ? to - start : bytes.lastIndexOf(NEWLINE) + 1;
    return { dropped: start - from, start: start + first, bytes: bytes.subarray(first, last), to };
  }

  /** Masked twice: a redrawn line can break a secret up, and colour codes can disguise one. */
  private textOf(bytes: Buffer): string {
    return this.secrets.mask(asSeen(this.secrets.mask(bytes.toString())));
  }

  /** At the end of a line, if there is one close by and after `floor`. */
  private cutNear(offset: number, floor = 0): number {
    const from = Math.max(floor, offset - MAX_STEP_TO_LINE_END);
    const { start, bytes } = this.spool.read(from, offset - from);
    const lineEnd = start === from ? bytes.lastIndexOf(NEWLINE) : -1;
    return this.safeCut(lineEnd < 0 ? offset : from + lineEnd + 1);
  }

  /** The nearest place, at or before `offset`, where a cut changes nothing of what is shown. */
  private safeCut(offset: number): number {
    if (offset === 0) return 0;
    const { start, bytes } = this.spool.read(Math.max(0, offset - MARGIN_BYTES), 2 * MARGIN_BYTES);
    const shown = (from: number, to?: number) =>
      this.secrets.mask(withoutEscapes(bytes.toString("utf8", from, to)));
    const whole = shown(0);
    const isSafe = (at: number) => at <= 0 || shown(0, at) + shown(at) === whole;
    for (let back = 0; back < MAX_STEP_BACK; back++)
      if (isSafe(offset - start - back)) return offset - back;
    return offset;
  }

  private unfinishedBytes(): number {
    const { bytes } = this.spool.read(Math.max(0, this.spool.size - MARGIN_BYTES), MARGIN_BYTES);
    const decoder = new StringDecoder();
    const text = decoder.write(bytes);
    const isMidCharacter = decoder.end() !== "";
    const partOfCharacter = isMidCharacter
      ? bytes.length - bytes.findLastIndex((byte) => byte >= 0xc0)
      : 0;
    return Math.min(
      bytes.length,
      partOfCharacter + Buffer.byteLength(this.secrets.danglingStartIn(text)),
    );
  }
}
