// What a mirror knows of each path, and the log from which the next daemon learns it.
// The log must outlive the daemon but not a power cut, so nothing is flushed.
import { appendFileSync, readFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { Deserializer, Serializer } from "node:v8";
import { type Listing, STAMP_LENGTH, type Stamp, partsOf } from "./listing.ts";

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

interface Packed extends Listing {
  sources: string;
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

function unpack({ names, stamps, sources }: Packed): Map<string, Entry> {
  const [entries, sourceList] = [new Map<string, Entry>(), partsOf(sources)];
  for (const [index, name] of partsOf(names).entries())
    entries.set(name, entryAt(stamps, index, sourceList[index]));
  return entries;
}

function pack(entries: Map<string, Entry>): Packed {
  const stamps = new Float64Array(entries.size * STAMP_LENGTH);
  const sources = [];
  let at = 0;
  for (const entry of entries.values()) {
    stamps[at++] = entry.mode;
    stamps[at++] = entry.ctimeMs;
    stamps[at++] = entry.mtimeMs;
    stamps[at++] = entry.size;
    stamps[at++] = entry.ino;
    stamps[at++] = entry.nlink;
    sources.push(entry.source);
  }
  return { names: [...entries.keys()].join("/"), stamps, sources: sources.join("/") };
}

const bytesOf = ({ buffer, byteOffset, byteLength }: Float64Array) =>
  Buffer.from(buffer, byteOffset, byteLength);

/** Not `v8.serialize`, which handles each typed array in JavaScript. */
function serialize(value: unknown): Buffer {
  const serializer = new Serializer();
  serializer.writeHeader();
  serializer.writeValue(value);
  return serializer.releaseBuffer();
}

function deserialize(bytes: Buffer): unknown {
  const deserializer = new Deserializer(bytes);
  deserializer.readHeader();
  return deserializer.readValue();
}

const UPDATES_PER_RECORD = 1000;

/** Paths are absolute. `Extra` is stored with each save. */
export class Tree<Extra> {
  /** How much of the log has been written since it was begun or read. */
  logBytes = 0;
  private readonly folders = new Map<string, Packed | Map<string, Entry>>();
  private updates: Update[] = [];

  constructor(private readonly log: string) {}

  get isEmpty(): boolean {
    return this.folders.size === 0;
  }

  /** Gives the last save's `Extra`. Throws if the log is missing, torn or of another format. */
  load(): Extra {
    const bytes = readFileSync(this.log);
    let last: { updates: Update[]; extra?: Extra } | undefined;
    for (let at = 0; at < bytes.length;) {
      const start = at + 4;
      at = start + bytes.readUInt32LE(at);
      last = deserialize(bytes.subarray(start, at)) as typeof last;
      for (const update of last?.updates ?? []) this.apply(update);
    }
    if (last?.extra === undefined) throw new Error("the log is torn");
    this.logBytes = bytes.length;
    return last.extra;
  }

  save(extra: Extra): void {
    const { updates } = this;
    this.updates = [];
    for (let at = 0; at < updates.length; at += UPDATES_PER_RECORD) {
      const end = at + UPDATES_PER_RECORD;
      const record = serialize({
        updates: updates.slice(at, end),
        extra: end >= updates.length ? extra : undefined,
      });
      const length = Buffer.alloc(4);
      length.writeUInt32LE(record.length);
      for (const bytes of [length, record]) appendFileSync(this.log, bytes, { mode: 0o600 });
      this.logBytes += record.length;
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
    return known instanceof Map ? known : unpack(known);
  }

  /** A quick test, which may miss that they are the same. */
  holdsJust(folder: string, { names, stamps }: Listing): boolean {
    const known = this.folders.get(folder);
    if (!known || known instanceof Map) return false;
    return known.names === names && bytesOf(known.stamps).equals(bytesOf(stamps));
  }

  put(folder: string, name: string, entry: Entry | undefined): void {
    this.change({ folder, name, entry });
  }

  /** Without entries, the folder is forgotten. */
  replace(folder: string, entries: Map<string, Entry> | undefined): void {
    this.change({ folder, packed: entries && pack(entries) });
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
