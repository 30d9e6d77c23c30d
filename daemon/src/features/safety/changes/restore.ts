// Makes edits in the user's files: all of them or none, merged with whatever has changed since.
import { chmod, mkdir, readdir, rmdir, symlink, unlink } from "node:fs/promises";
import { basename, dirname, resolve } from "node:path";
import { type Edit, ErrorCode, OrcaError, type Version } from "#protocol";
import { undoMessages } from "#protocol/messages/daemon/undo";
import { type Phrase, isPhrase, phraseOf } from "../../../base/phrases.ts";
import { yieldIfBusy } from "../../../base/steps.ts";
import { namesIn } from "../../../base/files.ts";
import { isLeftover, replaceFile } from "../../../base/replace-file.ts";
import { ancestorsOf } from "../../../base/repository.ts";
import { type Blobs, versionAt } from "./blobs.ts";
import { addLaterLogs, isStrayLog, tornDatabases } from "./databases.ts";
import { applyEdit, netOf, reversed } from "./net.ts";
import { isFile, isFolder, isLink, isSame, lstatIfAny, nameIn, permissionsOf } from "./versions.ts";

export interface Write extends Edit {
  /** It keeps later edits. */
  isMerged: boolean;
}

export interface RestorePlan {
  /** From what is on disk now. Each folder comes before what it holds. */
  writes: Write[];
  /** By path. */
  conflicts: Map<string, Phrase>;
}

export class Restorer {
  constructor(
    private readonly workspace: string,
    private readonly blobs: Blobs,
  ) {}

  /** Works out how to take back `edits`, which are oldest first. It writes nothing. */
  async plan(edits: Edit[], { overwrite = false } = {}): Promise<RestorePlan> {
    const writes = new Map<string, Write>();
    const conflicts = new Map<string, Phrase>();
    const nets = await netOf(edits, this.blobs);
    if (overwrite) await addLaterLogs(this.workspace, nets, this.blobs);
    const isMisspelt = misspellingsAmong(
      [...nets.keys()].map((path) => resolve(this.workspace, path)),
    );
    const relinked = new Set(edits.flatMap((edit) => (edit.relinked ? edit.path : [])));
    for (const [path, net] of nets) {
      const mayOverwrite = overwrite && !(await isStrayLog(this.workspace, path, nets));
      const write = await this.planPath(path, net, writes, isMisspelt, mayOverwrite);
      if (isPhrase(write)) conflicts.set(path, write);
      else if (!isSame(write.before, write.after))
        writes.set(path, { ...write, relinked: relinked.has(path) || undefined });
      await yieldIfBusy();
    }
    for (const [path, why] of await tornDatabases(this.workspace, writes, conflicts)) {
      writes.delete(path);
      conflicts.set(path, why);
    }
    for (const { path, before, after } of [...writes.values()].reverse()) {
      if (!isFolder(before) || isFolder(after) || (await this.willBeEmpty(path, writes))) continue;
      writes.delete(path);
      if (after) conflicts.set(path, undoMessages.nowAFolder({ path }));
    }
    // A missing snapshot must show before the first write, and in a dry run.
    for (const { path, after } of writes.values()) await this.blobs.stream(after, path);
    return { writes: [...writes.values()], conflicts };
  }

  /** Saves the present state first, and goes back to it if a write fails. `announce` gets what `rollBack` takes. */
  async carryOut(writes: Edit[], announce?: (steps: Edit[]) => Promise<void>): Promise<void> {
    const versions = writes.flatMap(({ before, after }) => [before, after]);
    await this.blobs.save(versions, { flush: true }).catch((error: unknown) => {
      throw new OrcaError(
        undoMessages.cannotSaveFirst({ cause: phraseOf(error) }),
        ErrorCode.conflict,
      );
    });
    const done: Edit[] = [];
    const steps = stepsOf([...this.readOnlyFoldersOf(writes), ...writes]);
    await announce?.(steps);
    for (const step of steps) {
      try {
        await this.write(step);
        done.push(step);
      } catch (error) {
        await this.rollBack(done);
        throw new OrcaError(
          undoMessages.cannotRestore({ path: step.path, cause: phraseOf(error) }),
          ErrorCode.conflict,
        );
      }
    }
  }

  /** Takes back those of the steps that were made. A path that has changed since is left. */
  async rollBack(steps: Edit[]): Promise<void> {
    for (const folder of new Set(steps.map(({ path }) => dirname(resolve(this.workspace, path))))) {
      for (const name of namesIn(folder).filter(isLeftover))
        await unlink(resolve(folder, name)).catch(() => {});
    }
    for (const step of steps.toReversed()) {
      // A crash may have come between a write and its mode.
      const present = await versionAt(resolve(this.workspace, step.path)).catch(() => undefined);
      const isMade =
        present &&
        step.after &&
        present.digest === step.after.digest &&
        isFolder(present) === isFolder(step.after);
      await this.write(reversed(isMade && !step.before ? { ...step, after: present } : step)).catch(
        () => {},
      );
    }
  }

  /** As edits that change nothing, so that each is opened for the writes and closed again. */
  private readOnlyFoldersOf(writes: Edit[]): Edit[] {
    const written = new Set(writes.map(({ path }) => resolve(this.workspace, path)));
    return [...new Set([...written].map((path) => dirname(path)))].flatMap((folder) => {
      const stats = written.has(folder) || obstacleAbove(folder) ? undefined : lstatIfAny(folder);
      if (!stats?.isDirectory() || stats.mode & 0o200) return [];
      const version = { mode: stats.mode };
      return { path: nameIn(this.workspace, folder), before: version, after: version };
    });
  }

  private async planPath(
    path: string,
    net: Edit[],
    planned: Map<string, Write>,
    isMisspelt: (path: string) => boolean,
    mayOverwrite: boolean,
  ) {
    const absolute = resolve(this.workspace, path);
    const obstacle = obstacleAbove(absolute);
    let before: Version | undefined;
    try {
      before = obstacle || isMisspelt(absolute) ? undefined : await this.blobs.capture(absolute);
    } catch (error) {
      return undoMessages.fileCannotBeSaved({ path, cause: phraseOf(error) });
    }
    let after = before;
    for (const edit of net.toReversed()) {
      const applied = await applyEdit(reversed(edit), after, this.blobs);
      if ("conflict" in applied && !mayOverwrite) return applied.conflict;
      after = "conflict" in applied ? edit.before : applied.version;
    }
    const obstacleName = obstacle && nameIn(this.workspace, obstacle);
    if (after && obstacleName && !isFolder(planned.get(obstacleName)?.after))
      return undoMessages.noPlace({ path, obstacle: obstacleName });
    const isMerged =
      isFile(after) && !isSame(before, net.at(-1)?.after) && !isSame(after, net[0]?.before);
    return { path, before, after, isMerged };
  }

  private async willBeEmpty(folder: string, planned: Map<string, Write>): Promise<boolean> {
    const absolute = resolve(this.workspace, folder);
    const names = await readdir(absolute).catch(() => undefined);
    return (
      names !== undefined &&
      names.every((name) => {
        const write = planned.get(nameIn(this.workspace, resolve(absolute, name)));
        return write !== undefined && write.after === undefined;
      })
    );
  }

  /** Makes, removes or changes one path, and never turns one kind of thing into another. */
  private async write({ path, before, after }: Edit): Promise<void> {
    const absolute = resolve(this.workspace, path);
    const present = await versionAt(absolute);
    if (isSame(present, after)) return;
    if (!isSame(present, before)) throw new OrcaError(undoMessages.changedJustNow());
    if (!after) return isFolder(before) ? rmdir(absolute) : unlink(absolute);
    await mkdir(isFolder(after) ? absolute : dirname(absolute), { recursive: true });
    if (isLink(after)) return symlink(await this.blobs.read(after, path), absolute);
    if (before?.digest !== after.digest)
      await replaceFile(absolute, await this.blobs.stream(after, path), permissionsOf(after));
    await chmod(absolute, permissionsOf(after));
  }
}

/**
 * First the modes that open a folder to its owner; then removals, deepest first; then the rest;
 * then the modes that close a folder.
 */
function stepsOf(writes: Edit[]): Edit[] {
  const [openings, removals, changes, closings]: [Edit[], Edit[], Edit[], Edit[]] = [
    [],
    [],
    [],
    [],
  ];
  for (const { path, before, after, relinked } of writes) {
    const [from, to] = [opened(before), opened(after)];
    // Written in place, the content would go to the file's other names too.
    const keepsKind =
      !relinked && [isFile, isFolder].some((isKind) => isKind(before) && isKind(after));
    if (!isSame(before, from)) openings.push({ path, before, after: from });
    if (from && !keepsKind) removals.push({ path, before: from });
    if (to) changes.push({ path, before: keepsKind ? from : undefined, after: to });
    if (!isSame(to, after)) closings.push({ path, before: to, after });
  }
  return [...openings, ...removals.reverse(), ...changes, ...closings.reverse()];
}

const opened = (version: Version | undefined) =>
  version && isFolder(version) ? { mode: version.mode | 0o700 } : version;

/** A link or a file where a folder was. Nothing may be read or written through it. */
export const obstacleAbove = (path: string): string | undefined =>
  ancestorsOf(dirname(path))
    .reverse()
    .find((folder) => lstatIfAny(folder)?.isDirectory() === false);

/** Where case is ignored, both names of a file whose case was changed seem to exist. Only one is in its folder. */
function misspellingsAmong(paths: string[]): (path: string) => boolean {
  const folded = (path: string) => path.normalize().toLowerCase();
  const counts = new Map<string, number>();
  for (const path of paths) counts.set(folded(path), (counts.get(folded(path)) ?? 0) + 1);
  return (path) =>
    ancestorsOf(path).some(
      (each) =>
        (counts.get(folded(each)) ?? 0) > 1 && !namesIn(dirname(each)).includes(basename(each)),
    );
}
