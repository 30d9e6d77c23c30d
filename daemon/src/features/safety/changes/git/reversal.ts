// Decides which of HEAD, the refs, the index and the stash go back. What someone has moved since,
// or pushed, stays. Paths and folders here are absolute.
import { join } from "node:path";
import type { GitEdit, Spare, Version } from "#protocol";
import { undoGitMessages } from "#protocol/messages/daemon/undo-git";
import type { Phrase } from "../../../../base/phrases.ts";
import { isWithin } from "../../../../base/real-path.ts";
import type { Blobs } from "../blobs.ts";
import { objectNameOf } from "../mirror/coverage.ts";
import { GitFiles } from "./files.ts";
import { changedByOthers, missingAmong, pushedRefs } from "./history.ts";
import { staleLogs } from "./logs.ts";
import { idBytesIn } from "../../../../workspace/git-index.ts";
import type { Git } from "./run.ts";
import {
  GitState,
  HEAD,
  INDEX,
  STASH,
  STASH_REF,
  checkoutsOf,
  commonDirOf,
  filesIn,
  idsIn,
  isMove,
  statsAt,
  targetOf,
} from "./state.ts";

/** All the edits of one key, as one. */
interface Net extends GitEdit {
  steps: GitEdit[];
  present?: string;
  /** Why it cannot go back. */
  obstacle?: Phrase;
}

export interface GitRecords {
  /** Oldest first. */
  edits: GitEdit[];
  spares: Spare[];
  commits: string[];
  /** What one of git's plain files held, if the records changed it. */
  versionBefore(path: string): Version | undefined;
}

/** What a merge, a rebase and their like keep while they are under way. */
const UNDER_WAY = /^(\w+_(HEAD|MSG|MODE)|BISECT_\w+|rebase-\w+|sequencer)(\/|$)/;

export class GitReversal {
  /** From what is there now. */
  readonly made: GitEdit[] = [];
  /** What stays, and why. */
  readonly left: (GitEdit & { obstacle: Phrase })[] = [];
  /** Repositories that the records made, which go whole. */
  readonly removed: string[] = [];
  readonly files;
  private readonly present = GitState.onDisk();
  private readonly nets = new Map<string, Net>();
  private readonly staying: {
    gitDir: string;
    isWhole: boolean;
    isOthers(path: string): boolean;
  }[] = [];

  constructor(
    private readonly records: GitRecords,
    private readonly git: Git,
    private readonly blobs: Blobs,
  ) {
    this.files = new GitFiles(this.present, blobs);
    for (const edit of records.edits) {
      const net = this.netOf(edit.gitDir, edit.key) ?? { ...edit, steps: [] };
      const last = net.steps.at(-1);
      // A subagent in a worktree and its parent can both see one move.
      if (last?.before === edit.before && last?.after === edit.after && last) continue;
      if (last && last.after !== edit.before) net.obstacle = undoGitMessages.movedSince();
      net.steps.push(edit);
      this.nets.set(`${edit.gitDir}\0${edit.key}`, { ...net, after: edit.after });
    }
  }

  /** Whether a file of git's must stay as it is, with the state that it belongs to. */
  keepsOwn(path: string): boolean {
    if (this.isRemoved(path)) return true;
    return this.staying.some(
      ({ gitDir, isWhole }) =>
        isWithin(path, gitDir) && (isWhole || UNDER_WAY.test(path.slice(gitDir.length + 1))),
    );
  }

  /** Whether a redo works this path out from git's state, and so needs no version of it. */
  isState(path: string): boolean {
    const { targets, foreign } = this.files;
    return targets.has(path) && !foreign.has(path) && !this.isRemoved(path);
  }

  /** Whether taking back a change to this file would show another person's commit as undone. */
  isOthers(path: string): boolean {
    return this.staying.some((checkout) => checkout.isOthers(path));
  }

  async plan(): Promise<void> {
    const all = [...this.nets.values()];
    await this.readPresent(all);
    const [needsPacks, stale] = [new Set<string>(), new Set<string>()];
    for (const commonDir of new Set(all.map(({ gitDir }) => commonDirOf(gitDir)))) {
      const nets = all.filter(({ gitDir }) => commonDirOf(gitDir) === commonDir);
      if (await this.findObstacles(commonDir, nets)) needsPacks.add(commonDir);
      const services = { git: this.git, blobs: this.blobs };
      for (const path of await staleLogs(this.records.spares, commonDir, services)) stale.add(path);
    }
    for (const { gitDir, key, before, after, present, obstacle, steps } of all) {
      if (this.isRemoved(gitDir)) continue;
      const target = key === STASH ? steps.reduceRight(unstashed, present) : before;
      if (!obstacle) this.made.push({ gitDir, key, before: present, after: target });
      else if (before !== after && before !== present)
        this.left.push({ gitDir, key, before, after, obstacle });
    }
    for (const { path, version, isPack } of this.records.spares.toReversed()) {
      const isWanted = isPack
        ? needsPacks.has(join(path, "../../.."))
        : objectNameOf(path) || !(statsAt(path) || stale.has(path));
      if (isWanted && !this.isRemoved(path)) this.files.set(path, version);
    }
    const idBytesOf = async (gitDir: string) => {
      const id = all.flatMap((net) => (net.gitDir === gitDir ? idsIn(net.key, net.before) : []))[0];
      if (id) return id.length / 2;
      const path = join(gitDir, "config");
      const config = this.records.versionBefore(path);
      return config
        ? idBytesIn(String(await this.blobs.read(config, path)))
        : this.present.idBytes(gitDir);
    };
    await this.files.make(this.made, idBytesOf);
    for (const gitDir of this.removed) this.files.removeAll(gitDir);
  }

  private isRemoved(path: string): boolean {
    return this.removed.some((gitDir) => isWithin(path, gitDir));
  }

  private netOf(gitDir: string, key = ""): Net | undefined {
    return this.nets.get(`${gitDir}\0${key}`);
  }

  private async readPresent(all: Net[]): Promise<void> {
    for (const gitDir of new Set(all.map((net) => net.gitDir))) {
      const has = (name: string) => this.netOf(gitDir, INDEX + name) !== undefined;
      const own = all.filter((net) => net.gitDir === gitDir);
      const index = own.some(({ key }) => key.startsWith(INDEX))
        ? await this.present.index(gitDir)
        : undefined;
      const staged = index?.values({ has });
      for (const net of own) {
        const isStaged = net.key.startsWith(INDEX);
        net.present = isStaged
          ? staged?.get(net.key.slice(INDEX.length))
          : await this.present.valueOf(gitDir, net.key);
        const hasMoved =
          (isStaged && index === null) || (net.present !== net.after && net.present !== net.before);
        net.obstacle =
          net.key === STASH ? undefined : hasMoved ? undoGitMessages.movedSince() : net.obstacle;
      }
    }
  }

  /** Gives whether objects that are needed have gone. */
  private async findObstacles(commonDir: string, nets: Net[]): Promise<boolean> {
    const moves = nets.filter((net) => net.before !== net.present && isMove(net));
    const spares = this.records.spares.filter(({ path }) =>
      isWithin(path, join(commonDir, "objects")),
    );
    const packed = new Set(
      this.records.edits.filter(isMove).flatMap(({ before }) => idsIn(HEAD, before)),
    );
    const needs = spares.flatMap((spare) => spare.needs ?? []).filter((id) => !packed.has(id));
    const wanted = moves.flatMap(({ key, before }) => idsIn(key, before));
    const [pushed, missing] = await Promise.all([
      pushedRefs(this.git, commonDir, moves.length > 0 ? this.records.commits : []),
      missingAmong(this.git, commonDir, [...wanted, ...needs]),
    ]);
    // A pack is of no use once the history that it builds on has gone.
    const hasSpares =
      spares.some(({ isPack }) => !isPack) ||
      (spares.length > 0 && !needs.some((id) => missing.has(id))) ||
      (await this.files.changesFormat(commonDir, wanted[0]));
    const checkouts = checkoutsOf(commonDir);
    for (const net of moves) {
      const isDetached = net.key === HEAD && !targetOf(net.after);
      if (
        (pushed.has(net.key) && !net.key.startsWith("refs/remotes/")) ||
        (isDetached && pushed.size > 0)
      )
        net.obstacle ??= undoGitMessages.pushed();
      if (!hasSpares && idsIn(net.key, net.before).some((id) => missing.has(id)))
        net.obstacle ??= undoGitMessages.objectsGone();
      const holder = checkouts.get(net.key === HEAD ? (targetOf(net.before) ?? HEAD) : net.key);
      if (holder && !this.netOf(holder, HEAD)) net.obstacle ??= undoGitMessages.checkedOut();
    }
    for (const head of nets.filter(({ key }) => key === HEAD))
      await this.settleCheckout(head, nets);
    return hasSpares && missing.size > 0;
  }

  /** HEAD, its branches and the index go back together, or not at all. */
  private async settleCheckout(head: Net, nets: Net[]): Promise<void> {
    const { gitDir } = head;
    const branchAt = (value: string | undefined) =>
      this.netOf(commonDirOf(gitDir), targetOf(value));
    const group = [
      head,
      ...[head.before, head.after, head.present].flatMap((value) => branchAt(value) ?? []),
    ];
    const isNew = head.before === undefined;
    const obstacle =
      (isNew
        ? nets.filter((net) => net.gitDir === gitDir && !net.key.startsWith(INDEX))
        : group
      ).find((net) => net.obstacle)?.obstacle ??
      (isNew && (await this.hasOtherRefs(gitDir)) ? undoGitMessages.workedIn() : undefined);
    if (!obstacle && isNew) this.removed.push(gitDir);
    if (!obstacle) return;

    const bound = nets.filter(
      (net) => net.gitDir === gitDir && (isNew || net.key.startsWith(INDEX)),
    );
    for (const net of [...group, ...bound]) net.obstacle ??= obstacle;
    const [from, to] = (["before", "after"] as const).map((side) =>
      targetOf(head[side]) ? branchAt(head[side])?.[side] : head[side],
    );
    const own = this.records.commits;
    const isOthers =
      to && to !== from ? await changedByOthers(this.git, gitDir, { from, to, own }) : () => false;
    this.staying.push({ gitDir, isWhole: isNew, isOthers });
  }

  private async hasOtherRefs(gitDir: string): Promise<boolean> {
    const refs = [...filesIn(gitDir, "refs"), ...(await this.present.packedRefs(gitDir)).keys()];
    const stash = this.netOf(gitDir, STASH);
    if (stash ? stash.present !== stash.after : refs.includes(STASH_REF)) return true;
    return refs.some(
      (ref) => ref !== STASH_REF && !ref.startsWith("refs/remotes/") && !this.netOf(gitDir, ref),
    );
  }
}

/** The stash without one edit, and with what anyone else has added or dropped since. */
function unstashed(present: string | undefined, { before, after }: GitEdit): string | undefined {
  const entriesOf = (value: string | undefined): string[] => value?.match(/.+\n/g) ?? [];
  const [now, old, made] = [entriesOf(present), entriesOf(before), entriesOf(after)];
  const kept = old.filter((entry) => now.includes(entry) || !made.includes(entry));
  return (
    [...kept, ...now.filter((entry) => !made.includes(entry) && !old.includes(entry))].join("") ||
    undefined
  );
}
