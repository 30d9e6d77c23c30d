// One pass that brings a mirror's tree up to date with the disk.
import { basename } from "node:path";
import { yieldIfBusy } from "../../../../base/steps.ts";
import { isRegenerable } from "../../../../workspace/regenerable.ts";
import { isFile, isFolder, isLink, lstatIfAny, otherCaseOf } from "../versions.ts";
import { HOME_LIMITS, isInGitFolder, isOffLimits } from "./coverage.ts";
import type { ContentSaver, NewFolder, PendingFiles } from "./content-saver.ts";
import { type BatchLister, Listers } from "./listers.ts";
import { type Listing, type Stamp, folderRowsOf, inodeOf, listingOf, partsOf } from "./listing.ts";
import { type Entry, LEFT_OUT, LISTED, UNSAVED, entryAt, parentOf, pathIn } from "./tree.ts";
import type { ScanState } from "./scan-state.ts";

/** The stamps differ, or were too fresh to trust. The bytes may yet be the same. */
export interface Difference {
  path: string;
  before: Entry | undefined;
  after: Entry | undefined;
}

interface Visit {
  path: string;
  /** Nothing is known of what it held before, so what it holds is no difference. */
  isQuiet: boolean;
  /** Its subfolders are listed too, even those that seem the same. */
  isDeep: boolean;
  /** Its entry, if its parent is new too. Asking the tree would unpack the parent. */
  entry?: Entry;
}

/** What a batch of visits leaves to do. */
interface Found {
  pending: PendingFiles[];
  changed: Map<string, Map<string, Entry>>;
  adopted: NewFolder[];
}

const FOLDERS_PER_BATCH = 50;

export class Scan {
  readonly differences: Difference[] = [];
  private readonly visits: Visit[] = [];
  private entryCount = 0;

  constructor(
    private readonly state: ScanState,
    private readonly saver: ContentSaver,
  ) {}

  /** Looks at some names of a folder. A name maps to whether what lies under it may be new. */
  async lookAt(folder: string, names: Map<string, boolean>, isQuiet = false): Promise<void> {
    const { tree } = this.state;
    const listing = listingOf(folder, [...names.keys()]);
    const pending = { folder, names: [], entries: [] };
    const changed: [string, Entry | undefined][] = [];
    if (!listing || this.needsListing(folder, listing))
      return void this.visits.push({ path: folder, isQuiet, isDeep: true });
    for (const [index, [name, isDeep]] of [...names].entries()) {
      const before = tree.get(pathIn(folder, name));
      const visit = { path: folder, isQuiet, isDeep };
      const after = this.compare(visit, name, before, entryAt(listing.stamps, index), pending);
      if (after !== before) changed.push([name, after]);
    }
    for (const [name, entry] of changed) tree.put(folder, name, entry);
    await this.saver.keep([pending]);
    await yieldIfBusy();
  }

  /** Lists the folders that turned out new or doubtful, level by level. */
  async finish(): Promise<void> {
    const listers = new Listers();
    try {
      for (let level; (level = this.visits.splice(0)).length > 0;) {
        const visits = level;
        const ends = await Promise.allSettled(
          listers.listersFor(visits.length).map((lister) => this.drain(visits, lister)),
        );
        for (const end of ends) if (end.status === "rejected") throw end.reason;
      }
    } finally {
      listers.stop();
    }
    await this.saver.finish();
  }

  private async drain(visits: Visit[], lister: BatchLister | undefined): Promise<void> {
    const { tree, watcher } = this.state;
    for (let batch; (batch = visits.splice(0, FOLDERS_PER_BATCH)).length > 0;) {
      // The watch comes first, so that no change falls between the two.
      for (const { path } of batch) watcher?.add(path);
      const listings = await lister?.(batch.map(({ path }) => path));
      const found: Found = { pending: [], changed: new Map(), adopted: [] };
      for (const [index, visit] of batch.entries()) {
        this.absorb(visit, listings ? listings[index] : listingOf(visit.path), found);
        await yieldIfBusy();
      }
      for (const [folder, packed] of await this.saver.adopt(found.adopted))
        if (tree.has(parentOf(folder))) tree.replace(folder, packed);
      await this.saver.keep(found.pending);
      for (const [folder, entries] of found.changed)
        if (this.isListed(folder)) tree.replace(folder, entries);
    }
  }

  private isListed(folder: string): boolean {
    return this.state.tree.get(folder)?.source === LISTED;
  }

  private absorb(visit: Visit, listing: Listing | undefined, found: Found): void {
    const { tree } = this.state;
    const { path } = visit;
    const names = partsOf(listing?.names ?? "");
    if (!this.admits(visit, listing && names) || !listing) return;
    const adopted = visit.isQuiet && !tree.has(path) && this.meetAll(visit, names, listing);
    if (adopted) return void found.adopted.push(adopted);
    const pending = { folder: path, names: [], entries: [], listed: names };
    const sources = tree.sourcesIfSame(path, listing);
    if (sources) {
      for (const [index, name] of names.entries()) {
        const stamp = entryAt(listing.stamps, index, sources[index]);
        if (isFolder(stamp))
          this.compare(visit, name, tree.get(pathIn(path, name)), stamp, pending);
        else this.saver.notice(path, name, stamp);
      }
      return;
    }
    const [known, entries] = [tree.entriesIn(path), new Map<string, Entry>()];
    let hasChanged = !tree.has(path);
    for (const [index, name] of names.entries()) {
      const before = known.get(name);
      const after = this.compare(visit, name, before, entryAt(listing.stamps, index), pending);
      if (after) entries.set(name, after);
      hasChanged ||= after !== before;
    }
    const listed = known.size > 0 ? new Set(names) : undefined;
    for (const [name, before] of known) {
      if (listed?.has(name)) continue;
      this.drop(pathIn(path, name), before, true);
      hasChanged = true;
    }
    // A name that is not UTF-8 cannot be handed back to the system.
    if (
      entries.size < names.length &&
      names.some((name) => name.includes("\uFFFD") && !entries.has(name))
    )
      this.state.unsaved.add(path);
    if (pending.names.length > 0) found.pending.push(pending);
    if (hasChanged) found.changed.set(path, entries);
  }

  /** For a folder with nothing to compare. Nothing if a name must be left out, as a pipe is. */
  private meetAll(visit: Visit, listed: string[], packed: Listing): NewFolder | undefined {
    const folders = folderRowsOf(packed.stamps);
    if (!folders) return undefined;
    const sources = Array<string>(listed.length).fill(UNSAVED);
    for (const row of folders) {
      const path = pathIn(visit.path, listed[row] ?? "");
      const source = isOffLimits(path, this.state.area) ? LEFT_OUT : LISTED;
      const entry = entryAt(packed.stamps, row, (sources[row] = source));
      if (source === LISTED) this.visits.push({ path, isQuiet: true, isDeep: true, entry });
    }
    return { folder: visit.path, listed, packed, sources };
  }

  /** Settles whether a folder is listed. One that is stays so, whatever marks turn up in it. */
  private admits({ path, entry: met }: Visit, names: string[] | undefined): boolean {
    const { tree, area, watcher, unsaved } = this.state;
    const entry = met && tree.has(parentOf(path)) ? met : tree.get(path);
    if (!entry || !isFolder(entry)) return false;
    // It went just now, which its parent's watch reports.
    const owner = names ? undefined : lstatIfAny(path)?.uid;
    if (!names && owner === undefined) return false;
    const isPastLimit =
      area.isHome && (this.entryCount += names?.length ?? 0) > HOME_LIMITS.entries;
    const isSkipped = () =>
      isPastLimit || (!isInGitFolder(path, area) && this.isRegenerable(path, names ?? []));
    // Only its owner could open a closed folder, and so harm what is in it.
    const closed = !names && owner === process.getuid?.() ? UNSAVED : LEFT_OUT;
    const source = !names
      ? closed
      : !tree.has(path) && path !== area.root && isSkipped()
        ? LEFT_OUT
        : LISTED;
    if (source !== entry.source) {
      entry.source = source;
      tree.put(parentOf(path), basename(path), entry);
    }
    unsaved[source === UNSAVED ? "add" : "delete"](path);
    if (source === LISTED) return true;
    // What is in a folder that can no longer be listed is unknown, and not deleted.
    this.dropInside(path, false);
    watcher?.remove(path);
    return false;
  }

  private isRegenerable(folder: string, names: string[]): boolean {
    return isRegenerable(folder, names) && !this.saver.checkoutOf(folder)?.tracksAnyIn(folder);
  }

  /** Gives the name's entry, which is `before` itself if nothing has changed. */
  private compare(
    visit: Visit,
    name: string,
    before: Entry | undefined,
    found: Entry,
    pending: PendingFiles,
  ) {
    const isContent = isFile(found) || isLink(found);
    if (!isContent && !isFolder(found)) {
      if (before) this.drop(pathIn(visit.path, name), before, true);
      return undefined;
    }
    if (!isContent) this.meetFolder(visit, pathIn(visit.path, name), before, found);
    if (before && isUnchanged(before, found)) {
      if (isContent) this.saver.notice(visit.path, name, before);
      return before;
    }

    if (before && (isContent || !isFolder(before)))
      this.dropAllBut(pathIn(visit.path, name), before);
    if (isContent) {
      pending.names.push(name);
      pending.entries.push(found);
    }
    if (!visit.isQuiet)
      this.differences.push({ path: pathIn(visit.path, name), before, after: found });
    return found;
  }

  private meetFolder(visit: Visit, path: string, before: Entry | undefined, found: Entry): void {
    const known = isFolder(before) ? before : undefined;
    const isCovered = !isOffLimits(path, this.state.area);
    found.source = known?.source ?? (isCovered ? LISTED : LEFT_OUT);
    if (isCovered && (visit.isDeep || known?.ino !== found.ino))
      this.visits.push({ path, isQuiet: visit.isQuiet || found.source !== LISTED, isDeep: true });
  }

  /** Where case is ignored, `lstat` finds a file under a name that it no longer has, or never had. */
  private needsListing(folder: string, { names, stamps }: Listing): boolean {
    const { tree } = this.state;
    if (!this.isListed(folder)) return false;
    return partsOf(names).some((name, index) => {
      const { ino } = entryAt(stamps, index);
      if (name.includes("\uFFFD")) return true;
      const other = ino && !tree.get(pathIn(folder, name)) && otherCaseOf(name);
      return other && lstatIfAny(pathIn(folder, other));
    });
  }

  private drop(path: string, before: Entry, isDifference: boolean): void {
    this.dropAllBut(path, before, isDifference);
    if (isDifference) this.differences.push({ path, before, after: undefined });
  }

  /** Forgets all that goes with an entry, but for its own place in its folder. */
  private dropAllBut(path: string, before: Entry, isDifference = true): void {
    this.state.unsaved.delete(path);
    this.state.release(before);
    if (isFolder(before)) this.dropInside(path, isDifference);
  }

  private dropInside(folder: string, isDifference: boolean): void {
    const { tree, watcher } = this.state;
    if (!tree.has(folder)) return;
    for (const [name, entry] of tree.entriesIn(folder))
      this.drop(pathIn(folder, name), entry, isDifference);
    tree.replace(folder, undefined);
    watcher?.remove(folder);
  }
}

function isUnchanged(entry: Entry, stamp: Stamp): boolean {
  if (entry.mode !== stamp.mode || inodeOf(entry) !== inodeOf(stamp) || entry.size !== stamp.size)
    return false;
  // Git touches an object that it would have written again, and so does each new link to it.
  return (
    entry.source[0] === "o" || (entry.ctimeMs === stamp.ctimeMs && entry.mtimeMs === stamp.mtimeMs)
  );
}
