// Takes git's index for the tree of a large checkout, so that the daemon need not look at each file.
// Git and `find` say where that is wrong, and a scan then looks at just those names.
import { basename, join } from "node:path";
import { yieldIfBusy } from "../../../../base/steps.ts";
import type { IndexFile } from "../../../../workspace/git-index.ts";
import type { Git } from "../git/run.ts";
import { isFolder, lstatIfAny } from "../versions.ts";
import { type CleanFiles, setsEncoding } from "./clean-files.ts";
import { isOffLimits, rootsOf } from "./coverage.ts";
import { askFind, askGit } from "./dirty-paths.ts";
import type { IndexedFiles, Permissions } from "./indexed-files.ts";
import { listingOf } from "./listing.ts";
import type { ScanState } from "./scan-state.ts";
import { BLOB, type Entry, LISTED, type Packed, entryAt, pack, parentOf } from "./tree.ts";
import { MAX_POLLED, MIN_POLLED_BYTES } from "./polled-files.ts";
import type { Reports } from "./watcher.ts";

/** A folder with an exception is held unpacked. Past this, a look at every file costs less. */
const MAX_EXCEPTIONS = { folders: 2000, names: 5000 };
const FOLDERS_PER_SLICE = 50;
const ONLY_FILES: Packed = { ...pack(new Map()), isIndexed: true };

/** By each folder's name from the root, with its final slash: its subfolders. Parents come first. */
type Layout = Map<string, string[]>;

function addFolder(layout: Layout, folder: string): void {
  if (layout.has(folder)) return;
  const cut = folder.lastIndexOf("/", folder.length - 2) + 1;
  addFolder(layout, folder.slice(0, cut));
  layout.get(folder.slice(0, cut))?.push(folder.slice(cut, -1));
  layout.set(folder, []);
}

/** Git made its own files under the same umask as the checkout's. */
function permissionsBeside(gitDir: string): Permissions {
  const plain = (lstatIfAny(join(gitDir, "HEAD"))?.mode ?? 0) & 0o666;
  return { plain, program: plain | ((plain & 0o444) >> 2) };
}

/** What is no plain file, and the largest files, which are the likeliest to change without a watcher event. */
function namesOfNotable(index: IndexFile, notable: number[]): string[] {
  const sizeOf = (entry: number) => index.sizeAt(index.offsets[entry] ?? 0);
  const isPlain = (entry: number) => index.isPlainAt(index.offsets[entry] ?? 0);
  const largest = notable.filter(isPlain).sort((a, b) => sizeOf(b) - sizeOf(a));
  return [...notable.filter((entry) => !isPlain(entry)), ...largest.slice(0, MAX_POLLED)].map(
    (entry) => index.pathOf(entry),
  );
}

class Seeding {
  /** The folders that are where the index says, each with those of its subfolders that are too. */
  readonly folders = new Map<string, Packed>();
  readonly reports: Reports = new Map();
  private count = 0;
  /** What the tree held beside tracked files. It stays, so as not to be copied again. */
  private readonly kept: [folder: string, name: string, entry: Entry][] = [];

  constructor(private readonly state: ScanState) {}

  async watch(layout: Layout): Promise<void> {
    const { area, watcher } = this.state;
    const found = new Set([area.root]);
    let count = 0;
    for (const [name, children] of layout) {
      const folder = `${area.root}/${name}`.slice(0, -1);
      if (!found.has(folder)) continue;
      watcher?.add(folder);
      this.folders.set(
        folder,
        children.length > 0 ? this.meet(folder, children, found) : ONLY_FILES,
      );
      if (++count % FOLDERS_PER_SLICE === 0) await yieldIfBusy();
    }
  }

  /** Gives whether they are few enough. What the tree holds beside tracked files counts too. */
  async takeExceptions(lists: (string[] | undefined)[]): Promise<boolean> {
    const { area, tree } = this.state;
    const isFew = () =>
      this.count <= MAX_EXCEPTIONS.names && this.reports.size <= MAX_EXCEPTIONS.folders;
    for (const name of lists.flatMap((names) => names ?? [])) {
      const path = `${area.root}/${name}`;
      if (this.folders.has(parentOf(path))) this.report(parentOf(path), basename(path));
      if (!isFew()) return false;
    }
    for (const folder of tree.isEmpty ? [] : this.folders.keys()) {
      for (const [name, entry] of tree.ownEntriesIn(folder)) {
        if (this.folders.has(`${folder}/${name}`)) continue;
        this.kept.push([folder, name, entry]);
        this.report(folder, name);
      }
      if (!isFew()) return false;
      await yieldIfBusy();
    }
    return true;
  }

  report(folder: string, name: string): void {
    const names = this.reports.get(folder) ?? new Map<string, boolean>();
    if (!names.has(name)) this.count++;
    this.reports.set(folder, names.set(name, true));
  }

  /** Puts the folders in the tree. */
  async plant(replaceIndex: () => void): Promise<void> {
    const { tree, unsaved } = this.state;
    for (const path of unsaved) if (this.folders.has(path)) unsaved.delete(path);
    // The log goes first, since it would mean another thing beside another index.
    tree.rewrite(this.folders);
    replaceIndex();
    for (const [folder, names] of this.reports) {
      for (const name of names.keys())
        if (tree.get(`${folder}/${name}`)?.source[0] === BLOB) tree.put(folder, name, undefined);
      await yieldIfBusy();
    }
    for (const [folder, name, entry] of this.kept) tree.put(folder, name, entry);
  }

  private meet(folder: string, children: string[], found: Set<string>): Packed {
    const stamps = listingOf(folder, children)?.stamps ?? new Float64Array();
    const entries = new Map<string, Entry>();
    for (const [row, name] of children.entries()) {
      const [path, entry] = [`${folder}/${name}`, entryAt(stamps, row, LISTED)];
      if (isFolder(entry) && !isOffLimits(path, this.state.area)) {
        entries.set(name, entry);
        found.add(path);
      } else this.report(folder, name);
    }
    return { ...pack(entries), isIndexed: true };
  }
}

/** Gives the names that a scan must look at. Nothing, and the tree as it was, if it must look at all. */
export async function seed(
  state: ScanState,
  indexed: IndexedFiles,
  checkout: CleanFiles,
  git: Git,
): Promise<Reports | undefined> {
  const { area, tree, watcher } = state;
  const { root } = area;
  const { repository, stats } = checkout;
  if (!watcher || watcher.hasFailed || !stats || !checkout.isLarge) return undefined;
  const [conversions, index] = [checkout.conversions(), checkout.index];
  const outline = index?.isWhole ? index.outline(MIN_POLLED_BYTES) : undefined;
  if (!index || !outline) return undefined;
  const layout: Layout = new Map([["", []]]);
  for (const folder of outline.folders) addFolder(layout, folder);
  const folders = [...layout.keys()];
  if (folders.some((folder) => folder.includes("\uFFFD"))) return undefined;

  const seeding = new Seeding(state);
  const permissions = permissionsBeside(repository.gitDir);
  const search = {
    root,
    folders,
    permissions,
    writtenAtMs: stats.mtimeMs,
    scratch: indexed.scratch,
  };
  const unseen = askFind(git.children, search);
  const attributed = async () =>
    lstatIfAny(join(root, ".gitattributes"))
      ? [""]
      : ((await unseen) ?? []).flatMap((name) => /^(.*\/)\.gitattributes$/s.exec(name)?.[1] ?? []);
  const rootStamp = listingOf(parentOf(root), [basename(root)])?.stamps;
  const lists = await Promise.all([
    unseen,
    // Git looks once the watches are set, so that no change falls between the two.
    Promise.all([indexed.propose(index), seeding.watch(layout)]).then(([copy]) =>
      askGit(git, repository, copy),
    ),
    attributed()
      .then((some) => checkout.converted(index, some))
      .then((entries) => entries.map((entry) => index.pathOf(entry))),
    Promise.resolve(namesOfNotable(index, outline.notable)),
  ]);
  const isEncoded = lists[0]?.some(
    (name) => name.endsWith(".gitattributes") && setsEncoding(join(root, name)),
  );
  const isKnown = rootStamp && (await conversions) && !lists.includes(undefined) && !isEncoded;
  if (!isKnown || !(await seeding.takeExceptions(lists))) {
    indexed.discard();
    return undefined;
  }

  await seeding.plant(() => indexed.accept(index, permissions));
  tree.put(parentOf(root), basename(root), entryAt(rootStamp, 0, LISTED));
  for (const other of rootsOf(area).slice(1)) seeding.report(other, basename(other));
  return seeding.reports;
}
