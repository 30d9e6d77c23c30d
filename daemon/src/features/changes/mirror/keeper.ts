// Decides how the bytes of each new or changed file are kept, for the length of one scan.
import { dirname } from "node:path";
import { giveWay } from "../../../base/steps.ts";
import { isWithin } from "../../../base/real-path.ts";
import { repositoryAt } from "../../../base/repository.ts";
import type { Git } from "../git/run.ts";
import { addTo, isFile, lstatIfAny } from "../versions.ts";
import { type Candidates, CleanFiles } from "./clean-files.ts";
import { type Contents, MAX_SMALL_BYTES } from "./contents.ts";
import { isInGitFolder, objectNameOf, rootsOf } from "./coverage.ts";
import type { Stamp } from "./listing.ts";
import type { Subject } from "./subject.ts";
import { type Entry, UNSAVED, pathIn } from "./tree.ts";
import type { Unheard } from "./unheard.ts";

/** Files of one folder that have no source yet. */
export interface Unkept {
  folder: string;
  names: string[];
  entries: Entry[];
}

interface File {
  folder: string;
  name: string;
  entry: Entry;
}

interface Surroundings {
  checkout: CleanFiles | undefined;
  hasAttributes: boolean;
  isGits: boolean;
}

/** Reading a large index takes longer than copying the few files that a usual step changes. */
const MIN_FILES_FOR_INDEX = 200;

/** A second write within the same tick of the file system's clock would leave the same stamp. */
const isTooFresh = ({ ctimeMs }: Stamp) => Date.now() - ctimeMs < (ctimeMs % 10 === 0 ? 2500 : 20);

export class Keeper {
  private readonly surroundings = new Map<string, Surroundings>();
  private readonly large: File[] = [];
  private fileCount = 0;

  constructor(
    private readonly subject: Subject,
    private readonly contents: Contents,
    private readonly unheard: Unheard,
    private readonly git: Git,
  ) {}

  notice(folder: string, name: string, entry: Entry): void {
    if (this.unheard.wouldTake(entry) && !isInGitFolder(folder, this.subject.area))
      this.unheard.add(pathIn(folder, name), entry);
  }

  checkoutOf(folder: string): CleanFiles | undefined {
    return this.surroundingsOf(folder).checkout;
  }

  /** Sets the entries' sources. `fresh` has the folders that the tree does not hold yet. */
  async keep(folders: Unkept[], fresh?: Map<string, Map<string, Entry>>): Promise<void> {
    for (const { entries } of folders) this.fileCount += entries.length;
    const byCheckout = new Map<CleanFiles, Candidates[]>();
    for (const { folder, entries: all } of folders) {
      const { checkout, hasAttributes, isGits } = this.surroundingsOf(folder, fresh);
      if (!checkout || isGits) continue;
      const isWorthIt = checkout.isLarge && this.fileCount >= MIN_FILES_FOR_INDEX;
      const entries = isWorthIt ? all : all.filter(({ size }) => size > MAX_SMALL_BYTES);
      if (entries.length > 0) addTo(byCheckout, checkout, { entries, hasAttributes });
    }
    for (const [checkout, candidates] of byCheckout) await checkout.claim(candidates);
    for (const { folder, names, entries } of folders) {
      for (let index = 0, entry; (entry = entries[index]); index++) {
        const name = names[index] ?? "";
        this.notice(folder, name, entry);
        if (entry.source !== UNSAVED) continue;
        if (entry.size > MAX_SMALL_BYTES) this.large.push({ folder, name, entry });
        else await this.copy({ folder, name, entry });
        await giveWay();
      }
    }
  }

  /** Large files come last and by size, so that the budget holds as many files as it can. */
  async finish(): Promise<void> {
    for (const file of this.large.splice(0).sort((a, b) => a.entry.size - b.entry.size)) {
      await this.copy(file);
      if (this.subject.tree.has(file.folder))
        this.subject.tree.put(file.folder, file.name, file.entry);
    }
    this.contents.flush();
  }

  private async copy({ folder, name, entry }: File): Promise<void> {
    const { contents, subject } = this;
    const path = pathIn(folder, name);
    const object = isFile(entry) && isInGitFolder(folder, subject.area) && objectNameOf(path);
    const isDoubtful = !object && isTooFresh(entry);
    if (object) entry.source = await contents.keepObject(path, object, entry);
    else if (entry.size > MAX_SMALL_BYTES) entry.source = await contents.keepLarge(path, entry);
    else entry.source = contents.keepSmall(path, entry);

    const isSaved = entry.source !== UNSAVED;
    if (isSaved && isDoubtful) entry.ctimeMs = -entry.ctimeMs;
    subject.unsaved[isSaved || !lstatIfAny(path) ? "delete" : "add"](path);
  }

  private surroundingsOf(folder: string, fresh?: Map<string, Map<string, Entry>>): Surroundings {
    const known = this.surroundings.get(folder);
    if (known) return known;
    const { area } = this.subject;
    const roots = rootsOf(area);
    const isTop = roots.includes(folder) || folder === dirname(folder);
    const above = isTop ? undefined : this.surroundingsOf(dirname(folder));
    const holds = (name: string) =>
      fresh?.get(folder)?.has(name) ?? lstatIfAny(pathIn(folder, name)) !== undefined;
    const repository = !area.isHome && holds(".git") && repositoryAt(folder);
    // Its blobs are of use only if its objects get into the vault.
    const isCovered = repository && roots.some((root) => isWithin(repository.commonDir, root));
    const found = {
      checkout: isCovered ? new CleanFiles(repository, this.git) : above?.checkout,
      hasAttributes: above?.hasAttributes === true || holds(".gitattributes"),
      isGits: isInGitFolder(folder, area),
    };
    this.surroundings.set(folder, found);
    return found;
  }
}
