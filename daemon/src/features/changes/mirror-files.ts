// How a mirror lies on disk: a pack of file contents, and an index with one line for each scan.
// Both only grow. They must outlive the daemon but not a power cut, so nothing is flushed.
import {
  appendFileSync,
  closeSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  rmSync,
  statSync,
} from "node:fs";
import { join } from "node:path";
import type { Version } from "#protocol";
import type { Stamp } from "./sweep.ts";

export interface Entry extends Stamp, Version {
  /** Where its bytes lie in the pack. */
  offset?: number;
  /** It exists, and its content is unknown. */
  isSkipped?: true;
}

/** Without an entry, the path is gone. */
type Update = [path: string, entry?: Entry];

const WRITE_AFTER_BYTES = 2 ** 20;

export class MirrorFiles {
  /** Of the pack and the index together. */
  size = 0;
  private packSize = 0;
  private unwritten = { chunks: [] as Buffer[], bytes: 0 };
  private updates: Update[] = [];
  private readonly pack;
  private readonly index;

  constructor(private readonly folder: string) {
    this.pack = join(folder, "pack");
    this.index = join(folder, "index");
  }

  /** False once it has been pruned, or a write has failed. */
  get isIntact(): boolean {
    return statSync(this.pack, { throwIfNoEntry: false })?.size === this.packSize;
  }

  /** A mirror that is missing or torn is begun afresh. */
  load(): Update[] {
    try {
      const lines = readFileSync(this.index, "utf8");
      this.packSize = statSync(this.pack).size;
      this.size = this.packSize + lines.length;
      return lines
        .trimEnd()
        .split("\n")
        .flatMap((line) => JSON.parse(line) as Update[]);
    } catch {
      this.clear();
      return [];
    }
  }

  clear(): void {
    [this.size, this.packSize, this.updates] = [0, 0, []];
    this.unwritten = { chunks: [], bytes: 0 };
    rmSync(this.folder, { recursive: true, force: true });
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    appendFileSync(this.pack, "", { mode: 0o600 });
  }

  /** Returns the offset. It can be read after `writeBytes`. */
  addBytes(bytes: Buffer): number {
    const offset = this.packSize;
    this.packSize += bytes.length;
    this.size += bytes.length;
    this.unwritten.chunks.push(bytes);
    this.unwritten.bytes += bytes.length;
    if (this.unwritten.bytes > WRITE_AFTER_BYTES) this.writeBytes();
    return offset;
  }

  writeBytes(): void {
    if (this.unwritten.bytes > 0) appendFileSync(this.pack, Buffer.concat(this.unwritten.chunks));
    this.unwritten = { chunks: [], bytes: 0 };
  }

  read({ offset = 0, size }: Entry): Buffer {
    const bytes = Buffer.alloc(size);
    const pack = openSync(this.pack, "r");
    try {
      readSync(pack, bytes, 0, size, offset);
      return bytes;
    } finally {
      closeSync(pack);
    }
  }

  note(...update: Update): void {
    this.updates.push(update);
  }

  writeIndex(): void {
    if (this.updates.length === 0) return;
    const line = `${JSON.stringify(this.updates)}\n`;
    appendFileSync(this.index, line, { mode: 0o600 });
    this.size += line.length;
    this.updates = [];
  }
}
