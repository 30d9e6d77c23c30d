// Turns what a scan found into a record whose versions are in the session's own store.
import { basename } from "node:path";
import { type Edit, OrcaError, type Payload, type Spare, type Version } from "#protocol";
import { undoMessages } from "#protocol/messages/daemon/undo";
import { yieldIfBusy } from "../../../base/steps.ts";
import type { Blobs, Place } from "./blobs.ts";
import { GitFindings } from "./git/findings.ts";
import { packAbandoned } from "./git/pack.ts";
import type { Git } from "./git/run.ts";
import { IgnoredFolders } from "./ignored.ts";
import { isInGitFolder } from "./mirror/coverage.ts";
import type { Difference } from "./mirror/scan.ts";
import { inodeOf } from "./mirror/listing.ts";
import { type Entry, LEFT_OUT, LISTED, UNSAVED } from "./mirror/tree.ts";
import type { Finding } from "./tracker.ts";
import { isFile, isFolder, isSame, lstatIfAny, nameIn } from "./versions.ts";

/** A file system's clock trails the system's by up to a tick. */
const CLOCK_SLACK_MS = 50;
/** Of the files that a command made past the mirror's budget, this much is kept for a redo. */
const MAX_UNSAVED_BYTES = 256 * 2 ** 20;

export type Found = Required<
  Pick<Payload<"changes.recorded">, "edits" | "hidden" | "git" | "spares" | "commits" | "uncovered">
>;

const stemOf = (path: string) => basename(path).replace(/(?<=.)\..*/s, "");
const isUnknown = (entry: Entry | undefined) =>
  entry?.source === UNSAVED || entry?.source === LEFT_OUT;

export class Findings {
  private readonly found: Found = {
    edits: [],
    hidden: [],
    git: [],
    spares: [],
    commits: [],
    uncovered: [],
  };
  private readonly knownInodes;
  private readonly lostStems;
  private fetched = new Map<Entry, Place>();
  private unsavedBytes = 0;

  constructor(
    private readonly finding: Finding,
    private readonly blobs: Blobs,
    private readonly git: Git,
  ) {
    const { differences } = finding;
    this.knownInodes = new Set(
      differences.flatMap(({ before }) => (before && !isUnknown(before) ? inodeOf(before) : [])),
    );
    this.lostStems = new Set(
      differences.flatMap(({ path, before, after }) =>
        before?.source === UNSAVED && !after ? stemOf(path) : [],
      ),
    );
  }

  async gather(): Promise<Found> {
    const { differences, mirror } = this.finding;
    const gits = differences.filter(({ path }) => isInGitFolder(path, mirror.area));
    const files = differences.filter(({ path }) => !isInGitFolder(path, mirror.area));
    this.fetched = await mirror.contents.fetch(
      files.flatMap(({ before, after }) => [before ?? [], after ?? []].flat()),
    );
    const ignored = new IgnoredFolders(mirror.area.root);
    for (const difference of files) {
      const name = nameIn(mirror.area.root, difference.path);
      const isHidden = () =>
        ignored.holderOf(isFolder(difference.after ?? difference.before) ? `${name}/` : name);
      const edit = await this.editOf(difference);
      if (edit) this.found[isHidden() ? "hidden" : "edits"].push(edit);
    }
    if (gits.length > 0 && !mirror.area.isHome) await this.gatherGit(gits);
    this.found.uncovered.sort();
    return this.found;
  }

  private async gatherGit(differences: Difference[]): Promise<void> {
    const { found, blobs, git } = this;
    const { mirror } = this.finding;
    const sorted = new GitFindings(mirror, differences);
    try {
      await sorted.sort();
    } catch {
      return void found.uncovered.push(".git/");
    }
    for (const difference of sorted.plain)
      found.hidden.push(...[(await this.editOf(difference)) ?? []].flat());
    const spares: Spare[] = [];
    for (const { path, before } of sorted.spares) {
      const version = await this.versionOf(path, before).catch(() => undefined);
      await blobs.save([version]);
      if (version) spares.push({ path, version });
      else found.uncovered.push(this.nameOf(path));
    }
    const vaultOf = (_: string, idLength: number) => mirror.contents.vault(idLength);
    const packs = await packAbandoned(sorted.edits, vaultOf, { git, blobs });
    found.spares = [...spares, ...packs].map((spare) => ({
      ...spare,
      path: this.nameOf(spare.path),
    }));
    found.git = sorted.edits.map((edit) => ({ ...edit, gitDir: this.nameOf(edit.gitDir) }));
    found.commits = sorted.commits;
  }

  private nameOf(path: string): string {
    return nameIn(this.finding.window.workspace ?? this.finding.window.area.root, path);
  }

  /** Nothing if it turns out the same, or cannot be taken back. */
  private async editOf(difference: Difference): Promise<Edit | undefined> {
    const { before, after } = difference;
    const path = this.nameOf(difference.path);
    await yieldIfBusy();
    if (
      before &&
      after &&
      isFolder(before) &&
      isFolder(after) &&
      (before.ino === after.ino || before.source === LISTED)
    )
      return before.mode === after.mode
        ? undefined
        : { path, before: { mode: before.mode }, after: { mode: after.mode } };
    // Most builds and test runs make such a folder, and nothing is lost by that.
    const isRegenerable = after?.source === LEFT_OUT && (!before || before.source === LEFT_OUT);
    if (isRegenerable && !this.isOlderThanTurn(difference.path)) return undefined;
    try {
      if (isUnknown(before) || this.mayBeOnlyCopy(difference))
        throw new OrcaError(undoMessages.notCovered());
      const [from, to] = [
        await this.versionOf(difference.path, before),
        await this.versionOf(difference.path, after, before),
      ];
      if (isSame(from, to)) return undefined;
      await this.blobs.save([from]);
      // Only a redo needs it, and an undo saves what it overwrites.
      if (after?.source !== UNSAVED || this.unsavedBytes <= MAX_UNSAVED_BYTES)
        await this.blobs.save([to]).catch(() => {});
      const relinked =
        isFile(before) && inodeOf(before) !== inodeOf(after) && (after?.nlink ?? 0) > 1;
      return { path, before: from, after: to, relinked: relinked || undefined };
    } catch {
      this.found.uncovered.push(isFolder(before ?? after) ? `${path}/` : path);
      return undefined;
    }
  }

  private async versionOf(
    path: string,
    entry: Entry | undefined,
    replaced?: Entry,
  ): Promise<Version | undefined> {
    if (!entry || entry.source === LISTED || (replaced && isFolder(entry)))
      return entry && { mode: entry.mode };
    const place = this.fetched.get(entry) ?? this.finding.mirror.contents.placeOf(entry);
    if (place) return this.blobs.addFrom(entry.mode, place);
    if (entry.source !== UNSAVED || isFolder(entry)) throw new OrcaError(undoMessages.notCovered());
    this.unsavedBytes += entry.size;
    if (!replaced && this.unsavedBytes > MAX_UNSAVED_BYTES)
      throw new OrcaError(undoMessages.tooLarge());
    return this.blobs.capture(path);
  }

  private isOlderThanTurn(path: string): boolean {
    const bornAt = lstatIfAny(path)?.birthtimeMs ?? 0;
    return bornAt > 0 && bornAt < this.finding.window.turnStartedAt - CLOCK_SLACK_MS;
  }

  /**
   * Removing a file that was moved here from an uncovered place would remove its only copy.
   * So would removing the namesake of what went without a snapshot, as after `gzip`.
   */
  private mayBeOnlyCopy({ path, before, after }: Difference): boolean {
    if (before || !after || isFolder(after)) return false;
    const wasMovedIn =
      after.nlink === 1 && !this.knownInodes.has(inodeOf(after)) && this.isOlderThanTurn(path);
    return wasMovedIn || this.lostStems.has(stemOf(path));
  }
}
