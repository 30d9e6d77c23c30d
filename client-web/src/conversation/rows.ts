// The transcript's rows: one for each item, except that a run of reads and searches shares one.
import type { CallItem, TranscriptItem } from "#protocol/core";
import type { Remark } from "../app/index.ts";

export type Item = TranscriptItem<Remark>;

export interface Run {
  kind: "run";
  /** Its calls, and the reasoning between them. */
  items: Item[];
  revision: number;
}
export type Row = Item | Run;

const looks = new Map([
  ["read_file", "read"],
  ["code_outline", "read"],
  ["grep", "search"],
  ["glob", "search"],
]);

/** A call that went wrong, or has something to show, keeps a row of its own. */
function isLook(item: Item): item is CallItem {
  if (item.kind !== "call" || !looks.has(item.request.name)) return false;
  const { result, phase } = item;
  if (!result) return phase !== "abandoned";
  return result.status === "completed" && !result.images?.length && !result.warnings?.length;
}

export function tallyOf({ items }: Run): { reads: number; searches: number } {
  const requests = items.filter(isLook).map(({ request }) => request);
  const reads = requests.filter(({ name }) => looks.get(name) === "read");
  return {
    reads: new Set(reads.map(({ target }) => target)).size,
    searches: requests.length - reads.length,
  };
}

/** By first call, so that a run keeps its identity as it grows. */
const runs = new WeakMap<Item, Run>();

function runOf(first: Item, items: Item[]): Run {
  const run = runs.get(first) ?? { kind: "run", items, revision: 0 };
  runs.set(first, run);
  return Object.assign(run, {
    items,
    revision: items.reduce((sum, { revision }) => sum + revision + 1, 0),
  });
}

export function rowsOf(items: Item[]): Row[] {
  const rows: Row[] = [];
  for (let start = 0, first = items[0]; first; first = items[start]) {
    let end = start + 1;
    for (let at = start, item = items[at]; item && isLook(first); item = items[++at]) {
      if (isLook(item)) end = at + 1;
      else if (item.kind !== "reasoning") break;
    }
    rows.push(end - start > 1 ? runOf(first, items.slice(start, end)) : first);
    start = end;
  }
  return rows;
}
