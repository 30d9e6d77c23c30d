// Reads a store that may be damaged. lmdb answers damage with a signal as readily as with
// an error, so this runs in a process of its own.
import { type Key, LAST_KEY_PART, openDatabase } from "./store.ts";

export const DAMAGED_EXIT_CODE = 3;
const ROWS_PER_COMMIT = 200;
/** lmdb's own errors are negative; positive ones are the system's, and say nothing of the data. */
const isSystemError = (error: unknown) => Number((error as { code?: unknown }).code) > 0;

type Database = ReturnType<typeof openDatabase>;

function isWhole(path: string): boolean {
  const database = openDatabase(path, true);
  const { entryCount } = database.getStats() as { entryCount: number };
  let count = 0;
  for (const { value } of database.getRange()) {
    JSON.parse(value);
    if (++count > entryCount) break;
  }
  return count === entryCount;
}

function copyRange(
  source: Database,
  target: Database,
  range: { start?: Key; end?: Key; reverse?: boolean },
): void {
  let rows: { key: Key; value: string }[] = [];
  const commit = () => {
    target.transactionSync(() => rows.forEach(({ key, value }) => target.putSync(key, value)));
    rows = [];
  };
  for (const { key, value } of source.getRange(range)) {
    try {
      JSON.parse(value);
      if (Array.isArray(key) && rows.push({ key, value }) === ROWS_PER_COMMIT) commit();
    } catch {
      // An unreadable row is what is being left behind.
    }
  }
  commit();
}

/**
 * A scan ends at the first damage, so the copy approaches from both ends and then seeks to each
 * session. A pass is marked before it is tried: if it kills the process, the next run skips it.
 */
function salvage(sourcePath: string, targetPath: string): void {
  const target = openDatabase(targetPath);
  const source = openDatabase(sourcePath, true);
  const pass = (name: string, range: Parameters<typeof copyRange>[2]) => {
    if (target.doesExist(["salvage", name])) return;
    target.putSync(["salvage", name], "true");
    copyRange(source, target, range);
  };
  const table = (...prefix: Key) => ({ start: prefix, end: [...prefix, LAST_KEY_PART] });
  pass("forward", {});
  pass("backward", { reverse: true });
  for (const name of ["heads", "sessions"]) pass(name, table(name));
  const keys = ["heads", "sessions"].flatMap((name) => [...target.getKeys(table(name))]);
  for (const id of new Set(keys.map((key) => String(key[1])))) pass(id, table("events", id));
}

/** Checks the store at `path` or, given a `target`, copies what can be read into it. */
export function inspectStore(path: string, target?: string): number {
  try {
    if (target) salvage(path, target);
    return target || isWhole(path) ? 0 : DAMAGED_EXIT_CODE;
  } catch (error) {
    if (isSystemError(error)) throw error;
    return DAMAGED_EXIT_CODE;
  }
}
