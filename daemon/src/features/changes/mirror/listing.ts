// Lists folders, with what `lstat` says of each name. That is nearly all of a scan's time,
// so a large tree is shared out among threads, as `git status` does.
import * as fs from "node:fs";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";

/** What changes when a path's content does. A folder's says only what and which it is. */
export interface Stamp {
  mode: number;
  ctimeMs: number;
  mtimeMs: number;
  size: number;
  ino: number;
  nlink: number;
}

/** Packed, since an object for each of 200,000 files would take most of the daemon's memory. */
export interface Listing {
  /** Joined by slashes. */
  names: string;
  /** The fields of each name's stamp. All are 0 where `lstat` failed. */
  stamps: Float64Array;
}

export const STAMP_LENGTH = 6;

export const partsOf = (joined: string): string[] => (joined ? joined.split("/") : []);

/** Threads run this function's text, so it uses nothing but its parameters. */
function look(system: typeof fs, folder: string, given?: string[]): Listing | undefined {
  let names;
  try {
    names = given ?? system.readdirSync(folder);
  } catch {
    return undefined;
  }
  const stamps = new Float64Array(names.length * 6);
  const options = { throwIfNoEntry: false };
  for (let index = 0, at = 0; index < names.length; index++, at += 6) {
    try {
      const stats = system.lstatSync(`${folder}/${names[index]}`, options);
      if (!stats) continue;
      stamps[at] = stats.mode;
      stamps[at + 4] = stats.ino;
      if ((stats.mode & 0o170000) === 0o040000) continue;
      stamps[at + 1] = stats.ctimeMs;
      stamps[at + 2] = stats.mtimeMs;
      stamps[at + 3] = stats.size;
      stamps[at + 5] = stats.nlink;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "EACCES") return undefined;
    }
  }
  return { names: names.join("/"), stamps };
}

/** All of a folder, or only these names. Nothing if it cannot be read. */
export const listingOf = (folder: string, names?: string[]): Listing | undefined =>
  look(fs, folder, names);

const THREAD = `
const { parentPort } = require("node:worker_threads");
const [fs, look] = [require("node:fs"), ${String(look)}];
parentPort.on("message", (folders) => parentPort.postMessage(folders.map((each) => look(fs, each))));`;

const MAX_THREADS = 8;

type Listings = (Listing | undefined)[];

export class ListingThread {
  private readonly waiting: { resolve(listings: Listings): void; reject(error: Error): void }[] =
    [];
  private readonly worker = new Worker(THREAD, {
    eval: true,
    execArgv: [],
    resourceLimits: { maxYoungGenerationSizeMb: 4 },
  })
    .on("message", (listings: Listings) => this.waiting.shift()?.resolve(listings))
    .on("error", (error) => this.waiting.splice(0).forEach((each) => each.reject(error)));

  /** The main thread lists too. */
  static startAll(): ListingThread[] {
    const length = Math.min(MAX_THREADS, availableParallelism() - 1);
    return Array.from({ length }, () => new ListingThread());
  }

  list(folders: string[]): Promise<Listings> {
    this.worker.postMessage(folders);
    return new Promise((resolve, reject) => this.waiting.push({ resolve, reject }));
  }

  stop(): void {
    void this.worker.terminate();
  }
}
