// Decides how the bytes of each new or changed file are kept, for the length of one scan.
import { dirname } from "node:path";
import { addTo } from "../../../../base/maps.ts";
import { yieldIfBusy } from "../../../../base/steps.ts";
import { isWithin } from "../../../../base/real-path.ts";
import { repositoryAt } from "../../../../base/repository.ts";
import type { Git } from "../git/run.ts";
import { isFile, lstatIfAny } from "../versions.ts";
import { type Candidates, CleanFiles, setsEncoding } from "./clean-files.ts";
import { type Contents, MAX_SMALL_BYTES } from "./contents.ts";
import { isInGitFolder, objectNameOf, rootsOf } from "./coverage.ts";
import { STAMP_LENGTH, type Stamp } from "./listing.ts";
import type { ScanState } from "./scan-state.ts";
import {
  BLOB,
  type Entry,
  type Packed,
  UNSAVED,
  entryAt,
  pathIn,
  setStamp,
  stampsOf,
} from "./tree.ts";
import type { PolledFiles } from "./polled-files.ts";

/** Files of one folder that have no source yet. */
export interface PendingFiles {
  folder: string;
  names: string[];
  entries: Entry[];
  /** All that the folder holds, if it has just been listed. */
  listed?: string[];
}

/** A whole folder that the tree has not held before. Only its subfolders have their sources. */
export interface NewFolder {
  folder: string;
  listed: string[];
  packed: Omit<Packed, "sources">;
  sources: string[];
}

interface Claim extends Candidates {
  checkout: CleanFiles | undefined;
}

interface File {
  folder: string;
  name: string;
  entry: Entry;
}

interface Surroundings {
  checkout: CleanFiles | undefined;
  hasAttributes: boolean;
  isEncoded: boolean;
  isGitPath: boolean;
}

/** Reading a large index takes longer than copying the few files that a usual step changes. */
const MIN_FILES_FOR_INDEX = 200;

/** A second write within the same tick of the file system's clock would leave the same stamp. */
const isTooFresh = ({ ctimeMs }: Stamp) => Date.now() - ctimeMs < (ctimeMs % 10 === 0 ? 2500 : 20);

async function settle(claims: Claim[]): Promise<void> {
  const byCheckout = new Map<CleanFiles, Claim[]>();
  for (const claim of claims) if (claim.checkout) addTo(byCheckout, claim.checkout, claim);
  for (const [checkout, candidates] of byCheckout) await checkout.claim(candidates);
}

export class ContentSaver {
  private readonly surroundings = new Map<string, Surroundings>();
  private readonly large: File[] = [];
  private fileCount = 0;

  constructor(
    private readonly state: ScanState,
    private readonly contents: Contents,
    private readonly polled: PolledFiles,
    private readonly git: Git,
  ) {}

  notice(folder: string, name: string, entry: Entry): void {
    if (this.polled.wouldTake(entry) && !isInGitFolder(folder, this.state.area))
      this.polled.add(pathIn(folder, name), entry);
  }

  checkoutOf(folder: string): CleanFiles | undefined {
    return this.surroundingsOf(folder).checkout;
  }

  /** Sets the entries' sources. */
  async keep(folders: PendingFiles[]): Promise<void> {
    const claims = folders.map((each) => this.claimOn(each, stampsOf(each.entries)));
    await settle(claims);
    for (const [index, { folder, names, entries }] of folders.entries()) {
      const { checkout, places = [] } = claims[index] ?? {};
      for (let row = 0, entry; (entry = entries[row]); row++) {
        const [name = "", at] = [names[row], places[row]];
        if (at) entry.source = `${BLOB}${checkout?.idsAt([at])}`;
        this.notice(folder, name, entry);
        if (!at) await this.copyInTurn({ folder, name, entry });
      }
    }
  }

  /** Gives each as the tree holds it. It stays packed, so a file that git holds costs next to nothing. */
  async adopt(folders: NewFolder[]): Promise<Map<string, Packed>> {
    const kept = new Map<string, Packed>();
    const claims = folders.map((each) => this.claimOn(each, each.packed.stamps));
    await settle(claims);
    for (const [index, { folder, listed, packed, sources }] of folders.entries()) {
      const { checkout, places = [] } = claims[index] ?? {};
      for (let row = 0; row < listed.length; row++) {
        if (sources[row] !== UNSAVED) continue;
        const name = listed[row] ?? "";
        const entry = entryAt(packed.stamps, row, places[row] ? BLOB : UNSAVED);
        this.notice(folder, name, entry);
        if (!places[row]) {
          await this.copyInTurn({ folder, name, entry });
          setStamp(packed.stamps, row, entry);
        }
        sources[row] = entry.source;
      }
      const blobs = checkout?.idsAt(places.filter(Boolean));
      const { names, stamps } = packed;
      kept.set(folder, { names, stamps, sources: sources.join("/"), blobs });
    }
    return kept;
  }

  /** Large files come last and by size, so that the budget holds as many files as it can. */
  async finish(): Promise<void> {
    for (const file of this.large.splice(0).sort((a, b) => a.entry.size - b.entry.size)) {
      await this.copy(file);
      if (this.state.tree.has(file.folder)) this.state.tree.put(file.folder, file.name, file.entry);
    }
    this.contents.flush();
  }

  /** It has a checkout only if that is worth asking. */
  private claimOn({ folder, listed }: PendingFiles | NewFolder, stamps: Float64Array): Claim {
    const { checkout, hasAttributes, isEncoded, isGitPath } = this.surroundingsOf(folder, listed);
    const count = stamps.length / STAMP_LENGTH;
    this.fileCount += count;
    let isWorthIt = checkout?.isLarge === true && this.fileCount >= MIN_FILES_FOR_INDEX;
    for (let row = 0; !isWorthIt && row < count; row++)
      isWorthIt = entryAt(stamps, row).size > MAX_SMALL_BYTES;
    return {
      checkout: isWorthIt && !isEncoded && !isGitPath ? checkout : undefined,
      stamps,
      hasAttributes,
      places: [],
    };
  }

  private async copyInTurn(file: File): Promise<void> {
    if (file.entry.size > MAX_SMALL_BYTES) this.large.push(file);
    else await this.copy(file);
    await yieldIfBusy();
  }

  private async copy({ folder, name, entry }: File): Promise<void> {
    const { contents, state } = this;
    const path = pathIn(folder, name);
    const object = isFile(entry) && isInGitFolder(folder, state.area) && objectNameOf(path);
    const isDoubtful = !object && isTooFresh(entry);
    if (object) entry.source = await contents.keepObject(path, object, entry);
    else if (entry.size > MAX_SMALL_BYTES) entry.source = await contents.keepLarge(path, entry);
    else entry.source = contents.keepSmall(path, entry);

    const isSaved = entry.source !== UNSAVED;
    if (isSaved && isDoubtful) entry.ctimeMs = -entry.ctimeMs;
    state.unsaved[isSaved || !lstatIfAny(path) ? "delete" : "add"](path);
  }

  private surroundingsOf(folder: string, listed?: string[]): Surroundings {
    const known = this.surroundings.get(folder);
    if (known) return known;
    const { area } = this.state;
    const roots = rootsOf(area);
    const isTop = roots.includes(folder) || folder === dirname(folder);
    const above = isTop ? undefined : this.surroundingsOf(dirname(folder));
    const holds = (name: string) =>
      listed?.includes(name) ?? lstatIfAny(pathIn(folder, name)) !== undefined;
    const repository = !area.isHome && holds(".git") && repositoryAt(folder);
    // Its blobs are of use only if its objects get into the vault.
    const isCovered = repository && roots.some((root) => isWithin(repository.commonDir, root));
    const hasOwn = holds(".gitattributes");
    const found = {
      checkout: isCovered ? new CleanFiles(repository, this.git) : above?.checkout,
      hasAttributes: above?.hasAttributes === true || hasOwn,
      isEncoded:
        above?.isEncoded === true || (hasOwn && setsEncoding(pathIn(folder, ".gitattributes"))),
      isGitPath: isInGitFolder(folder, area),
    };
    this.surroundings.set(folder, found);
    return found;
  }
}
