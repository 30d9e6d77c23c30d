import { useLayoutEffect, useState } from "preact/hooks";

/** A value that lives outside any component. */
export class Store<Value> {
  private readonly listeners = new Set<(value: Value) => void>();

  constructor(private current: Value) {}

  get value(): Value {
    return this.current;
  }

  set(value: Value): void {
    if (value === this.current) return;
    this.current = value;
    for (const listener of this.listeners) listener(value);
  }

  /** Returns the function that stops. */
  subscribe(listener: (value: Value) => void): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }
}

/** The store's value. The component is drawn again when it changes. */
export function useStore<Value>(store: Store<Value>): Value {
  const [, setSeen] = useState({ value: store.value });
  const { value } = store;
  useLayoutEffect(() => {
    const redraw = () => setSeen({ value: store.value });
    if (store.value !== value) redraw();
    return store.subscribe(redraw);
  }, [store]);
  return value;
}

/** Follows a CSS media query for as long as the page lives. */
function mediaStore(query: string): Store<boolean> {
  const media = matchMedia(query);
  const store = new Store(media.matches);
  media.addEventListener("change", () => store.set(media.matches));
  return store;
}

/** A phone, or an editor's side bar. Style sheets use the same width. */
export const isNarrow = mediaStore("(max-width: 760px)");
