// What denied files hold and have held, and which of it other files hold too.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { entriesIn, tryLstat } from "../../../../base/files.ts";
import { getOrCreate } from "../../../../base/maps.ts";
import { yieldIfBusy, paced } from "../../../../base/steps.ts";
import type { WorkspaceSetup } from "../../../../policy/places.ts";
import { type Asker, isWhole } from "./ask-git.ts";
import { deniedPaths } from "./find.ts";
import { History } from "./history.ts";
import { Fragments } from "./fragments.ts";
import { isDenied, perRules } from "./rules.ts";
import { Tracked, trackedOf } from "./tracked.ts";

/** Of all the versions in git, and again of the files on disk. */
const MAX_BYTES = 32 * 1024 * 1024;
const MAX_FILES = 5000;
const SEARCH_MS = 5000;

class Contents {
  readonly fragments = new Fragments();
  /** Whether a fragment is known to the model anyway, for those that have been looked into. */
  private readonly isCommon = new Map<string, boolean>();
  /** By git folder: the workspace's, and its submodules'. */
  private readonly histories = new Map<string, History>();
  private readonly submodules = new Map<string, Tracked>();
  private readonly blobs = new Set<string>();
  private readonly versions = new Map<string, string>();
  private readonly room = { git: MAX_BYTES, disk: MAX_BYTES };
  private lacksBlobs = false;
  private learning: Promise<void> = Promise.resolve();

  /** Whether git may hold a version that would not be recognised. */
  get hasGaps(): boolean {
    return this.lacksBlobs || [...this.histories.values()].some(({ hasGaps }) => hasGaps);
  }

  /** One at a time, so that no caller goes on while another's blobs are still unread. */
  learnFromGit(setup: WorkspaceSetup, git: Asker, tracked = trackedOf(setup)): Promise<void> {
    const history = getOrCreate(this.histories, git.gitDir, () => new History());
    const learn = async () => {
      const staged = [];
      for (const { path, blob } of tracked.files) {
        if (!this.blobs.has(blob) && isDenied(setup, path)) staged.push(blob);
        await yieldIfBusy();
      }
      await this.readBlobs(git, [...staged, ...(await history.newBlobs(setup, git))]);
    };
    return (this.learning = this.learning.then(learn, learn));
  }

  async learnFromSubmodule(setup: WorkspaceSetup, git: Asker): Promise<void> {
    const tracked = getOrCreate(this.submodules, git.gitDir, () => new Tracked());
    await tracked.refresh(setup, git);
    await this.learnFromGit(setup, git, tracked);
  }

  async learnFromDisk(setup: WorkspaceSetup): Promise<void> {
    // A search past its limits stops sandboxed commands. Here, git's versions are still known.
    const paths = await deniedPaths(setup).catch((): string[] => []);
    for (const [count, path] of paths.entries()) {
      if (count >= MAX_FILES) break;
      await yieldIfBusy();
      const stats = tryLstat(path);
      if (stats?.isDirectory())
        for (const { name } of entriesIn(path)) paths.push(join(path, name));
      const version = `${stats?.ctimeMs} ${stats?.size}`;
      if (!stats?.isFile() || stats.size > this.room.disk) continue;
      if (this.versions.get(path) === version) continue;
      if (!this.versions.has(path)) this.room.disk -= stats.size;
      const bytes = await readFile(path).catch(() => undefined);
      if (bytes) await paced(this.fragments.learn(bytes));
      this.versions.set(path, version);
    }
  }

  /** The model wrote this text, so there is nothing in it to keep from the model. */
  markKnown(text: string): void {
    for (const line of text.split("\n"))
      for (const fragment of this.fragments.foundIn(line)) this.isCommon.set(fragment, true);
  }

  /**
   * Those of the fragments that no readable file of a commit holds. A working file proves nothing,
   * since it may be a copy that a command has just made.
   */
  async onlyDenied(
    setup: WorkspaceSetup,
    fragments: string[],
    source?: { git: Asker; commit: string },
  ) {
    const open = [...new Set(fragments)].filter((fragment) => !this.isCommon.has(fragment));
    const common = new Set<string>();
    if (source && open.length > 0) {
      const { git, commit } = source;
      const args = "grep -FIz --no-color --no-line-number --no-column --no-recurse-submodules -f -";
      const { stdout } = await git.ask([...args.split(" "), commit, "--"], open, SEARCH_MS);
      for (const [, name = "", line = ""] of stdout.toString().matchAll(/:([^\0]*)\0([^\n]*)/g)) {
        await yieldIfBusy();
        if (isDenied(setup, join(git.root, name))) continue;
        for (const fragment of open) if (line.includes(fragment)) common.add(fragment);
      }
    }
    for (const fragment of open) this.isCommon.set(fragment, common.has(fragment));
    return new Set(fragments.filter((fragment) => !this.isCommon.get(fragment)));
  }

  private async readBlobs(git: Asker, all: string[]): Promise<void> {
    const ids = [...new Set(all)].filter((id) => !this.blobs.has(id));
    if (ids.length === 0) return;
    const listed = await git.ask(["cat-file", "--batch-check"], ids);
    const fitting = [];
    for (const [, id = "", size] of listed.stdout.toString().matchAll(/^(\w+) blob (\d+)$/gm)) {
      if (Number(size) > this.room.git) this.lacksBlobs = true;
      else {
        this.room.git -= Number(size);
        fitting.push({ id, size: Number(size) });
      }
    }
    const read = await git.ask(
      ["cat-file", "--batch="],
      fitting.map(({ id }) => id),
    );
    let at = 0;
    // Each comes between two line ends.
    for (const { size } of fitting) {
      await paced(this.fragments.learn(read.stdout.subarray(at + 1, at + 1 + size)));
      at += size + 2;
    }
    this.lacksBlobs ||= !isWhole(listed) || !isWhole(read) || this.fragments.isFull;
    for (const id of ids) this.blobs.add(id);
  }
}

export const contentsOf = perRules(() => new Contents());
