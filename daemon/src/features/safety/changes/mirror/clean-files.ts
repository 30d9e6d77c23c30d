// Git already holds the files that are as it last saw them, so those need no copy.
import { readFileSync, statSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { readTextFile } from "../../../../base/files.ts";
import type { Repository } from "../../../../base/repository.ts";
import { IndexFile, idBytesIn } from "../git/index-file.ts";
import type { Git } from "../git/run.ts";
import { isFile, lstatIfAny } from "../versions.ts";
import { MAX_SMALL_BYTES } from "./contents.ts";
import { STAMP_LENGTH } from "./listing.ts";
import { ID_ENCODING, entryAt } from "./tree.ts";

/** With fewer files than about 700, copying them is quicker than asking git anything. */
const MIN_INDEX_BYTES = 64 * 1024;
/** A file this small could have just the size of the pointer that git-lfs keeps in its place. */
const MAX_POINTER_BYTES = 200;
const SETTINGS = String.raw`^(core\.(autocrlf|attributesfile)|filter\..*\.(clean|process))$`;

const saysAnything = (file: string) => Boolean(statSync(file, { throwIfNoEntry: false })?.size);

/** Some entries of one folder. */
export interface Candidates {
  stamps: Float64Array;
  /** Whether a `.gitattributes` lies in or above it. */
  hasAttributes: boolean;
  /** For each entry whose very bytes are a blob, its place in the index. Otherwise 0. */
  places: number[];
}

/** A file that is its blob only if their sizes agree. */
interface Doubt {
  places: number[];
  row: number;
  at: number;
  size: number;
}

/** One checkout, for the length of one scan. */
export class CleanFiles {
  private readonly stats;
  private parsed: IndexFile | null | undefined;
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
    const name = relative(this.repository.root, folder).replaceAll(sep, "/");
    return this.index?.hasAnyUnder(Buffer.from(name).toString("latin1")) === true;
  }

  /** Fills in the places. */
  async claim(folders: Candidates[]): Promise<void> {
    this.settings ??= this.readSettings();
    const { index } = this;
    const settings = await this.settings;
    if (!index?.isWhole || settings === undefined) return;
    const convertsAll = /^core\.(attributesfile|autocrlf (?!false))/im.test(settings);
    const hasOwnFilter = /^filter\.(?!lfs\.)/m.test(settings);
    const doubtful: Doubt[] = [];
    for (const folder of folders) {
      const mayDiffer = convertsAll || folder.hasAttributes;
      // A filter may keep the size. Git's own conversions never do.
      if (!mayDiffer || !hasOwnFilter) this.match(index, folder, mayDiffer, doubtful);
    }
    if (doubtful.length === 0) return;
    const ids = doubtful.map(({ at }) => `${index.idAt(at, "hex")}\n`).join("");
    const args = ["cat-file", "--batch-check=%(objectsize)", "--buffer"];
    const sizes = (await this.git.read(this.repository.gitDir, args, ids))?.split("\n");
    for (const [line, { places, row, at, size }] of doubtful.entries())
      if (Number(sizes?.[line]) === size) places[row] = at;
  }

  idsAt(places: number[]): string {
    return this.index?.idsAt(places).toString(ID_ENCODING) ?? "";
  }

  private match(index: IndexFile, folder: Candidates, mayDiffer: boolean, doubtful: Doubt[]): void {
    const { stamps, places } = folder;
    const writtenAtMs = this.stats?.mtimeMs ?? 0;
    for (let row = 0; row * STAMP_LENGTH < stamps.length; row++) {
      const entry = entryAt(stamps, row);
      const { size } = entry;
      // A file as new as the index may have been written again within the same tick.
      const at = isFile(entry) && entry.mtimeMs < writtenAtMs ? index.find(entry) : 0;
      const isSure = !mayDiffer && size <= MAX_SMALL_BYTES;
      places.push(isSure ? at : 0);
      if (at && !isSure && size > MAX_POINTER_BYTES) doubtful.push({ places, row, at, size });
    }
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
