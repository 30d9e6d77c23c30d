// Git's index, as gitformat-index(5) lays it out. It is read here because no command gives it
// fast enough, and none can read one whose repository is gone.
import { createHash } from "node:crypto";
import { OrcaError } from "#protocol";
import { undoGitMessages } from "#protocol/messages/daemon/undo-git";

const HEADER_BYTES = 12;
/** Times, device, inode, mode, owner and size, before the id. */
const STAT_BYTES = 40;
const [MTIME, INODE, MODE, SIZE] = [8, 20, 24, 36];
const [EXTENDED, STAGE, NAME_LENGTH] = [0x4000, 0x3000, 0xfff];
const GITLINK = 0o160000;
const SKIP_WORKTREE = 0x4000;

/** By name in Latin-1, which sorts as git does: its mode, id and flags, for each stage that it has. */
export type IndexValues = Map<string, string>;

export const idBytesIn = (config = ""): number =>
  /objectformat\s*=\s*sha256/i.test(config) ? 32 : 20;

/** The blobs that a value names. */
export const blobsIn = (value: string): string[] =>
  value.split(",").flatMap((stage) => {
    const [mode = "", id = "", , more] = stage.split(" ");
    // Git need not hold the blob of a file that is not checked out.
    return !id || Number.parseInt(mode, 8) === GITLINK || Number(more) & SKIP_WORKTREE ? [] : id;
  });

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
      this.view.getUint32(at + SIZE) === file.size &&
      (this.flagsAt(at) & (STAGE | EXTENDED)) === 0;
    return isSame ? at : 0;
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

  hasAnyUnder(folder: string): boolean {
    const prefix = `${folder}/`;
    let [low, high] = [0, this.offsets.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.nameOf(middle) < prefix) low = middle + 1;
      else high = middle;
    }
    return low < this.offsets.length && this.nameOf(low).startsWith(prefix);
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
    const mode = this.view.getUint32(at + MODE).toString(8);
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

/** The names whose entries differ. */
export function differingNames(a: IndexFile | undefined, b: IndexFile | undefined): Set<string> {
  const names = new Set<string>();
  const [left, right] = [a?.entries(), b?.entries()];
  const next = (side: typeof left) => side?.next().value as [string, number] | undefined;
  for (let [x, y] = [next(left), next(right)]; x ?? y;) {
    if (a && b && x && y && x[0] === y[0]) {
      if (!a.agrees(x[1], b, y[1])) names.add(x[0]);
      [x, y] = [next(left), next(right)];
    } else if (x && (!y || x[0] < y[0])) {
      names.add(x[0]);
      x = next(left);
    } else {
      names.add(y?.[0] ?? "");
      y = next(right);
    }
  }
  return names;
}

function entryBytes(name: string, value: string, stat: Buffer | undefined): Buffer {
  const [mode = "", id = "", flags, more] = value.split(" ");
  const flagsAt = STAT_BYTES + id.length / 2;
  const nameAt = flagsAt + (Number(flags) & EXTENDED ? 4 : 2);
  const bytes = Buffer.allocUnsafe((nameAt + name.length + 8) & ~7).fill(0);
  stat?.copy(bytes);
  bytes.writeUInt32BE(Number.parseInt(mode, 8), MODE);
  bytes.write(id, STAT_BYTES, "hex");
  bytes.writeUInt16BE(Number(flags) | Math.min(name.length, NAME_LENGTH), flagsAt);
  if (Number(flags) & EXTENDED) bytes.writeUInt16BE(Number(more), flagsAt + 2);
  bytes.write(name, nameAt, "latin1");
  return bytes;
}

/** An index with these names changed or removed, and without the caches, which git makes again. An empty one needs no file. */
export function rewritten(
  old: { index: IndexFile; writtenAtMs: number } | undefined,
  changes: Map<string, string | undefined>,
  idBytes: number,
): Buffer | undefined {
  const entries: [string, Buffer][] = [];
  for (const [name, at] of old?.index.entries() ?? []) {
    if (old && !changes.has(name))
      entries.push([
        name,
        entryBytes(name, old.index.valueAt(at), old.index.statAt(at, old.writtenAtMs)),
      ]);
  }
  for (const [name, value] of changes)
    for (const stage of value?.split(",") ?? [])
      entries.push([name, entryBytes(name, stage, undefined)]);
  if (entries.length === 0) return undefined;
  entries.sort(([a], [b]) => (a < b ? -1 : Number(a > b)));
  const isExtended = entries.some(
    ([, bytes]) => bytes.readUInt16BE(STAT_BYTES + idBytes) & EXTENDED,
  );
  const header = Buffer.from("DIRC".padEnd(HEADER_BYTES));
  header.writeUInt32BE(isExtended ? 3 : 2, 4);
  header.writeUInt32BE(entries.length, 8);
  const body = Buffer.concat([header, ...entries.map(([, bytes]) => bytes)]);
  return Buffer.concat([
    body,
    createHash(idBytes === 32 ? "sha256" : "sha1")
      .update(body)
      .digest(),
  ]);
}
