// Maps as caches and as indexes.
interface Cache<Key, Value> {
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
}

export function getOrCreate<Key, Value>(
  cache: Cache<Key, Value>,
  key: Key,
  create: () => Value,
): Value {
  const value = cache.get(key) ?? create();
  cache.set(key, value);
  return value;
}

/** Computes once for each argument, and remembers the result for as long as that object lives. */
export function memoize<Key extends object, Value>(compute: (key: Key) => Value) {
  const cache = new WeakMap<Key, Value>();
  return (key: Key): Value => getOrCreate(cache, key, () => compute(key));
}

export function dropOldest(map: Map<string, unknown>, size: number): void {
  for (const key of map.keys()) {
    if (map.size <= size) break;
    map.delete(key);
  }
}

/** A `getOrCreate` that keeps only the `size` most recently used values. */
export function lruCache<Value>(size: number) {
  const cache = new Map<string, Value>();
  return (key: string, create: () => Value): Value => {
    const value = cache.get(key) ?? create();
    cache.delete(key);
    dropOldest(cache.set(key, value), size);
    return value;
  };
}

export function addTo<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}
