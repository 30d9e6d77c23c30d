// Where a mirror keeps bytes. A source is a letter and a key:
//   p  an offset in the pack, for a small file      f  a copy of its own, for a large one
//   o  one of git's object files, in the vault      g  the id of a blob that those objects hold
// The vault is a bare repository that never loses an object, so neither `git gc` nor the loss of
// `.git` takes away a file that git was holding for the mirror.
import * as fs from "node:fs";
import { copyFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { newId } from "../../../../base/ids.ts";
import { orUndefined } from "../../../../base/or-undefined.ts";
import type { Place } from "../blobs.ts";
import type { Git } from "../git/run.ts";
import { bytesAt, isLink } from "../versions.ts";
import { BLOB, type Entry, ID_ENCODING, UNSAVED } from "./tree.ts";

export const MAX_SMALL_BYTES = 2 ** 20;
/** A link would share any damage that is done in place, so this much of git's objects is copied. */
const COPIED_OBJECT_BYTES = 16 * 2 ** 20;
/** The least that a file of its own takes. */
const BLOCK_BYTES = 4096;
const MAX_HEADER_BYTES = 128;

export interface Usage {
  bytes: number;
  /** Of those, what no entry needs any more. */
  garbage: number;
  objectBytes: number;
}

const blobIdOf = (source: string): string =>
  Buffer.from(source.slice(1), ID_ENCODING).toString("hex");

export class Contents {
  usage: Usage = { bytes: 0, garbage: 0, objectBytes: 0 };
  private readonly pack;
  private packSize;
  private unwritten = { chunks: [] as Buffer[], bytes: 0 };
  private released: Entry[] = [];
  private readonly made = new Set<string>();
  private mayClone = true;

  constructor(
    private readonly folder: string,
    private readonly git: Git,
    public budget: number,
  ) {
    this.pack = join(folder, "pack");
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    fs.appendFileSync(this.pack, "", { mode: 0o600 });
    this.packSize = fs.statSync(this.pack).size;
  }

  /** False once it has been pruned, or a write has failed. */
  get isIntact(): boolean {
    return fs.statSync(this.pack, { throwIfNoEntry: false })?.size === this.packSize;
  }

  get room(): number {
    return this.budget - this.usage.bytes;
  }

  /** Half of the space at hand. What a command destroys is copied from here once more, to be kept. */
  get shareOfDisk(): number {
    const { blocks, bavail, bsize } = fs.statfsSync(this.folder);
    // Some network and FUSE file systems give no size.
    return blocks > 0 ? (bavail * bsize + this.usage.bytes) / 2 : Infinity;
  }

  /** Each of these three gives the source. A small file can be read after `flush`. */
  keepSmall(path: string, entry: Entry): string {
    if (entry.size > this.room && !isLink(entry)) return UNSAVED;
    const bytes = orUndefined(() => bytesAt(path, isLink(entry)));
    if (!bytes) return UNSAVED;
    const offset = this.packSize;
    entry.size = bytes.length;
    this.packSize += bytes.length;
    this.usage.bytes += bytes.length;
    this.unwritten.chunks.push(bytes);
    if ((this.unwritten.bytes += bytes.length) > MAX_SMALL_BYTES) this.flush();
    return `p${offset}`;
  }

  async keepLarge(path: string, entry: Entry): Promise<string> {
    const name = newId("copy");
    const copy = join(this.folder, name);
    // A clone takes no room until the file is rewritten.
    const isClone = await this.clone(path, copy);
    if (!isClone && !(await this.copy(path, copy, entry))) return UNSAVED;
    entry.size = fs.statSync(copy).size;
    return `f${isClone ? "=" : "+"}${name}`;
  }

  /** `name` is its path under `objects`. */
  async keepObject(path: string, name: string, entry: Entry): Promise<string> {
    const kept = this.objectPath(name);
    const source = `o${name.replace("/", ":")}`;
    const present = fs.lstatSync(kept, { throwIfNoEntry: false });
    if (present?.isFile()) return source;
    if (present) fs.rmSync(kept);
    if (!this.made.has(dirname(kept))) fs.mkdirSync(dirname(kept), { recursive: true });
    this.made.add(dirname(kept));
    const size = Math.max(entry.size, BLOCK_BYTES);
    const isCopied = this.usage.objectBytes + size <= COPIED_OBJECT_BYTES;
    if (isCopied) this.usage.objectBytes += size;
    if (isCopied && (await this.copy(path, kept, entry))) return source;
    if (attempt(() => fs.linkSync(path, kept)) || (await this.copy(path, kept, entry)))
      return source;
    // Blobs can still be read through this, and commands are kept from what is unsaved.
    attempt(() => fs.symlinkSync(path, kept));
    return UNSAVED;
  }

  flush(): void {
    if (this.unwritten.bytes > 0)
      fs.appendFileSync(this.pack, Buffer.concat(this.unwritten.chunks));
    this.unwritten = { chunks: [], bytes: 0 };
  }

  /** Its bytes can be read until `sweep`. */
  release(entry: Entry): void {
    if (entry.source[0] === "f") this.released.push(entry);
    else if (entry.source[0] === "p" || entry.source[0] === "o") this.usage.garbage += entry.size;
  }

  sweep(): void {
    for (const { source, size } of this.released.splice(0)) {
      fs.rmSync(join(this.folder, source.slice(2)), { force: true });
      if (source[1] === "+") this.usage.bytes -= size;
    }
  }

  /** Has git write out the blobs among these, all in one go. Then `placeOf` knows them. */
  async fetch(entries: Entry[]): Promise<Map<Entry, Place>> {
    const places = new Map<Entry, Place>();
    const blobs = entries.filter(({ source }) => source[0] === BLOB);
    for (const length of new Set(blobs.map(({ source }) => blobIdOf(source).length))) {
      const some = blobs.filter(({ source }) => blobIdOf(source).length === length);
      const file = join(this.folder, `fetched-${length}`);
      const ids = `${some.map(({ source }) => blobIdOf(source)).join("\n")}\n`;
      await this.git.toFile(this.vault(length), ["cat-file", "--batch", "--buffer"], ids, file);
      const [opened, head] = [fs.openSync(file, "a+"), Buffer.alloc(MAX_HEADER_BYTES)];
      let start = 0;
      for (const entry of some) {
        const read = fs.readSync(opened, head, 0, head.length, start);
        const [line = "", size] =
          /^\S+ \w+(?: (\d+))?\n/.exec(head.toString("latin1", 0, read)) ?? [];
        start += line.length;
        if (Number(size) === entry.size) places.set(entry, { file, start, size: entry.size });
        else if (Number(size) < entry.size && entry.size <= MAX_SMALL_BYTES) {
          const bytes = withCarriageReturns(opened, start, Number(size));
          if (bytes.length === entry.size)
            places.set(entry, {
              file,
              start: fs.fstatSync(opened).size,
              size: fs.writeSync(opened, bytes),
            });
        }
        if (size) start += Number(size) + 1;
      }
      fs.closeSync(opened);
      this.released.push({ ...(some[0] as Entry), source: `f=fetched-${length}` });
    }
    return places;
  }

  /** Nothing for a folder, a blob or what is unsaved. */
  placeOf({ source, size }: Entry): Place | undefined {
    const key = source.slice(1);
    if (source[0] === "p") return { file: this.pack, start: Number(key), size };
    if (source[0] === "f") return { file: join(this.folder, key.slice(1)), size, isFixed: true };
    if (source[0] !== "o") return undefined;
    return { file: this.objectPath(key.replace(":", "/")), size, isFixed: true };
  }

  /** The git folder for ids of this many digits. */
  vault(idLength: number): string {
    const folder = join(this.folder, `vault-${idLength}`);
    if (this.made.has(folder)) return folder;
    this.made.add(folder);
    for (const name of ["objects", "refs"]) fs.mkdirSync(join(folder, name), { recursive: true });
    const format = idLength === 64 ? "[extensions]\nobjectformat = sha256\n" : "";
    fs.writeFileSync(join(folder, "config"), `[core]\nrepositoryformatversion = 1\n${format}`);
    fs.writeFileSync(join(folder, "HEAD"), "ref: refs/heads/none\n");
    return folder;
  }

  private objectPath(name: string): string {
    return join(this.vault(/[\da-f]{62}/.test(name) ? 64 : 40), "objects", name);
  }

  private async clone(path: string, copy: string): Promise<boolean> {
    this.mayClone &&= await succeeds(copyFile(path, copy, fs.constants.COPYFILE_FICLONE_FORCE));
    return this.mayClone;
  }

  private async copy(path: string, copy: string, { size }: Entry): Promise<boolean> {
    if (size > this.room) return false;
    // Under its real name only once it is whole.
    const partial = `${copy}.partial`;
    const isCopied =
      size <= MAX_SMALL_BYTES
        ? attempt(() => fs.copyFileSync(path, partial))
        : await succeeds(copyFile(path, partial));
    if (isCopied) fs.renameSync(partial, copy);
    else fs.rmSync(partial, { force: true });
    if (isCopied) this.usage.bytes += size;
    return isCopied;
  }
}

/** A blob as git checked it out, under a setting for line ends that has gone since. */
function withCarriageReturns(opened: number, start: number, size: number): Buffer {
  const blob = Buffer.alloc(size);
  fs.readSync(opened, blob, 0, size, start);
  return Buffer.from(blob.toString("latin1").replaceAll(/(?<!\r)\n/g, "\r\n"), "latin1");
}

const succeeds = (work: Promise<void>) =>
  work.then(
    () => true,
    () => false,
  );

function attempt(work: () => void): boolean {
  try {
    work();
    return true;
  } catch {
    return false;
  }
}
