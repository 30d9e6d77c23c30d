// A job's output on disk, in numbered segments. The first and the last two are kept, so a spool
// holds the head and the tail of any amount of output. The host writes, and the daemon reads.
import { closeSync, mkdirSync, openSync, readSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const SEGMENT_BYTES = 4 * 1024 * 1024;

export const spoolFolderOf = (home: string): string => join(home, "output");

/** The paths of a job's files. A spool's segments add a number to its path. */
export function spoolPaths(home: string, id: string) {
  const path = join(spoolFolderOf(home), id);
  return { output: path, stderr: `${path}.stderr`, screen: `${path}.screen` };
}

const segmentAt = (offset: number): number => Math.floor(offset / SEGMENT_BYTES);

export interface Piece {
  /** Later than was asked for, when the output there has been dropped. */
  start: number;
  bytes: Buffer;
}

function readSegment(path: string, offset: number, end: number): Buffer {
  const position = offset % SEGMENT_BYTES;
  let fd;
  try {
    fd = openSync(`${path}.${segmentAt(offset)}`, "r");
    const buffer = Buffer.allocUnsafe(Math.min(end - offset, SEGMENT_BYTES - position));
    return buffer.subarray(0, readSync(fd, buffer, 0, buffer.length, position));
  } catch {
    return Buffer.alloc(0);
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

/** The first `size` bytes of a spool. */
export class Spool {
  constructor(
    private readonly path: string,
    readonly size: number,
  ) {}

  /** The first unbroken run of kept output at or after `from`. */
  read(from: number, maxBytes: number): Piece {
    const tailStart = (segmentAt(this.size - 1) - 1) * SEGMENT_BYTES;
    let start = from;
    let bytes: Buffer = Buffer.alloc(0);
    while (bytes.length < maxBytes && start + bytes.length < this.size) {
      const end = Math.min(this.size, start + maxBytes);
      const more = readSegment(this.path, start + bytes.length, end);
      if (more.length > 0) bytes = Buffer.concat([bytes, more]);
      else if (bytes.length > 0) break;
      else start = Math.max(tailStart, (segmentAt(start) + 1) * SEGMENT_BYTES);
    }
    return { start: Math.min(start, this.size), bytes };
  }
}

export class SpoolWriter {
  bytes = 0;
  private fd: number | undefined;

  constructor(private readonly path: string) {}

  write(chunk: Buffer): void {
    for (let rest = chunk; rest.length > 0;) {
      const used = this.bytes % SEGMENT_BYTES;
      const piece = rest.subarray(0, SEGMENT_BYTES - used);
      try {
        if (used === 0) this.beginSegment();
        if (this.fd !== undefined) writeFileSync(this.fd, piece);
      } catch {
        // A full disk costs the rest of this segment, which readers report as dropped.
        this.close();
      }
      this.bytes += piece.length;
      rest = rest.subarray(piece.length);
    }
  }

  close(): void {
    if (this.fd !== undefined) closeSync(this.fd);
    this.fd = undefined;
  }

  remove(): void {
    if (this.bytes === 0) return;
    const last = segmentAt(this.bytes - 1);
    for (const segment of new Set([0, Math.max(0, last - 1), last]))
      rmSync(`${this.path}.${segment}`, { force: true });
  }

  private beginSegment(): void {
    const segment = segmentAt(this.bytes);
    this.close();
    if (segment === 0) mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
    if (segment > 2) rmSync(`${this.path}.${segment - 2}`, { force: true });
    this.fd = openSync(`${this.path}.${segment}`, "w", 0o600);
  }
}
