// What a mirror knows of each path, and the log from which the next daemon learns it.
import { rmSync } from "node:fs";
import { basename, dirname } from "node:path";
import { asBuffer } from "../../../../base/encoding.ts";
import { type Listing, STAMP_LENGTH, type Stamp, partsOf } from "./listing.ts";
import { appendRecord, recordsIn } from "./log.ts";

export interface Entry extends Stamp {
  /** One of the marks below, or where `Contents` keeps the file's bytes. */
  source: string;
}

/** A folder whose names are known. */
export const LISTED = "+";
/** A folder that is left out by design, such as `node_modules`. */
export const LEFT_OUT = "-";
/** What should have been saved, and could not be. */
export const UNSAVED = "!";

/** Followed by the id of the blob of git's that holds the file. */
export const BLOB = "g";
export const ID_ENCODING = "base64url";

export interface Packed extends Listing {
  /** Joined by slashes. */
  sources: string;
  /** The ids of the sources that are a bare `BLOB`, end to end. One string is far cheaper than many. */
  blobs?: string;
  /** It also holds the files that the mirror's copy of git's index has in it. */
  isIndexed?: true;
}

type Update =
  | { folder: string; packed: Packed | undefined }
  | { folder: string; name: string; entry: Entry | undefined };

/** The top of the file system lies in a folder with no name. */
export const parentOf = (path: string): string => (path === "/" ? "" : dirname(path));

export const pathIn = (folder: string, name: string): string =>
  folder === "/" ? `/${name}` : `${folder}/${name}`;

export function entryAt(stamps: Float64Array, index: number, source = UNSAVED): Entry {
  const at = index * STAMP_LENGTH;
  return {
    mode: stamps[at] ?? 0,
    ctimeMs: stamps[at + 1] ?? 0,
    mtimeMs: stamps[at + 2] ?? 0,
    size: stamps[at + 3] ?? 0,
    ino: stamps[at + 4] ?? 0,
    nlink: stamps[at + 5] ?? 0,
    source,
  };
}

export function setStamp(stamps: Float64Array, index: number, stamp: Stamp): void {
  const at = index * STAMP_LENGTH;
  stamps[at] = stamp.mode;
  stamps[at + 1] = stamp.ctimeMs;
  stamps[at + 2] = stamp.mtimeMs;
  stamps[at + 3] = stamp.size;
  stamps[at + 4] = stamp.ino;
  stamps[at + 5] = stamp.nlink;
}

export function stampsOf(entries: Entry[]): Float64Array {
  const stamps = new Float64Array(entries.length * STAMP_LENGTH);
  entries.forEach((entry, index) => setStamp(stamps, index, entry));
  return stamps;
}

/** The sources, each with its id. */
function sourcesIn({ sources, blobs = "" }: Packed): string[] {
  const [list, ids] = [partsOf(sources), Buffer.from(blobs, ID_ENCODING)];
  const length = ids.length / list.filter((source) => source === BLOB).length;
  let at = 0;
  return list.map((source) =>
    source === BLOB ? BLOB + ids.toString(ID_ENCODING, at, (at += length)) : source,
  );
}

function unpack(packed: Packed, entries = new Map<string, Entry>()): Map<string, Entry> {
  const sources = sourcesIn(packed);
  for (const [index, name] of partsOf(packed.names).entries())
    entries.set(name, entryAt(packed.stamps, index, sources[index]));
  return entries;
}

export function pack(entries: Map<string, Entry>): Packed {
  const list = [...entries.values()];
  return {
    names: [...entries.keys()].join("/"),
    stamps: stampsOf(list),
    sources: list.map(({ source }) => source).join("/"),
  };
}

const packedIn = (update: Update) => ("name" in update ? undefined : update.packed);

const UPDATES_PER_RECORD = 100;

/** Paths are absolute. `Extra` is stored with each save. */
export class Tree<Extra> {
  /** How much of the log has been written since it was begun or read. */
  logBytes = 0;
  private readonly folders = new Map<string, Packed | Map<string, Entry>>();
  private updates: Update[] = [];

  constructor(
    private readonly log: string,
    private readonly indexedIn: (folder: string) => Map<string, Entry>,
  ) {}

  get isEmpty(): boolean {
    return this.folders.size === 0;
  }

  /** Gives the last save's `Extra`. Throws if the log is missing or torn. */
  load(): Extra {
    let extra: Extra | undefined;
    for (const { value, numbers, end } of recordsIn(this.log)) {
      const record = value as { updates: Update[]; extra?: Extra };
      let at = 0;
      for (const update of record.updates) {
        const packed = packedIn(update);
        if (packed)
          packed.stamps = numbers.subarray(at, (at += partsOf(packed.names).length * STAMP_LENGTH));
        this.apply(update);
      }
      [extra, this.logBytes] = [record.extra, end];
    }
    if (extra === undefined) throw new Error("the log is torn");
    return extra;
  }

  save(extra: Extra): void {
    while (this.updates.length > 0) {
      const all = this.updates.splice(0, UPDATES_PER_RECORD);
      const updates = all.map((update) => {
        const packed = packedIn(update);
        return packed
          ? { folder: update.folder, packed: { ...packed, stamps: undefined } }
          : update;
      });
      const record = { updates, extra: this.updates.length === 0 ? extra : undefined };
      this.logBytes += appendRecord(
        this.log,
        record,
        all.flatMap((update) => packedIn(update)?.stamps ?? []),
      );
    }
  }

  has(folder: string): boolean {
    return this.folders.has(folder);
  }

  get(path: string): Entry | undefined {
    const folder = parentOf(path);
    return this.has(folder) ? this.open(folder).get(basename(path)) : undefined;
  }

  /** A copy or the map itself, so only `put` and `replace` may change what it says. */
  entriesIn(folder: string): Map<string, Entry> {
    const known = this.folders.get(folder) ?? new Map<string, Entry>();
    if (known instanceof Map) return known;
    return unpack(known, known.isIndexed && this.indexedIn(folder));
  }

  /** What a folder holds but for the files that git holds. */
  ownEntriesIn(folder: string): [string, Entry][] {
    const known = this.folders.get(folder);
    const entries = !known || known instanceof Map ? known : unpack(known);
    return [...(entries ?? [])].filter(([, { source }]) => source[0] !== BLOB);
  }

  /** Replaces these folders, and begins the log anew. Until the next save there is none. */
  rewrite(folders: Map<string, Packed>): void {
    rmSync(this.log, { force: true });
    this.logBytes = 0;
    for (const [folder, packed] of folders) this.folders.set(folder, packed);
    this.updates = Array.from(this.folders, ([folder, known]) => ({
      folder,
      packed: known instanceof Map ? pack(known) : known,
    }));
  }

  /** The sources of the folder's entries, some without their ids, if a quick test shows that it has not changed. */
  sourcesIfSame(folder: string, { names, stamps }: Listing): string[] | undefined {
    const known = this.folders.get(folder);
    if (!known || known instanceof Map || known.isIndexed) return undefined;
    const isSame = known.names === names && asBuffer(known.stamps).equals(asBuffer(stamps));
    return isSame ? partsOf(known.sources) : undefined;
  }

  put(folder: string, name: string, entry: Entry | undefined): void {
    this.change({ folder, name, entry });
  }

  /** Without entries, the folder is forgotten. */
  replace(folder: string, entries: Map<string, Entry> | Packed | undefined): void {
    this.change({ folder, packed: entries instanceof Map ? pack(entries) : entries });
  }

  private change(update: Update): void {
    this.apply(update);
    this.updates.push(update);
  }

  private apply(update: Update): void {
    if ("name" in update) {
      if (update.entry) this.open(update.folder).set(update.name, update.entry);
      else this.open(update.folder).delete(update.name);
    } else if (update.packed) this.folders.set(update.folder, update.packed);
    else this.folders.delete(update.folder);
  }

  /** A folder that work has touched stays unpacked, since it will likely be touched again. */
  private open(folder: string): Map<string, Entry> {
    const entries = this.entriesIn(folder);
    this.folders.set(folder, entries);
    return entries;
  }
}
