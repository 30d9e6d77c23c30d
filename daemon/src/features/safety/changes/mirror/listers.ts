// Listing is most of a scan's work, so it is shared out among threads, as in `git status`.
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { type Listing, look } from "./listing.ts";

type Listings = (Listing | undefined)[];

/** Takes one batch of folders at a time. */
export type BatchLister = (folders: string[]) => Promise<Listings>;

const THREAD = `
const { parentPort } = require("node:worker_threads");
const [fs, look] = [require("node:fs"), ${String(look)}];
parentPort.on("message", (folders) => parentPort.postMessage(folders.map((each) => look(fs, each))));`;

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

  readonly list: BatchLister = (folders) => {
    this.worker.postMessage(folders);
    return new Promise((resolve, reject) => this.waiting.push({ resolve, reject }));
  };

  stop(): void {
    void this.worker.terminate();
  }
}

/** Enough that no thread runs dry while the main one is busy. */
const BATCHES_PER_THREAD = 6;
const MIN_FOLDERS_FOR_THREADS = 800;
const MAX_THREADS = 8;

/** The threads of one scan. */
export class Listers {
  private threads: ListingThread[] = [];

  /** The listers for this many folders. An undefined one stands for the main thread. */
  listersFor(count: number): (BatchLister | undefined)[] {
    if (this.threads.length === 0 && count >= MIN_FOLDERS_FOR_THREADS) {
      const length = Math.min(MAX_THREADS, availableParallelism() - 1);
      this.threads = Array.from({ length }, () => new ListingThread());
    }
    return [
      ...this.threads.flatMap(({ list }) => Array<BatchLister>(BATCHES_PER_THREAD).fill(list)),
      undefined,
    ];
  }

  stop(): void {
    for (const thread of this.threads) thread.stop();
  }
}
