// Finds the folders of a workspace that hold a repository or settings, without walking all of it.
import { dirname, join, resolve } from "node:path";
import { entriesIn, tryLstat } from "../../../base/files.ts";
import { isWithin, realPathOf } from "../../../base/real-path.ts";
import { ancestorsOf, repositoryAt } from "../../../base/repository.ts";
import { firstNameOf, settingsPaths } from "../../../policy/guarded/names.ts";
import { lastingStampOf, stampOf } from "../../../policy/guarded/reader.ts";
import { submodulesOf } from "../../../workspace/gitlinks.ts";

/** So many of the topmost folders are looked at after every command, and so many new ones. */
const MAX_WATCHED = 64;
const MAX_NEW = 256;
const MAX_WORDS = 32;
/** The size of a folder with thousands of names, which takes too long to list. */
const MAX_FOLDER_BYTES = 256 * 1024;
const settingsNames = new Set(settingsPaths.map(firstNameOf));

interface Listing {
  stamp: string;
  children: Set<string>;
}

export class Folders {
  private readonly found: Set<string>;
  private readonly watched = new Map<string, Listing>();
  private indexStamp = "";
  private gitlinks: string[] = [];

  constructor(
    private readonly workspace: string,
    known: string[] = [],
  ) {
    this.found = new Set(known);
  }

  /** The folders of the workspace that a script may work in, by its words. They need not exist. */
  namedBy(script: string, cwd: string): string[] {
    const words = [...new Set(script.match(/[^\s"'`;&|<>()=$*-][^\s"'`;&|<>()=$*]*/g))];
    const paths = words.slice(0, MAX_WORDS).map((word) => resolve(cwd, word));
    return [...new Set([cwd, ...paths].flatMap((path) => ancestorsOf(path)))].filter((path) =>
      this.mayHold(path),
    );
  }

  /** A session's own folder is where the user starts other tools too. */
  add(cwd: string): void {
    for (const folder of ancestorsOf(cwd)) if (this.mayHold(folder)) this.found.add(folder);
  }

  /** All that are known by now. */
  look(named: string[]): string[] {
    if (this.watched.size === 0) this.explore([this.workspace], MAX_WATCHED);
    const fresh: string[] = [];
    for (const [folder, { stamp, children }] of this.watched) {
      const isListed = this.mayBeFolder(folder);
      if (isListed && stamp === stampOf(tryLstat(folder))) continue;
      const listing = isListed ? this.list(folder) : undefined;
      if (listing) this.watched.set(folder, listing);
      else this.watched.delete(folder);
      for (const child of listing?.children ?? []) if (!children.has(child)) fresh.push(child);
    }
    this.explore(fresh, MAX_NEW);
    for (const folder of [...named.filter((path) => this.mayBeFolder(path)), ...this.submodules()])
      if (!this.found.has(folder) && isRepository(folder) && realPathOf(folder) === folder)
        this.found.add(folder);
    for (const folder of this.found)
      if (!tryLstat(folder)?.isDirectory()) this.found.delete(folder);
    return [...this.found];
  }

  /** Where case is ignored, looking up a renamed file's old name leaves FUSE with a stale entry. */
  private mayBeFolder(path: string): boolean {
    const siblings = this.watched.get(dirname(path))?.children;
    return !siblings || siblings.has(path);
  }

  private mayHold(path: string): boolean {
    const { workspace } = this;
    return (
      path !== workspace &&
      isWithin(path, workspace) &&
      !/[\\/]\.git([\\/]|$)/.test(path.slice(workspace.length))
    );
  }

  /** Breadth first. */
  private explore(queue: string[], limit: number): void {
    for (const folder of queue) {
      const listing = this.list(folder);
      if (!listing) continue;
      if (this.watched.size < MAX_WATCHED) this.watched.set(folder, listing);
      queue.push(...[...listing.children].slice(0, Math.max(0, limit - queue.length)));
    }
  }

  private list(folder: string): Listing | undefined {
    const stats = tryLstat(folder);
    if (!stats?.isDirectory()) return undefined;
    const entries = stats.size > MAX_FOLDER_BYTES ? [] : entriesIn(folder);
    const hasSettings =
      dirname(folder) === this.workspace && entries.some(({ name }) => settingsNames.has(name));
    if (folder !== this.workspace && (hasSettings || isRepository(folder))) this.found.add(folder);
    const children = entries
      .filter((entry) => entry.isDirectory() && !/^(\.git|node_modules)$/.test(entry.name))
      .map(({ name }) => join(folder, name));
    return { stamp: lastingStampOf(stats), children: new Set(children) };
  }

  private submodules(): string[] {
    try {
      const repository = repositoryAt(this.workspace);
      const index = repository && join(repository.gitDir, "index");
      const stats = index ? tryLstat(index) : undefined;
      if (!index || stampOf(stats) === this.indexStamp) return this.gitlinks;
      // Git replaces the index whole, so that each version has another inode.
      this.indexStamp = stampOf(stats);
      this.gitlinks = submodulesOf(repository).filter((path) => this.mayHold(path));
    } catch {
      // Git cannot read that index either.
    }
    return this.gitlinks;
  }
}

const isRepository = (folder: string) =>
  tryLstat(join(folder, ".git")) !== undefined ||
  (tryLstat(join(folder, "HEAD")) !== undefined &&
    ["refs", "commondir"].some((name) => tryLstat(join(folder, name))));
