// All that is needed to put a workspace back as it was. A scan brings it up to date, and says what
// was different. Paths are absolute, and only one scan may run at a time.
import { existsSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Git } from "../git/run.ts";
import { isFolder } from "../versions.ts";
import { Contents, type Usage } from "./contents.ts";
import { type Area, HOME_LIMITS, rootsOf } from "./coverage.ts";
import { migrateV1 } from "./migrate-v1.ts";
import { IndexedFiles } from "./indexed-files.ts";
import { ContentSaver } from "./content-saver.ts";
import { type Difference, Scan } from "./scan.ts";
import { seed } from "./seed.ts";
import { type Entry, LISTED, Tree, UNSAVED, parentOf } from "./tree.ts";
import { PolledFiles } from "./polled-files.ts";
import { type Reports, Watcher, isWatchable } from "./watcher.ts";

const MAX_GARBAGE_BYTES = 64 * 2 ** 20;

interface State {
  tree: Tree<{ usage: Usage; unsaved: string[] }>;
  contents: Contents;
  indexed: IndexedFiles;
  unsaved: Set<string>;
  polled: PolledFiles;
  watcher: Watcher | undefined;
  /** Whether the watcher has been on every folder since it was listed. */
  isWatched: boolean;
  /** The free space when unsaved files were last tried. */
  triedWith: number;
}

export class Mirror {
  private state: State;

  constructor(
    readonly area: Area,
    private readonly folder: string,
    private readonly git: Git,
    private readonly budget: () => number,
  ) {
    const isNew = !existsSync(folder);
    this.state = this.blank();
    if (isNew) return;
    try {
      if (existsSync(join(folder, "index"))) {
        migrateV1(folder, area.root, this.state.tree);
        this.save();
        return;
      }
      const { usage, unsaved } = this.state.tree.load();
      this.state.contents.usage = usage;
      this.state.unsaved = new Set(unsaved);
    } catch {
      this.clear();
    }
  }

  get tree(): Pick<State["tree"], "get" | "entriesIn"> {
    return this.state.tree;
  }

  get contents(): Contents {
    return this.state.contents;
  }

  /** The files and folders that could not be brought back. */
  get unsaved(): ReadonlySet<string> {
    return this.state.unsaved;
  }

  /** Whether the next scan has anything to compare with. */
  get hasBaseline(): boolean {
    return !this.state.tree.isEmpty && this.state.contents.isIntact;
  }

  /** Begins afresh if old versions take most of the space, or space that is wanted. */
  dropGarbage(): void {
    const { contents, unsaved, tree } = this.state;
    const { bytes, garbage } = contents.usage;
    const isWasteful = 2 * garbage + tree.logBytes > bytes + 2 * MAX_GARBAGE_BYTES;
    if (isWasteful || (unsaved.size > 0 && garbage > contents.budget / 10)) this.clear();
  }

  /**
   * With `only`, it looks at just those paths and the folders above them. With `isQuiet`, what has
   * changed is of no interest, and some of it may go unsaid.
   */
  async scan({ only, isQuiet }: { only?: string[]; isQuiet?: boolean } = {}): Promise<
    Difference[]
  > {
    if (!this.state.contents.isIntact) this.clear();
    const { state, area } = this;
    const { tree, contents, watcher } = state;
    const isFirst = tree.isEmpty;
    const cap = area.isHome ? HOME_LIMITS.bytes : this.budget();
    // The few files that a step changes are kept even on a tight disk, so that work can go on.
    const capInBulk = () => Math.min(cap, contents.shareOfDisk);
    contents.budget = isFirst ? capInBulk() : cap;
    const scanState = { ...state, area, release: (entry: Entry) => contents.release(entry) };
    const saver = new ContentSaver(scanState, contents, state.polled, this.git);
    const scan = new Scan(scanState, saver);
    try {
      const reported = only && !isFirst ? reportsOn(only) : await this.suspects();
      const checkout = !reported && (isFirst || isQuiet) && saver.checkoutOf(area.root);
      const seeded = checkout && (await seed(scanState, state.indexed, checkout, this.git));
      const reports = reported ?? (seeded || undefined);
      for (const root of rootsOf(area)) {
        // A folder's own end is reported under its own name.
        const isDeep = !reports || reports.get(root)?.get(basename(root)) === true;
        await scan.lookAt(parentOf(root), new Map([[basename(root), isDeep]]), isFirst);
        if (isDeep) await scan.finish();
      }
      // A folder that was replaced is settled before anything under it is looked at.
      for (const [folder, names] of [...(reports ?? [])].sort(([a], [b]) => a.length - b.length)) {
        if (tree.get(folder)?.source !== LISTED || !tree.has(folder)) continue;
        await scan.lookAt(folder, names, !reported);
        await scan.finish();
      }
      await scan.finish();
      if (!reported) state.isWatched = watcher !== undefined;
      if (!isFirst) contents.budget = capInBulk();
      if (!only) await this.retryUnsaved(saver);
    } catch (error) {
      this.clear();
      throw error;
    }
    // Whether a folder is listed is settled only after its difference was noted.
    return joined(scan.differences).map((each) =>
      isFolder(each.after) ? { ...each, after: tree.get(each.path) } : each,
    );
  }

  /** Until this is called, a new daemon would find the last scans' differences again. */
  save(): void {
    const { tree, contents, unsaved } = this.state;
    try {
      tree.save({ usage: contents.usage, unsaved: [...unsaved] });
      contents.sweep();
    } catch (error) {
      this.clear();
      throw error;
    }
  }

  close(): void {
    this.state.watcher?.close();
  }

  /** Nothing if every path must be looked at. */
  private async suspects(): Promise<Reports | undefined> {
    const { watcher, isWatched, polled } = this.state;
    const reports = await watcher?.take();
    return isWatched && reports
      ? reportsOn(polled.paths, reports, { withFolders: false })
      : undefined;
  }

  private async retryUnsaved(saver: ContentSaver): Promise<void> {
    const { tree, contents, unsaved, triedWith } = this.state;
    const files = contents.room > triedWith ? [...unsaved] : [];
    for (const path of files) {
      const entry = tree.get(path);
      if (entry?.source !== UNSAVED || !entry.nlink || entry.size > contents.room) continue;
      await saver.keep([{ folder: dirname(path), names: [basename(path)], entries: [entry] }]);
      tree.put(dirname(path), basename(path), entry);
    }
    await saver.finish();
    this.state.triedWith = contents.room;
  }

  private blank(): State {
    const isWorthWatching = !this.area.isHome && isWatchable(rootsOf(this.area));
    const indexed = new IndexedFiles(this.folder, this.area.root);
    return {
      tree: new Tree(join(this.folder, "tree"), (folder) => indexed.filesIn(folder)),
      indexed,
      contents: new Contents(this.folder, this.git, 0),
      unsaved: new Set(),
      polled: new PolledFiles(),
      watcher: isWorthWatching ? new Watcher() : undefined,
      isWatched: false,
      triedWith: 0,
    };
  }

  private clear(): void {
    this.close();
    rmSync(this.folder, { recursive: true, force: true });
    this.state = this.blank();
  }
}

function reportsOn(
  paths: Iterable<string>,
  reports: Reports = new Map(),
  { withFolders = true } = {},
) {
  for (const given of paths) {
    for (let path = given; path !== dirname(path); path = dirname(path)) {
      const names = reports.get(dirname(path)) ?? new Map<string, boolean>();
      reports.set(dirname(path), names.set(basename(path), names.get(basename(path)) === true));
      if (!withFolders) break;
    }
  }
  return reports;
}

/** A path that was looked at twice has one difference. */
function joined(differences: Difference[]): Difference[] {
  const byPath = new Map<string, Difference>();
  for (const each of differences) {
    const earlier = byPath.get(each.path);
    byPath.set(each.path, earlier ? { ...each, before: earlier.before } : each);
  }
  return [...byPath.values()].filter(({ before, after }) => before ?? after);
}
