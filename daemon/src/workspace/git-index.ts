// Git's index, as gitformat-index(5) lays it out. It is read here because no command gives it
// fast enough, and none can read one whose repository is gone.
import { isUtf8 } from "node:buffer";
import { OrcaError } from "#protocol";
import { undoGitMessages } from "#protocol/messages/daemon/undo-git";

export const HEADER_BYTES = 12;
/** Times, device, inode, mode, owner and size, before the id. */
export const STAT_BYTES = 40;
export const MODE = 24;
const [MTIME, INODE, SIZE] = [8, 20, 36];
export const [EXTENDED, NAME_LENGTH] = [0x4000, 0xfff];
const STAGE = 0x3000;
export const GITLINK = 0o160000;
const SLASH = 0x2f;

/** An index's entries go by their numbers here, and its folders by their names with a final slash. */
export interface Outline {
  /** Those that hold a file directly, in order. One comes again after each of its subfolders. */
  folders: string[];
  /** Those that are not plain, or are larger than was asked. */
  notable: number[];
}

/** By name in Latin-1, which sorts as git does: its mode, id and flags, for each stage that it has. */
export type IndexValues = Map<string, string>;

export const idBytesIn = (config = ""): number =>
  /objectformat\s*=\s*sha256/i.test(config) ? 32 : 20;

export class IndexFile {
  /** Where each entry begins. */
  readonly offsets: Uint32Array;
  /** False for a split or a sparse index, of which this file is not the whole. */
  readonly isWhole: boolean;
  private readonly version;
  private readonly view;
  /** Offsets, in an open hash table. A `Map` takes ten times as long to fill. */
  private byInode: Uint32Array | undefined;
  /** In version 4, a name can be read only after all those before it. */
  private names: string[] | undefined;

  /** Throws if the bytes are no index. */
  constructor(
    readonly bytes: Buffer,
    readonly idBytes: number,
  ) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.version = bytes.readUInt32BE(4);
    const count = bytes.readUInt32BE(8);
    if (bytes.toString("latin1", 0, 4) !== "DIRC" || this.version > 4 || count > bytes.length)
      throw new OrcaError(undoGitMessages.notAnIndex());
    this.offsets = new Uint32Array(count);
    let at = HEADER_BYTES;
    for (let index = 0; index < count; index++) {
      this.offsets[index] = at;
      const end = this.nameEnd(at);
      at = this.version === 4 ? end + 1 : at + ((end - at + 8) & ~7);
    }
    // An extension that begins with a capital is only a cache.
    while (at < bytes.length - idBytes && (bytes[at] ?? 0) <= 0x5a)
      at += 8 + bytes.readUInt32BE(at + 4);
    this.isWhole = at === bytes.length - idBytes;
  }

  /**
   * The entry that git, on seeing this, would take the file to be, or 0. The same inode with the same
   * times is the same file, so no name need be compared.
   */
  find(file: { ino: number; ctimeMs: number; mtimeMs: number; size: number }): number {
    const table = (this.byInode ??= this.hashed());
    const at = table[this.slotOf(table, file.ino >>> 0)];
    const isSame =
      at &&
      this.timeAt(at) === file.ctimeMs &&
      this.timeAt(at + MTIME) === file.mtimeMs &&
      this.sizeAt(at) === file.size &&
      (this.flagsAt(at) & (STAGE | EXTENDED)) === 0;
    return isSame ? at : 0;
  }

  stampAt(at: number): { ino: number; ctimeMs: number; mtimeMs: number; size: number } {
    return {
      ctimeMs: this.timeAt(at),
      mtimeMs: this.timeAt(at + MTIME),
      size: this.sizeAt(at),
      ino: this.view.getUint32(at + INODE),
    };
  }

  sizeAt(at: number): number {
    return this.view.getUint32(at + SIZE);
  }

  modeAt(at: number): number {
    return this.view.getUint32(at + MODE);
  }

  /** Whether it is a regular file, with no conflict and no flag that keeps git from looking at it. */
  isPlainAt(at: number): boolean {
    return this.modeAt(at) >> 12 === 0o10 && this.flagsAt(at) <= NAME_LENGTH;
  }

  /** It makes no string for a file. Nothing for version 4, or if a file's name is not UTF-8. */
  outline(maxBytes: number): Outline | undefined {
    if (this.version === 4) return undefined;
    const { bytes, offsets } = this;
    const outline: Outline = { folders: [], notable: [] };
    for (let index = 0, last = 0, lastLength = -1; index < offsets.length; index++) {
      const at = offsets[index] ?? 0;
      const start = this.nameStart(at);
      const end = this.nameEnd(at);
      let cut = end;
      let bits = 0;
      while (cut > start && bytes[cut - 1] !== SLASH) bits |= bytes[--cut] ?? 0;
      if (bits > 0x7f && !isUtf8(bytes.subarray(cut, end))) return undefined;
      if (!this.isPlainAt(at) || this.sizeAt(at) > maxBytes) outline.notable.push(index);
      let left = cut - start;
      if (left === lastLength)
        while (left > 0 && bytes[start + left - 1] === bytes[last + left - 1]) left--;
      if (left === 0 && cut - start === lastLength) continue;
      outline.folders.push(bytes.toString("utf8", start, cut));
      last = start;
      lastLength = cut - start;
    }
    return outline;
  }

  idAt(at: number, encoding: BufferEncoding): string {
    return this.bytes.toString(encoding, at + STAT_BYTES, at + STAT_BYTES + this.idBytes);
  }

  /** The ids of these entries, end to end. */
  idsAt(places: number[]): Buffer {
    const { view, idBytes } = this;
    const ids = Buffer.allocUnsafe(places.length * idBytes);
    const into = new DataView(ids.buffer, ids.byteOffset, ids.length);
    let end = 0;
    for (const at of places) {
      for (let step = 0; step < idBytes; step += 4, end += 4)
        into.setInt32(end, view.getInt32(at + STAT_BYTES + step));
    }
    return ids;
  }

  /** The numbers of the first entry under a folder, and of the one after its last. Its name ends in a slash, or is empty. */
  rangeUnder(folder: string): [from: number, to: number] {
    if (!folder) return [0, this.offsets.length];
    const name = Buffer.from(folder.slice(0, -1)).toString("latin1");
    // A zero sorts next after a slash.
    return [this.firstFrom(`${name}/`), this.firstFrom(`${name}0`)];
  }

  pathOf(index: number): string {
    return Buffer.from(this.nameOf(index), "latin1").toString();
  }

  *entries(): Generator<[name: string, at: number]> {
    let name = "";
    for (const at of this.offsets) {
      let start = this.nameStart(at);
      let kept = "";
      if (this.version === 4) {
        let dropped = -1;
        do dropped = (dropped + 1) * 128 + ((this.bytes[start] ?? 0) & 127);
        while ((this.bytes[start++] ?? 0) & 128);
        kept = name.slice(0, name.length - dropped);
      }
      name = kept + this.bytes.toString("latin1", start, this.nameEnd(at));
      yield [name, at];
    }
  }

  valueAt(at: number): string {
    const flags = this.flagsAt(at);
    const more = flags & EXTENDED ? this.view.getUint16(at + STAT_BYTES + this.idBytes + 2) : 0;
    const mode = this.modeAt(at).toString(8);
    return `${mode} ${this.idAt(at, "hex")} ${flags & ~NAME_LENGTH} ${more}`;
  }

  /** Of these names alone. */
  values(names: { has(name: string): boolean }): IndexValues {
    const values: IndexValues = new Map();
    for (const [name, at] of this.entries()) {
      if (names.has(name))
        values.set(name, [values.get(name) ?? [], this.valueAt(at)].flat().join());
    }
    return values;
  }

  /** Whether two entries agree in all but what they remember of the file. */
  agrees(at: number, other: IndexFile, otherAt: number): boolean {
    const [mine, theirs] = [this.bytes, other.bytes];
    if (mine.readUInt32BE(at + MODE) !== theirs.readUInt32BE(otherAt + MODE)) return false;
    for (let step = STAT_BYTES, end = this.nameStart(at) - at; step < end; step++)
      if (mine[at + step] !== theirs[otherAt + step]) return false;
    return true;
  }

  /** What an entry remembers of its file. Git would not trust that in a newer index than its file. */
  statAt(at: number, writtenAtMs: number): Buffer | undefined {
    return this.timeAt(at + MTIME) < writtenAtMs
      ? this.bytes.subarray(at, at + STAT_BYTES)
      : undefined;
  }

  private firstFrom(name: string): number {
    let [low, high] = [0, this.offsets.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.nameOf(middle) < name) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  private nameOf(index: number): string {
    const at = this.offsets[index] ?? 0;
    if (this.version < 4)
      return this.bytes.toString("latin1", this.nameStart(at), this.nameEnd(at));
    return (this.names ??= Array.from(this.entries(), ([name]) => name))[index] ?? "";
  }

  private hashed(): Uint32Array {
    const table = new Uint32Array(2 ** Math.ceil(Math.log2(2 * this.offsets.length + 2)));
    for (const at of this.offsets) table[this.slotOf(table, this.view.getUint32(at + INODE))] = at;
    return table;
  }

  private slotOf(table: Uint32Array, inode: number): number {
    const mask = table.length - 1;
    let slot = Math.imul(inode, 0x9e3779b1) >>> Math.clz32(mask);
    for (let at; (at = table[slot]) && this.view.getUint32(at + INODE) !== inode;)
      slot = (slot + 1) & mask;
    return slot;
  }

  private timeAt(at: number): number {
    return this.view.getUint32(at) * 1e3 + this.view.getUint32(at + 4) / 1e6;
  }

  private flagsAt(at: number): number {
    return this.view.getUint16(at + STAT_BYTES + this.idBytes);
  }

  private nameStart(at: number): number {
    return at + STAT_BYTES + this.idBytes + (this.flagsAt(at) & EXTENDED ? 4 : 2);
  }

  private nameEnd(at: number): number {
    let start = this.nameStart(at);
    const length = this.flagsAt(at) & NAME_LENGTH;
    if (this.version < 4 && length < NAME_LENGTH) return start + length;
    while (this.version === 4 && (this.bytes[start++] ?? 0) & 128);
    const end = this.bytes.indexOf(0, start);
    if (end < 0) throw new OrcaError(undoGitMessages.indexCutShort());
    return end;
  }
}
