// Reads some lines of a file of any size, in bounded memory.
import { constants } from "node:fs";
import { open } from "node:fs/promises";
import { encodingOf } from "../base/encoding.ts";
import { MAX_EDITABLE_BYTES, isBinary, newDigest } from "./file.ts";

export interface PageRequest {
  /** The first line, from 1. */
  offset: number;
  limit: number;
  maxBytes: number;
  maxLineLength: number;
  /** Runs before long lines are cut, since half of a secret would no longer be recognised. */
  mask(text: string): string;
  signal: AbortSignal;
}

export interface Page {
  /** Each begins with its number and a tab. */
  lines: string[];
  hasCutLines: boolean;
  hasMore: boolean;
  isBinary: boolean;
  /** These two are known when the file is small enough to be read to its end. */
  totalLines?: number;
  digest?: string;
}

const CHUNK_BYTES = 256 * 1024;
/** How much of a line is kept past its cut, for a secret that lies across it. */
export const SECRET_MARGIN = 4096;
/** A line is followed this far in search of its end, once the page has its start. */
const MAX_SCAN_BYTES = MAX_EDITABLE_BYTES;

export const cutLine = (line: string, maxLength: number): string =>
  line.length > maxLength
    ? `${line.slice(0, maxLength).replace(/[\uD800-\uDBFF]$/, "")}… [line cut]`
    : line;

class LineCollector {
  readonly lines: string[] = [];
  /** How many lines have ended. */
  count = 0;
  private bytes = 0;
  private partial = "";

  constructor(private readonly request: PageRequest) {}

  get hasReachedPage(): boolean {
    return this.count + 1 >= this.request.offset;
  }

  add(text: string): void {
    const kept = this.request.maxLineLength + SECRET_MARGIN;
    for (const [index, piece] of text.split("\n").entries()) {
      if (index > 0) this.endLine();
      if (this.partial.length < kept) this.partial = (this.partial + piece).slice(0, kept);
    }
  }

  finish(): void {
    if (this.partial) this.endLine();
  }

  private endLine(): void {
    const { limit, maxBytes, maxLineLength } = this.request;
    if (this.hasReachedPage && this.lines.length < limit && this.bytes < maxBytes) {
      this.lines.push(this.partial.replace(/\r$/, ""));
      this.bytes += Math.min(this.partial.length, maxLineLength) + 1;
    }
    this.count += 1;
    this.partial = "";
  }
}

function numbered(rawLines: string[], request: PageRequest): Pick<Page, "lines" | "hasCutLines"> {
  const page = { lines: [] as string[], hasCutLines: false };
  let bytes = 0;
  const masked = rawLines.length > 0 ? request.mask(rawLines.join("\n")).split("\n") : [];
  for (const [index, line] of masked.entries()) {
    const shown = `${request.offset + index}\t${cutLine(line, request.maxLineLength)}`;
    bytes += Buffer.byteLength(shown) + 1;
    if (bytes > request.maxBytes && index > 0) break;
    page.lines.push(shown);
    page.hasCutLines ||= line.length > request.maxLineLength;
  }
  return page;
}

export async function readPage(path: string, request: PageRequest): Promise<Page> {
  const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const collector = new LineCollector(request);
  const hash = newDigest();
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let bytesSincePage = 0;
  let isAtEnd = false;
  try {
    while (!isAtEnd && bytesSincePage <= MAX_SCAN_BYTES) {
      request.signal.throwIfAborted();
      const chunk = buffer.subarray(0, (await file.read(buffer, 0, CHUNK_BYTES)).bytesRead);
      if (!decoder && isBinary(chunk))
        return { lines: [], hasCutLines: false, hasMore: false, isBinary: true };
      decoder ??= new TextDecoder(encodingOf(chunk));
      isAtEnd = chunk.length === 0;
      hash.update(chunk);
      collector.add(decoder.decode(chunk, { stream: !isAtEnd }));
      if (collector.hasReachedPage) bytesSincePage += chunk.length;
    }
  } finally {
    await file.close();
  }
  collector.finish();
  const page = numbered(collector.lines, request);
  return {
    ...page,
    isBinary: false,
    hasMore: !isAtEnd || request.offset + page.lines.length <= collector.count,
    ...(isAtEnd && { totalLines: collector.count, digest: hash.digest("base64url") }),
  };
}
