// What the page remembers by itself. Anything that another client needs belongs to the daemon.
import type { Host } from "../host/host.ts";
import { Store } from "../ui/index.ts";

type Saved = Host["storage"];

const nameOf = (key: string) => `orca.page.${key}`;

export function readSaved<Value>(storage: Saved, key: string): Value | undefined {
  try {
    return (JSON.parse(storage.getItem(nameOf(key)) ?? "null") as Value | null) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Returns whether there was room. Undefined forgets the key. */
export function save(storage: Saved, key: string, value: unknown): boolean {
  try {
    if (value === undefined) storage.removeItem(nameOf(key));
    else storage.setItem(nameOf(key), JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

const stores = new Map<string, { store: unknown; readAgain: () => void }>();

export function savedStore<Value>(storage: Saved, key: string, initial: Value): Store<Value> {
  const known = stores.get(nameOf(key));
  if (known) return known.store as Store<Value>;
  const read = () => readSaved<Value>(storage, key) ?? initial;
  let stored = read();
  const store = new Store(stored);
  store.subscribe((value) => value === stored || save(storage, key, (stored = value)));
  stores.set(nameOf(key), { store, readAgain: () => store.set((stored = read())) });
  return store;
}

/** Without this, a store's next change would overwrite what another tab has saved. */
export const followOtherTabs = (host: Host): void =>
  host.onStorageChange((changed) => {
    for (const [name, { readAgain }] of stores)
      if (changed === null || changed === name) readAgain();
  });
