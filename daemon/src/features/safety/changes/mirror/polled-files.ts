// The watcher gets no event for a write through a memory map, or through another hard link.
// So each scan also looks at the likeliest files: those with several names, then those that git does
// not hold, then large ones.
import { BLOB, type Entry } from "./tree.ts";

export const MAX_POLLED = 300;
export const MIN_POLLED_BYTES = 16 * 1024;
const [LINKED, COPIED] = [2 ** 51, 2 ** 50];

const weightOf = ({ size, nlink, source }: Entry) =>
  size + (nlink > 1 ? LINKED : 0) + (source[0] === BLOB ? 0 : COPIED);

export class PolledFiles {
  private weights = new Map<string, number>();
  private floor = MIN_POLLED_BYTES;

  get paths(): Iterable<string> {
    return this.weights.keys();
  }

  wouldTake(entry: Entry): boolean {
    return weightOf(entry) > this.floor;
  }

  add(path: string, entry: Entry): void {
    if (this.weights.set(path, weightOf(entry)).size < MAX_POLLED * 1.5) return;
    const heaviest = [...this.weights].sort((a, b) => b[1] - a[1]).slice(0, MAX_POLLED);
    this.weights = new Map(heaviest);
    this.floor = heaviest.at(-1)?.[1] ?? MIN_POLLED_BYTES;
  }
}
