// Completes `@` mentions. One listing serves all the keystrokes of a mention.
import { sep } from "node:path";
import fuzzysort, { type Snapshot } from "fuzzysort";
import type { Environment, Result } from "#protocol";
import type { Children } from "../../../base/children.ts";
import { listFiles } from "../../../workspace/ripgrep.ts";

const MAX_FILES = 200_000;
const MAX_FOLDERS_KEPT = 4;
const LISTING_TIMEOUT_MS = 3000;
const LISTING_LIFE_MS = 10_000;

interface Listing {
  /** Shallow paths first. */
  paths: string[];
  index: Snapshot;
  partial: boolean;
}

export class FileFinder {
  private readonly listings = new Map<string, Promise<Listing>>();

  constructor(private readonly children: Children) {}

  async search(
    root: string,
    env: Environment,
    query: string,
    limit: number,
  ): Promise<Result<"files/search">> {
    // A mention starts with an empty query, and must see a file that was saved a moment ago.
    const kept = query === "" ? undefined : this.listings.get(root);
    const { paths, index, partial } = await (kept ?? this.keep(root, this.list(root, env)));
    if (query === "") return { paths: paths.slice(0, limit), partial };
    return {
      paths: fuzzysort.go(query, index, { limit, threshold: 0 }).map(({ target }) => target),
      partial,
    };
  }

  private keep(root: string, listing: Promise<Listing>): Promise<Listing> {
    const forget = () => {
      if (this.listings.get(root) === listing) this.listings.delete(root);
      if (this.listings.size === 0) fuzzysort.cleanup();
    };
    const [oldest] = this.listings.keys();
    if (oldest && this.listings.size >= MAX_FOLDERS_KEPT) this.listings.delete(oldest);
    this.listings.set(root, listing);
    listing.then(() => setTimeout(forget, LISTING_LIFE_MS).unref(), forget);
    return listing;
  }

  private async list(root: string, env: Environment): Promise<Listing> {
    const { items, isPartial } = await listFiles({
      children: this.children,
      env,
      root,
      timeoutMs: LISTING_TIMEOUT_MS,
    });
    const start = root.endsWith(sep) ? root.length : root.length + 1;
    const byDepth: Set<string>[] = [];
    for (const item of items.slice(0, MAX_FILES)) {
      const path = item.slice(start).replaceAll(sep, "/");
      let depth = 0;
      for (let at = path.indexOf("/"); at >= 0; at = path.indexOf("/", at + 1)) {
        (byDepth[depth++] ??= new Set()).add(path.slice(0, at + 1));
      }
      (byDepth[depth] ??= new Set()).add(path);
    }
    const paths = byDepth.flatMap((level) => [...level]);
    return {
      paths,
      index: fuzzysort.snapshot(paths),
      partial: isPartial || items.length > MAX_FILES,
    };
  }
}
