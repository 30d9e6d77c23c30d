// What the page remembers by itself. Anything that another client needs belongs to the daemon.
import type { Host } from "../host/host.ts";
import { Store } from "../ui/index.ts";

type Saved = Host["storage"];

export function readSaved<Value>(storage: Saved, key: string): Value | undefined {
  try {
    return (JSON.parse(storage.getItem(`orca.page.${key}`) ?? "null") as Value | null) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Returns whether there was room. Undefined forgets the key. */
export function save(storage: Saved, key: string, value: unknown): boolean {
  try {
    if (value === undefined) storage.removeItem(`orca.page.${key}`);
    else storage.setItem(`orca.page.${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

const stores = new Map<string, unknown>();

export function savedStore<Value>(storage: Saved, key: string, initial: Value): Store<Value> {
  if (!stores.has(key)) {
    const store = new Store(readSaved<Value>(storage, key) ?? initial);
    store.subscribe((value) => save(storage, key, value));
    stores.set(key, store);
  }
  return stores.get(key) as Store<Value>;
}
