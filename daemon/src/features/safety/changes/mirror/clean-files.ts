// Git already holds the files that are as it last saw them, so those need no copy.
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { readTextFile, textOrEmpty } from "../../../../base/files.ts";
import { relativePosix } from "../../../../base/real-path.ts";
import type { Repository } from "../../../../base/repository.ts";
import { IndexFile, idBytesIn } from "../../../../workspace/git-index.ts";
import type { Git } from "../git/run.ts";
import { isFile, lstatIfAny } from "../versions.ts";
import { MAX_SMALL_BYTES } from "./contents.ts";
import { STAMP_LENGTH } from "./listing.ts";
import { ID_ENCODING, entryAt } from "./tree.ts";

/** With fewer files than about 700, copying them is quicker than asking git anything. */
const MIN_INDEX_BYTES = 64 * 1024;
const SETTINGS = String.raw`^(core\.(autocrlf|attributesfile)|filter\..*\.(clean|smudge|process))$`;

/** Such a file could have just the size of the pointer that git-lfs keeps in its place. */
const hasPointersSize = (size: number) => size >= 100 && size <= 200;

const saysAnything = (file: string) => Boolean(statSync(file, { throwIfNoEntry: false })?.size);

/** Whether a file of attributes asks for another encoding, which may keep a file's size. */
export const setsEncoding = (file: string): boolean =>
  textOrEmpty(file).includes("working-tree-encoding");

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

/** How git may change a file on its way into a blob. */
interface Conversions {
  /** With no `.gitattributes` saying so. */
  convertsAll: boolean;
  /** A filter may keep the size. A change of line ends never does. */
  hasOwnFilter: boolean;
}

/** One checkout, for the length of one scan. */
export class CleanFiles {
  /** Of the index file. */
  readonly stats;
  private parsed: IndexFile | null | undefined;
  private settings: Promise<Conversions | undefined> | undefined;

  constructor(
    readonly repository: Repository,
    private readonly git: Git,
  ) {
    this.stats = lstatIfAny(join(repository.gitDir, "index"));
  }

  get isLarge(): boolean {
    return (this.stats?.size ?? 0) >= MIN_INDEX_BYTES;
  }

  tracksAnyIn(folder: string): boolean {
    const name = relativePosix(this.repository.root, folder);
    const [from = 0, to = 0] = this.index?.rangeUnder(`${name}/`) ?? [];
    return from < to;
  }

  /** Nothing if the blobs cannot be relied on, as when they are another repository's. */
  conversions(): Promise<Conversions | undefined> {
    return (this.settings ??= this.readSettings());
  }

  /** Fills in each clean entry's place in the index. */
  async claim(folders: Candidates[]): Promise<void> {
    // The index is parsed while git is being asked.
    const [asked, index] = [this.conversions(), this.index];
    const conversions = await asked;
    if (!index?.isWhole || !conversions) return;
    const doubtful: Doubt[] = [];
    for (const folder of folders) {
      const mayDiffer = conversions.convertsAll || folder.hasAttributes;
      if (!mayDiffer || !conversions.hasOwnFilter) this.match(index, folder, mayDiffer, doubtful);
    }
    const sizes = await this.blobSizes(
      index,
      doubtful.map(({ at }) => at),
    );
    for (const [line, { places, row, at, size }] of doubtful.entries())
      if (Number(sizes[line]) === size) places[row] = at;
  }

  /** The numbers of the entries whose blobs may not be their files, given the folders that have attributes. */
  async converted(index: IndexFile, folders: string[]): Promise<number[]> {
    const { convertsAll = true, hasOwnFilter = true } = (await this.conversions()) ?? {};
    const entries: number[] = [];
    const ranges = (convertsAll ? [""] : folders.toSorted()).map((each) => index.rangeUnder(each));
    for (const [from, to] of ranges)
      for (let entry = Math.max(from, (entries.at(-1) ?? -1) + 1); entry < to; entry++)
        entries.push(entry);
    if (hasOwnFilter) return entries;
    const places = entries.map((entry) => index.offsets[entry] ?? 0);
    const sizes = await this.blobSizes(index, places);
    return entries.filter((_, line) => {
      const size = index.sizeAt(places[line] ?? 0);
      return hasPointersSize(size) || Number(sizes[line]) !== size;
    });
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
      if (at && !isSure && !hasPointersSize(size)) doubtful.push({ places, row, at, size });
    }
  }

  get index(): IndexFile | null {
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

  private async blobSizes(index: IndexFile, places: number[]): Promise<string[]> {
    if (places.length === 0) return [];
    const ids = index.idsAt(places).toString("hex");
    const lines = ids.replaceAll(RegExp(`.{${2 * index.idBytes}}`, "g"), "$&\n");
    const args = ["cat-file", "--batch-check=%(objectsize)", "--buffer"];
    return (await this.git.read(this.repository.gitDir, args, lines))?.split("\n") ?? [];
  }

  private async readSettings(): Promise<Conversions | undefined> {
    const { gitDir, commonDir } = this.repository;
    const { HOME = "", XDG_CONFIG_HOME = join(HOME, ".config") } = this.git.env;
    const isElsewhere = (name: string) => lstatIfAny(join(commonDir, name))?.isSymbolicLink();
    if (["objects", "objects/pack"].some(isElsewhere)) return undefined;
    if (saysAnything(join(commonDir, "objects/info/alternates"))) return undefined;
    const set = await this.git.read(gitDir, ["config", "--get-regexp", SETTINGS], undefined, 1);
    const files = [
      join(commonDir, "info/attributes"),
      join(XDG_CONFIG_HOME, "git/attributes"),
      "/etc/gitattributes",
    ];
    if (set === undefined || files.some(setsEncoding)) return undefined;
    return {
      convertsAll:
        files.some(saysAnything) ||
        // Pointers stay in the index after their attributes have gone.
        existsSync(join(commonDir, "lfs/objects")) ||
        /^core\.(attributesfile|autocrlf (?!false))/im.test(set),
      hasOwnFilter: /^filter\.(?!lfs\.)/m.test(set),
    };
  }
}
