// A job's output on disk, in numbered segments. The first and the last two are kept, so a spool
// holds the head and the tail of any amount of output. The host writes, and the daemon reads.
import { closeSync, mkdirSync, openSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const SEGMENT_BYTES = 4 * 1024 * 1024;

export const spoolFolderOf = (home: string): string => join(home, "output");

/** The paths of a job's files. A spool's segments add a number to its path. */
export function spoolPaths(home: string, id: string) {
  const path = join(spoolFolderOf(home), id);
  return { output: path, stderr: `${path}.stderr`, screen: `${path}.screen` };
}

export const segmentAt = (offset: number): number => Math.floor(offset / SEGMENT_BYTES);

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
