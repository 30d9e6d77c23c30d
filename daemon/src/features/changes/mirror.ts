// A private copy of a workspace. A scan brings it up to date, and says what was different.
import { type Stats, readdirSync } from "node:fs";
import { setImmediate as yieldThread } from "node:timers/promises";
import { codeOf } from "#protocol";
import { digestOf } from "../../workspace/file.ts";
import { type Area, Coverage, foldersAbove, limitsOf } from "./coverage.ts";
import { type Entry, MirrorFiles } from "./mirror-files.ts";
import { hasStamp, suspectsAmong } from "./sweep.ts";
import { bytesAt, isFolder, isSame, lstatIfAny } from "./versions.ts";

export interface Difference {
  path: string;
  before: Entry | undefined;
  after: Entry | undefined;
  /** When what is there now was made, wherever that was; 0 if the file system does not say. */
  bornAt: number;
}

interface Scan {
  coverage: Coverage;
  /** `isQuiet`: nothing is known of what the path held before, so it is no difference. */
  queue: { path: string; isQuiet: boolean }[];
  differences: Difference[];
  /** How far past the limits it may go, so that a full mirror still has room for new work. */
  allowance: number;
}

const SLICE_MS = 8;
const MAX_GARBAGE_BYTES = 64 * 2 ** 20;

/** A second write within the same tick of the file system's clock would leave the same stamp. */
const isTooFresh = ({ ctimeMs }: Stats) => Date.now() - ctimeMs < (ctimeMs % 10 === 0 ? 2500 : 50);

const parentOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf("/")));
const isCoveredFolder = (entry: Entry | undefined) => isFolder(entry) && !entry?.isSkipped;
const bytesHeldBy = (entry: Entry | undefined) => (entry?.digest ? entry.size : 0);

/** Paths are relative to the root, which is the empty path. Only one scan may run at a time. */
export class Mirror {
  /** Whether the limits left something out. */
  isFull = false;
  /** Each folder comes before what it holds. */
  private readonly entries = new Map<string, Entry>();
  private readonly children = new Map<string, Set<string>>();
  private readonly files;
  private bytes = 0;

  constructor(
    private readonly area: Area,
    folder: string,
  ) {
    this.files = new MirrorFiles(folder);
    for (const [path, entry] of this.files.load()) this.hold(path, entry);
  }

  /** Whether the next scan has anything to compare with. */
  get hasBaseline(): boolean {
    return this.entries.size > 0 && this.files.isIntact;
  }

  /** Begins afresh if old versions take most of the space. The next scan finds no differences. */
  dropGarbage(): void {
    if (this.files.size > 2 * this.bytes + MAX_GARBAGE_BYTES) this.clear();
  }

  /** With `only`, it looks at just those paths and the folders above them. */
  async scan(only?: string[]): Promise<Difference[]> {
    if (!this.files.isIntact) this.clear();
    const isFirst = this.entries.size === 0;
    const suspects = isFirst ? [""] : await this.suspects(only);
    const scan: Scan = {
      coverage: new Coverage(this.area),
      queue: suspects.map((path) => ({ path, isQuiet: isFirst })),
      differences: [],
      allowance: isFirst ? 1 : 1.25,
    };
    try {
      let sliceEnd = performance.now() + SLICE_MS;
      // The queue grows breadth first, so the limits cut off the deepest files.
      for (const { path, isQuiet } of scan.queue) {
        this.visit(path, isQuiet, scan);
        if (performance.now() < sliceEnd) continue;
        await yieldThread();
        sliceEnd = performance.now() + SLICE_MS;
      }
      this.files.writeBytes();
    } catch (error) {
      this.clear();
      throw error;
    }
    return scan.differences;
  }

  /** Until this is called, a new daemon would find the last scans' differences again. */
  save(): void {
    this.files.writeIndex();
  }

  /** Undefined if the pack was damaged. */
  read(entry: Entry): Buffer | undefined {
    const bytes = this.files.read(entry);
    return digestOf(bytes) === entry.digest ? bytes : undefined;
  }

  private async suspects(only: string[] | undefined): Promise<string[]> {
    if (!only) return suspectsAmong(this.area.root, this.entries);
    const paths = new Set(only.flatMap((path) => [...foldersAbove(path), path]));
    return [...paths].filter((path) => this.entries.has(path));
  }

  private visit(path: string, isQuiet: boolean, scan: Scan): void {
    if (path && !isCoveredFolder(this.entries.get(parentOf(path)))) return;
    const before = this.entries.get(path);
    const stats = unlessUnreadable(() => lstatIfAny(`${this.area.root}/${path}`));
    if (before && stats && hasStamp(before, stats)) return;
    if (!stats) {
      const isGone = stats === undefined;
      this.drop(path, isGone ? scan.differences : []);
      if (!isGone) this.put(path, { ...UNSEEN, isSkipped: true });
      return;
    }

    const { mode, ctimeMs, mtimeMs, size, ino, birthtimeMs: bornAt } = stats;
    const stamp = { mode, ctimeMs: isTooFresh(stats) ? -ctimeMs : ctimeMs, mtimeMs, size, ino };
    const names = stats.isDirectory() && unlessUnreadable(() => this.list(path, before, scan));
    const content = !stats.isDirectory() && this.copy(path, stats, before, scan);
    const after: Entry = { ...stamp, ...content, ...(!names && !content && { isSkipped: true }) };
    if (!isQuiet && differs(before, after)) scan.differences.push({ path, before, after, bornAt });

    const present = new Set(names ? names.map((name) => (path ? `${path}/${name}` : name)) : []);
    // What is in a folder that can no longer be listed is unknown, and not deleted.
    const removals = stats.isDirectory() && !names ? [] : scan.differences;
    for (const child of this.children.get(path) ?? [])
      if (!present.has(child)) this.drop(child, removals);
    this.put(path, after);
    for (const child of present) {
      if (!this.entries.has(child))
        scan.queue.push({ path: child, isQuiet: isQuiet || before?.isSkipped === true });
    }
  }

  private list(path: string, before: Entry | undefined, scan: Scan): string[] | undefined {
    const names = isCoveredFolder(before)
      ? readdirSync(`${this.area.root}/${path}`)
      : scan.coverage.namesInNewFolder(path);
    const more = (names?.length ?? 0) - (this.children.get(path)?.size ?? 0);
    const entries = Math.max(this.entries.size, scan.queue.length) + more;
    if (more <= 0 || entries <= limitsOf(this.area).entries * scan.allowance) return names;
    this.isFull = true;
    return undefined;
  }

  private copy(path: string, stats: Stats, before: Entry | undefined, scan: Scan) {
    if (!unlessUnreadable(() => scan.coverage.hasFile(path, stats))) return undefined;
    const limit = limitsOf(this.area).bytes * scan.allowance;
    if (this.bytes - bytesHeldBy(before) + stats.size > limit || this.files.size > 3 * limit) {
      this.isFull = true;
      return undefined;
    }
    const bytes = unlessUnreadable(() => bytesAt(`${this.area.root}/${path}`, stats));
    if (!bytes) return undefined;
    const digest = digestOf(bytes);
    const offset = digest === before?.digest ? before.offset : this.files.addBytes(bytes);
    return { digest, offset, size: bytes.length };
  }

  private drop(path: string, differences: Difference[]): void {
    const before = this.entries.get(path);
    if (!before) return;
    for (const child of this.children.get(path) ?? []) this.drop(child, differences);
    differences.push({ path, before, after: undefined, bornAt: 0 });
    this.put(path, undefined);
  }

  private put(path: string, entry: Entry | undefined): void {
    this.hold(path, entry);
    if (entry) this.files.note(path, entry);
    else this.files.note(path);
  }

  private hold(path: string, entry: Entry | undefined): void {
    this.bytes += bytesHeldBy(entry) - bytesHeldBy(this.entries.get(path));
    const siblings = this.children.get(parentOf(path)) ?? new Set();
    if (entry) {
      this.entries.set(path, entry);
      if (path) this.children.set(parentOf(path), siblings.add(path));
    } else {
      this.entries.delete(path);
      this.children.delete(path);
      siblings.delete(path);
    }
  }

  private clear(): void {
    this.entries.clear();
    this.children.clear();
    [this.bytes, this.isFull] = [0, false];
    this.files.clear();
  }
}

/** The entry of a path that even `lstat` is refused. */
const UNSEEN = { mode: 0, ctimeMs: -1, mtimeMs: 0, size: 0, ino: 0 };

function differs(before: Entry | undefined, after: Entry): boolean {
  if (!before || before.isSkipped !== after.isSkipped) return true;
  if (!after.isSkipped) return !isSame(before, after);
  return !isFolder(after) && !hasStamp({ ...before, ctimeMs: after.ctimeMs }, after);
}

/** Null when the system refuses, as it does for want of permission or when the path has just gone. */
function unlessUnreadable<Value>(read: () => Value): Value | null {
  try {
    return read();
  } catch (error) {
    if (typeof codeOf(error) === "string") return null;
    throw error;
  }
}
