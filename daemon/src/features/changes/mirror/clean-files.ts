// Git already holds the files that are as it last saw them, so those need no copy.
import { readFileSync, statSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { readTextFile } from "../../../base/files.ts";
import type { Repository } from "../../../base/repository.ts";
import { IndexFile, idBytesIn } from "../git/index-file.ts";
import type { Git } from "../git/run.ts";
import { isFile, lstatIfAny } from "../versions.ts";
import { ID_ENCODING, MAX_SMALL_BYTES, blobIdOf, blobSource } from "./contents.ts";
import type { Entry } from "./tree.ts";

/** With fewer files than about 700, copying them is quicker than asking git anything. */
const MIN_INDEX_BYTES = 64 * 1024;
/** A file this small could have just the size of the pointer that git-lfs keeps in its place. */
const MAX_POINTER_BYTES = 200;
const SETTINGS = String.raw`^(core\.(autocrlf|attributesfile)|filter\..*\.(clean|process))$`;

const saysAnything = (file: string) => Boolean(statSync(file, { throwIfNoEntry: false })?.size);

/** The new entries of one folder. */
export interface Candidates {
  entries: Entry[];
  /** Whether a `.gitattributes` lies in or above it. */
  hasAttributes: boolean;
}

/** One checkout, for the length of one scan. */
export class CleanFiles {
  private readonly stats;
  private parsed: IndexFile | null | undefined;
  private folders: Set<string> | undefined;
  private settings: Promise<string | undefined> | undefined;

  constructor(
    private readonly repository: Repository,
    private readonly git: Git,
  ) {
    this.stats = lstatIfAny(join(repository.gitDir, "index"));
  }

  get isLarge(): boolean {
    return (this.stats?.size ?? 0) >= MIN_INDEX_BYTES;
  }

  tracksAnyIn(folder: string): boolean {
    if (!this.folders) {
      this.folders = new Set();
      for (const [name] of this.index?.entries() ?? [])
        for (let at = dirname(name); !this.folders.has(at); at = dirname(at)) this.folders.add(at);
    }
    return this.folders.has(Buffer.from(relative(this.repository.root, folder)).toString("latin1"));
  }

  /** Gives a source to each entry whose very bytes are a blob. */
  async claim(folders: Candidates[]): Promise<void> {
    const { gitDir } = this.repository;
    this.settings ??= this.readSettings();
    const { index } = this;
    const settings = await this.settings;
    if (!index?.isWhole || settings === undefined) return;
    const convertsAll = /^core\.(attributesfile|autocrlf (?!false))/im.test(settings);
    const hasOwnFilter = /^filter\.(?!lfs\.)/m.test(settings);
    const writtenAtMs = this.stats?.mtimeMs ?? 0;
    const doubtful: [Entry, string][] = [];
    for (const { entries, hasAttributes } of folders) {
      const mayDiffer = convertsAll || hasAttributes;
      // A filter may keep the size. Git's own conversions never do.
      if (mayDiffer && hasOwnFilter) continue;
      for (const entry of entries) {
        // A file as new as the index may have been written again within the same tick.
        const id = isFile(entry) && entry.mtimeMs < writtenAtMs && index.blobOf(entry, ID_ENCODING);
        if (!id || (mayDiffer && entry.size <= MAX_POINTER_BYTES)) continue;
        if (mayDiffer || entry.size > MAX_SMALL_BYTES) doubtful.push([entry, blobSource(id)]);
        else entry.source = blobSource(id);
      }
    }
    if (doubtful.length === 0) return;
    const ids = doubtful.map(([, source]) => `${blobIdOf(source)}\n`).join("");
    const args = ["cat-file", "--batch-check=%(objectsize)", "--buffer"];
    const sizes = (await this.git.read(gitDir, args, ids))?.split("\n");
    for (const [at, [entry, source]] of doubtful.entries())
      if (Number(sizes?.[at]) === entry.size) entry.source = source;
  }

  private get index(): IndexFile | null {
    const { gitDir, commonDir } = this.repository;
    try {
      this.parsed ??= new IndexFile(
        readFileSync(join(gitDir, "index")),
        idBytesIn(readTextFile(join(commonDir, "config"))),
      );
    } catch {
      this.parsed = null;
    }
    return this.parsed;
  }

  /** Nothing if the blobs cannot be relied on, as when they are another repository's. */
  private async readSettings(): Promise<string | undefined> {
    const { gitDir, commonDir } = this.repository;
    const { HOME = "", XDG_CONFIG_HOME = join(HOME, ".config") } = this.git.env;
    if (saysAnything(join(commonDir, "objects/info/alternates"))) return undefined;
    const set = await this.git.read(gitDir, ["config", "--get-regexp", SETTINGS], undefined, 1);
    const files = [
      join(commonDir, "info/attributes"),
      join(XDG_CONFIG_HOME, "git/attributes"),
      "/etc/gitattributes",
    ];
    return set?.concat(files.some(saysAnything) ? "core.attributesfile" : "");
  }
}
