import type { Area } from "./coverage.ts";
import type { Entry, Tree } from "./tree.ts";
import type { Watcher } from "./watcher.ts";

export interface ScanState {
  area: Area;
  tree: Tree<unknown>;
  watcher: Watcher | undefined;
  unsaved: Set<string>;
  release(entry: Entry): void;
}
