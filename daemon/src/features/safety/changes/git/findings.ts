// What the differences in git's folders mean. Refs and the index are compared by what they say, since
// git repacks and refreshes their files at will.
import { basename, dirname, join, relative, resolve } from "node:path";
import { type GitEdit, OrcaError } from "#protocol";
import { undoMessages } from "#protocol/messages/daemon/undo";
import { addTo } from "../../../../base/maps.ts";
import { isWithin } from "../../../../base/real-path.ts";
import { ancestorsOf } from "../../../../base/repository.ts";
import { bytesIn } from "../blobs.ts";
import { objectNameOf } from "../mirror/coverage.ts";
import type { Mirror } from "../mirror/mirror.ts";
import type { Difference } from "../mirror/scan.ts";
import { isFolder } from "../versions.ts";
import { differingNames } from "./index-changes.ts";
import {
  GitState,
  HEAD,
  INDEX,
  STASH,
  STASH_REF,
  checkoutsOf,
  commonDirOf,
  targetOf,
} from "./state.ts";

const SCRATCH =
  /(\.lock|\/tmp_\w+)$|^(\w+_EDITMSG|(ORIG|FETCH)_HEAD|AUTO_MERGE|gc\.\w+|shallow|info\/refs|(worktrees|modules)$|(lfs\/tmp|fsmonitor.*)(\/|$))/;
/** Git only adds to these, so an undo only puts back what has gone. */
const SPARE = /^((lfs\/)?objects|logs|refs)(\/|$)|^reftable\/.*\.ref$|^sharedindex\./;
const SHARED_BY_CHECKOUTS =
  /^(refs|logs\/refs|objects|lfs|hooks|info|reftable)(\/|$)|^(packed-refs|config)$/;
/** The entries of HEAD's log that bring no commit of their own. */
const ONLY_MOVES =
  /Fast-forward|^$|^(checkout|reset|clone|branch|initial pull)|\((start|finish|abort)\)/i;

export class GitFindings {
  /** Their folders are absolute. */
  readonly edits: GitEdit[] = [];
  readonly commits: string[] = [];
  readonly spares: Difference[] = [];
  /** Files like any other, such as the config and the hooks. */
  readonly plain: Difference[] = [];
  private readonly byPath;
  private readonly before = this.side("before");
  private readonly after = this.side("after");
  private readonly keys = new Set<string>();

  constructor(
    private readonly mirror: Mirror,
    differences: Difference[],
  ) {
    this.byPath = new Map(differences.map((each) => [each.path, each]));
  }

  async sort(): Promise<void> {
    const byGitDir = new Map<string, Difference[]>();
    for (const difference of this.byPath.values()) {
      const gitDir = ancestorsOf(difference.path).find((folder) => this.isGitDir(folder));
      if (!gitDir) this.plain.push(difference);
      else addTo(byGitDir, gitDir, difference);
    }
    for (const [gitDir, differences] of byGitDir) await this.sortIn(gitDir, differences);
  }

  private async sortIn(gitDir: string, differences: Difference[]): Promise<void> {
    const isOwn = await this.isOwn(gitDir);
    const isGone = !this.mirror.tree.get(join(gitDir, HEAD));
    const refs = new Set<string>();
    for (const difference of differences) {
      const { path, before, after } = difference;
      const name = relative(gitDir, path);
      const isShared = gitDir === commonDirOf(gitDir) && SHARED_BY_CHECKOUTS.test(name);
      if (SCRATCH.test(name) || !(isOwn || isShared || isGone)) continue;
      const isFile = !isFolder(before ?? after) || !isFolder(after ?? before);
      if (name === "logs/HEAD") await this.noteCommits(path);
      if (name === HEAD) await this.addCheckout(gitDir, { ifMoved: true });
      else if (name === "index") await this.addIndex(gitDir, difference);
      else if (name === `logs/${STASH_REF}`) refs.add(STASH_REF);
      else if (name.startsWith("refs/") && isFile) refs.add(name);
      else if (name === "packed-refs") {
        for (const side of [this.before, this.after])
          for (const ref of (await side.packedRefs(gitDir)).keys()) refs.add(ref);
      } else if (!SPARE.test(name)) this.plain.push(difference);
      else if (before && isSpare(name, difference, isGone)) this.spares.push(difference);
    }
    if (refs.delete(STASH_REF)) await this.add(gitDir, STASH, { ifMoved: true });
    const checkouts = refs.size > 0 ? checkoutsOf(commonDirOf(gitDir)) : undefined;
    for (const ref of refs) {
      const holder = checkouts?.get(ref);
      // Whoever works in that checkout moved it.
      if (holder && !(await this.isOwn(holder))) continue;
      if ((await this.before.valueOf(gitDir, ref)) === (await this.after.valueOf(gitDir, ref)))
        continue;
      // It says how the remote stands, and no undo changes that.
      if ((await this.after.text(gitDir, "logs", ref))?.endsWith("\tupdate by push\n")) continue;
      await this.add(gitDir, ref);
      if (holder) await this.addCheckout(holder);
    }
  }

  /** HEAD and its branches, since the three go back together or not at all. */
  private async addCheckout(gitDir: string, how = { ifMoved: false }): Promise<void> {
    const head = await this.add(gitDir, HEAD, how);
    for (const branch of [targetOf(head?.before), targetOf(head?.after)])
      if (branch) await this.add(commonDirOf(gitDir), branch);
  }

  private async addIndex(gitDir: string, difference: Difference): Promise<void> {
    const [old, now] = [await this.before.index(gitDir), await this.after.index(gitDir)];
    if (old === null || now === null) return void this.plain.push(difference);
    const names = differingNames(old, now);
    if (names.size === 0) return;
    const [befores, afters] = [old?.values(names), now?.values(names)];
    for (const name of names)
      this.edits.push({
        gitDir,
        key: INDEX + name,
        before: befores?.get(name),
        after: afters?.get(name),
      });
    await this.addCheckout(gitDir);
  }

  private async add(
    gitDir: string,
    key: string,
    { ifMoved = false } = {},
  ): Promise<GitEdit | undefined> {
    const [before, after] = [
      await this.before.valueOf(gitDir, key),
      await this.after.valueOf(gitDir, key),
    ];
    if ((ifMoved && before === after) || this.keys.has(join(gitDir, key))) return undefined;
    this.keys.add(join(gitDir, key));
    const edit = { gitDir, key, before, after };
    this.edits.push(edit);
    return edit;
  }

  private async noteCommits(log: string): Promise<void> {
    const [old = "", now = ""] = [await this.before.text(log), await this.after.text(log)];
    const added = now.startsWith(old) ? now.slice(old.length) : "";
    for (const [, id = "", message = ""] of added.matchAll(/^\S+ (\S+) [^\t\n]*\t?(.*)/gm))
      if (!ONLY_MOVES.test(message.replace(/^(commit.*?:).*/, "$1"))) this.commits.push(id);
  }

  private isGitDir(folder: string): boolean {
    const has = (name: string) =>
      this.byPath.has(join(folder, name)) || this.mirror.tree.get(join(folder, name));
    if (basename(folder) === ".git")
      return isFolder(this.mirror.tree.get(folder) ?? this.byPath.get(folder)?.before);
    return Boolean(has(HEAD) && (has("objects") || has("commondir")));
  }

  /** Whether its checkout is part of this workspace. */
  private async isOwn(gitDir: string): Promise<boolean> {
    const { root, commonDir, gitDir: own = root } = this.mirror.area;
    if (root === commonDir) return false;
    if (gitDir === commonDirOf(gitDir)) return isWithin(gitDir, root) || isWithin(gitDir, own);
    const pointer =
      (await this.after.text(gitDir, "gitdir")) ?? (await this.before.text(gitDir, "gitdir"));
    return pointer !== undefined && isWithin(dirname(resolve(gitDir, pointer.trim())), root);
  }

  private side(which: "before" | "after"): GitState {
    return new GitState(async (path) => {
      const entry = this.byPath.has(path)
        ? this.byPath.get(path)?.[which]
        : this.mirror.tree.get(path);
      if (!entry || isFolder(entry)) return undefined;
      const place = this.mirror.contents.placeOf(entry);
      if (!place) throw new OrcaError(undoMessages.notSaved({ path }));
      return bytesIn(place);
    });
  }
}

function isSpare(name: string, { path, before, after }: Difference, isGone: boolean): boolean {
  if (isFolder(before)) return !after && (isGone || !name.includes("/"));
  if (objectNameOf(path)) return true;
  return !after && (!name.startsWith("objects/") || name === "objects/info/alternates");
}
