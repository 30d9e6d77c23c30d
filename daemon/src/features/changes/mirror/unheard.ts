// The watcher hears nothing of a write through a memory map, or through another of a file's names.
// So each scan also looks at the likeliest files: those with several names, then those that git does
// not hold, then the largest.
import type { Stamp } from "./listing.ts";

const MAX_FILES = 300;
const [LINKED, COPIED] = [2 ** 51, 2 ** 50];

const weightOf = ({ size, nlink }: Stamp, isCopied = false) =>
  size + (nlink > 1 ? LINKED : 0) + (isCopied ? COPIED : 0);

export class Unheard {
  private weights = new Map<string, number>();
  private floor = 0;

  get paths(): Iterable<string> {
    return this.weights.keys();
  }

  wouldTake(stamp: Stamp): boolean {
    return weightOf(stamp) > this.floor;
  }

  add(path: string, stamp: Stamp, { isCopied = false } = {}): void {
    const weight = weightOf(stamp, isCopied);
    if (weight <= Math.max(this.floor, this.weights.get(path) ?? 0)) return;
    if (this.weights.set(path, weight).size < MAX_FILES * 1.5) return;
    const heaviest = [...this.weights].sort((a, b) => b[1] - a[1]).slice(0, MAX_FILES);
    this.weights = new Map(heaviest);
    this.floor = heaviest.at(-1)?.[1] ?? 0;
  }
}
