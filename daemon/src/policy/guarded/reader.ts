// Reads guarded files, and notes all that it looked at, so that a few stats tell whether any changed.
import { createHash } from "node:crypto";
import { type Stats, readdirSync, readlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { readPlainFile, tryLstat } from "../../base/files.ts";
import { against, isWithin } from "../../base/real-path.ts";
import { isWithinAny } from "../places.ts";

const MAX_FILE_BYTES = 16 * 2 ** 20;
/** Of folders and links in one path. */
const MAX_STEPS = 500;
/** Two writes within one tick of the file system's clock leave the same times. */
const CLOCK_TICK_MS = 20;
const COARSE_CLOCK_TICK_MS = 2000;

/** Why a path is read. */
export interface Purpose {
  /** A `pointer` is one of git's one-line files that name a folder. */
  role: "plain" | "config" | "pointer";
  /** The git folder or the checkout that it serves. It may go when that goes. */
  owner: string;
}

export interface Entry extends Purpose {
  /** `other` cannot be copied: a FIFO, a huge file, or what may not be read. */
  kind: "file" | "link" | "other";
  /** Equal for equal content. */
  id: string;
  /** A file's content, or a link's target. */
  bytes: Buffer;
  mode: number;
  links: number;
}

const kindStamp = (stats?: Stats) => (stats ? stats.mode >> 12 : 0);

export const stampOf = (stats?: Stats): string =>
  stats ? `${stats.ino} ${stats.ctimeMs} ${stats.size}` : "";

/** A stamp to compare with later ones. That of a file written just now equals none. */
export function lastingStampOf(stats?: Stats): string {
  const tick = stats && stats.ctimeMs % 1000 === 0 ? COARSE_CLOCK_TICK_MS : CLOCK_TICK_MS;
  return stats && Math.abs(Date.now() - stats.ctimeMs) < tick ? "recent" : stampOf(stats);
}

function contentOf(path: string, stats: Stats): Pick<Entry, "kind" | "id" | "bytes"> {
  try {
    if (stats.isSymbolicLink() || (stats.isFile() && stats.size <= MAX_FILE_BYTES)) {
      const bytes = stats.isFile() ? readPlainFile(path) : readlinkSync(path, "buffer");
      const id = createHash("sha256").update(bytes).digest("base64url");
      return { kind: stats.isFile() ? "file" : "link", id, bytes };
    }
  } catch {
    // It is known by its times alone.
  }
  return { kind: "other", id: `${stats.ino} ${stats.mtimeMs} ${stats.size}`, bytes: Buffer.of() };
}

export const entryOf = (path: string, stats: Stats, { role, owner }: Purpose): Entry => ({
  ...contentOf(path, stats),
  role,
  owner,
  mode: stats.mode & 0o777,
  links: stats.nlink,
});

/** `git init` copies a dozen, and git runs none. */
const isSample = (folder: string, name: string) =>
  basename(folder) === "hooks" && name.endsWith(".sample");

export class Reader {
  /** By real path, each after those that led to it. Only what commands can write. */
  readonly entries = new Map<string, Entry>();
  /** The guarded files and folders, present or not. */
  readonly roots = new Set<string>();
  /** A number stands for a path of which only the kind matters. */
  private readonly stamps = new Map<string, string | number>();
  private readonly followed = new Map<string, string>();

  constructor(private readonly writable: string[]) {}

  /** Whether reading again would give the same. */
  isCurrent(): boolean {
    for (const [path, stamp] of this.stamps) {
      const stats = tryLstat(path);
      if (stamp !== (typeof stamp === "number" ? kindStamp(stats) : stampOf(stats))) return false;
    }
    return true;
  }

  canChange(path: string): boolean {
    return isWithinAny(path, this.writable);
  }

  /** Where a path really leads. Each link on the way is guarded. */
  follow(path: string, owner: string, depth = 0): string {
    const known = dirname(path) === path || depth > MAX_STEPS ? path : this.followed.get(path);
    if (known) return known;
    const place = join(this.follow(dirname(path), owner, depth + 1), basename(path));
    // Set first, so that a circle of links ends.
    this.followed.set(path, place);
    const stats = this.look(place);
    if (!stats?.isSymbolicLink()) return place;
    const { bytes } = this.record(place, stats, { role: "plain", owner });
    const target = this.follow(against(dirname(place), bytes.toString()), owner, depth + 1);
    this.followed.set(path, target);
    return target;
  }

  /** For a real path. */
  look(path: string): Stats | undefined {
    if (this.stamps.get(dirname(path)) === 0) return undefined;
    const stats = tryLstat(path);
    if (!this.stamps.has(path)) this.stamps.set(path, kindStamp(stats));
    return stats;
  }

  /** The names in a folder, by its real path. */
  list(folder: string, owner: string): string[] {
    const stats = this.look(folder);
    if (!stats?.isDirectory()) return [];
    this.stamps.set(folder, lastingStampOf(stats));
    try {
      return readdirSync(folder);
    } catch {
      // What is in it may still be run by name.
      this.record(folder, stats, { role: "plain", owner });
      return [];
    }
  }

  /** Guards one file, and gives its text. */
  file(path: string, purpose: Purpose): string | undefined {
    const place = this.follow(path, purpose.owner);
    const stats = this.look(place);
    if (stats?.isDirectory()) return undefined;
    if (this.canChange(place)) this.roots.add(place);
    return stats && this.record(place, stats, purpose).bytes.toString();
  }

  /** Guards a file, or a folder with all that is in it. */
  tree(top: string, owner: string): void {
    const seen = new Set<string>();
    const paths = [top];
    for (const path of paths) {
      const place = this.follow(path, owner);
      // A link to a folder above would make the whole checkout a guarded file.
      if (!this.canChange(place) || seen.has(place) || isWithin(owner, place)) continue;
      seen.add(place);
      if (!seen.has(dirname(place))) this.roots.add(place);
      const stats = this.look(place);
      if (stats && !stats.isDirectory()) this.record(place, stats, { role: "plain", owner });
      for (const name of this.list(place, owner))
        if (!isSample(place, name)) paths.push(join(place, name));
    }
  }

  private record(path: string, stats: Stats, purpose: Purpose): Entry {
    const known = this.entries.get(path);
    // A file that is both run and included as config may not change even in harmless keys.
    if (known && purpose.role === "plain") known.role = "plain";
    if (known) return known;
    this.stamps.set(path, lastingStampOf(stats));
    const entry = entryOf(path, stats, purpose);
    if (this.canChange(path)) this.entries.set(path, entry);
    return entry;
  }
}
