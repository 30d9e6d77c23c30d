// Which lines of a text are kept in another, in time that grows with their length and not its square.
import { type Steps, isStride } from "../../../base/steps.ts";

/** One search looks this many edits ahead, and costs the square of it. */
const SEARCH_DEPTH = 1024;
const NONE = -1;

/** An old line's index and a new line's. */
type Point = [number, number];

/** For each new line, the index of the old line that it keeps, or -1. The indexes ascend. */
export function* align(old: string[], now: string[]): Steps<Int32Array> {
  const { a, b } = yield* sharedLines(old, now);
  const aligner = new Aligner(a.ids, b.ids);
  yield* aligner.alignAll();
  const kept = new Int32Array(now.length).fill(NONE);
  aligner.kept.forEach((x, y) => (kept[b.indexes[y] ?? 0] = a.indexes[x] ?? NONE));
  return kept;
}

/** Lines as numbers, without those that only one side has: no search need look at them. */
function* sharedLines(old: string[], now: string[]) {
  const idOf = new Map<string, number>();
  const [oldIds, newIds] = [new Int32Array(old.length), new Int32Array(now.length)];
  const isShared = new Uint8Array(old.length);
  for (const [index, line] of old.entries()) {
    const id = idOf.get(line);
    if (id === undefined) idOf.set(line, index);
    oldIds[index] = id ?? index;
    if (isStride(index)) yield;
  }
  for (const [index, line] of now.entries()) {
    const id = (newIds[index] = idOf.get(line) ?? NONE);
    if (id !== NONE) isShared[id] = 1;
    if (isStride(index)) yield;
  }
  function* shared(all: Int32Array) {
    const [ids, indexes] = [new Int32Array(all.length), new Int32Array(all.length)];
    let count = 0;
    for (const [index, id] of all.entries()) {
      if (id !== NONE && isShared[id]) [ids[count], indexes[count++]] = [id, index];
      if (isStride(index)) yield;
    }
    return { ids: ids.subarray(0, count), indexes };
  }
  return { a: yield* shared(oldIds), b: yield* shared(newIds) };
}

/** By id: the index of its one occurrence, or a negative number. */
function* soleIndexes(ids: Int32Array): Steps<Int32Array> {
  const sole = new Int32Array(ids.reduce((most, id) => Math.max(most, id), 0) + 1).fill(NONE);
  for (const [index, id] of ids.entries()) {
    sole[id] = sole[id] === NONE ? index : NONE - 1;
    if (isStride(index)) yield;
  }
  return sole;
}

class Aligner {
  readonly kept: Int32Array;

  constructor(
    private readonly a: Int32Array,
    private readonly b: Int32Array,
  ) {
    this.kept = new Int32Array(b.length).fill(NONE);
  }

  *alignAll(): Steps<void> {
    const { a, b, kept } = this;
    // A few edits get the shortest answer, which an anchor on a line that moved would spoil.
    const [reachedX, reachedY] = yield* this.search([0, 0], [a.length, b.length]);
    if (reachedX === a.length && reachedY === b.length) return;
    kept.fill(NONE);
    yield* this.anchor();
    let from: Point = [0, 0];
    for (let y = 0; y <= b.length; y++) {
      const x = kept[y] ?? a.length;
      if (x === NONE) continue;
      while (from[0] < x && from[1] < y) from = yield* this.search(from, [x, y]);
      from = [x + 1, y + 1];
      if (isStride(y)) yield;
    }
  }

  /** Keeps the longest ascending run of the lines that each side has once, as patience diff does. */
  private *anchor(): Steps<void> {
    const { a, b, kept } = this;
    const [inOld, inNew] = [yield* soleIndexes(a), yield* soleIndexes(b)];
    const oldIndexOf = (y = 0) => inOld[b[y] ?? 0] ?? NONE;
    /** By length less one: the last line of the run of that length that ends lowest. */
    const ends: number[] = [];
    const previous = new Int32Array(b.length);
    for (const [y, id] of b.entries()) {
      if (isStride(y)) yield;
      const x = oldIndexOf(y);
      if (x < 0 || inNew[id] !== y) continue;
      let [low, high] = [0, ends.length];
      while (low < high) {
        const middle = (low + high) >> 1;
        if (oldIndexOf(ends[middle]) < x) low = middle + 1;
        else high = middle;
      }
      previous[y] = low > 0 ? (ends[low - 1] ?? NONE) : NONE;
      ends[low] = y;
    }
    for (let y = ends.at(-1) ?? NONE; y !== NONE; y = previous[y] ?? NONE) kept[y] = oldIndexOf(y);
  }

  /**
   * Myers's search for the fewest edits. At its depth it settles for the path that got furthest.
   * Keeps the lines along the path, and returns where that ends.
   */
  private *search([left, top]: Point, [right, bottom]: Point): Steps<Point> {
    const { a, b, kept } = this;
    /** For each count of edits, and each count of removals among them: the old index reached. */
    const rounds: Int32Array[] = [];
    const yOf = (x: number, edits: number, removals: number) =>
      top + x - left + edits - 2 * removals;
    const afterEdit = (edits: number, removals: number) => {
      const last = rounds[edits - 1];
      if (!last) return left;
      const byAdding = removals < edits ? (last[removals] ?? NONE) : NONE;
      const toRemove = removals > 0 ? (last[removals - 1] ?? NONE) : NONE;
      const mayAdd = byAdding !== NONE && yOf(byAdding, edits, removals) <= bottom;
      const mayRemove = toRemove !== NONE && toRemove < right;
      return Math.max(mayAdd ? byAdding : NONE, mayRemove ? toRemove + 1 : NONE);
    };
    let best = { x: left, y: top, edits: 0, removals: 0 };
    for (let edits = 0; edits <= SEARCH_DEPTH && (best.x < right || best.y < bottom); edits++) {
      const round = new Int32Array(edits + 1);
      for (let removals = 0; removals <= edits; removals++) {
        let x = afterEdit(edits, removals);
        if (x !== NONE) {
          let y = yOf(x, edits, removals);
          for (; x < right && y < bottom && a[x] === b[y]; y++) x++;
          if (x + y > best.x + best.y) best = { x, y, edits, removals };
        }
        round[removals] = x;
      }
      rounds.push(round);
      yield;
    }
    for (let { edits, removals } = best; edits >= 0; edits--) {
      const start = afterEdit(edits, removals);
      for (let x = start; x < (rounds[edits]?.[removals] ?? 0); x++)
        kept[yOf(x, edits, removals)] = x;
      if (rounds[edits - 1]?.[removals] !== start) removals--;
    }
    return [best.x, best.y];
  }
}
