// Works out the contents of git's files for a wanted state. They are then written like any others,
// so that one undo covers both, all or none.
import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { ErrorCode, type GitEdit, OrcaError, type Version, literalRegExp } from "#protocol";
import { undoMessages } from "#protocol/messages/daemon/undo";
import { isWithin } from "../../../../base/real-path.ts";
import { ancestorsOf } from "../../../../base/repository.ts";
import type { Blobs } from "../blobs.ts";
import { objectNameOf } from "../mirror/coverage.ts";
import { isFolder } from "../versions.ts";
import { rewritten } from "./index-changes.ts";
import {
  type GitState,
  HEAD,
  INDEX,
  STASH,
  STASH_REF,
  commonDirOf,
  filesIn,
  idsIn,
  isMove,
  statsAt,
  targetOf,
} from "./state.ts";

const [FILE, FOLDER] = [0o100644, 0o40755];

export class GitFiles {
  /** By absolute path. */
  readonly targets = new Map<string, Version | undefined>();
  /** Of those, what goes because its ids are of another length than the restored repository's. */
  readonly foreign = new Set<string>();

  constructor(
    private readonly present: GitState,
    private readonly blobs: Blobs,
  ) {}

  set(path: string, version: Version | undefined): void {
    const lock = `${path}.lock`;
    if (statsAt(lock)) {
      const message = undoMessages.gitAtWork({ lock });
      throw new OrcaError(message, ErrorCode.conflict);
    }
    this.targets.set(path, version);
  }

  /** `edits` go from what is there now. Call it once, after every `set`. */
  async make(edits: GitEdit[], idBytesOf: (gitDir: string) => Promise<number>): Promise<void> {
    for (const gitDir of new Set(edits.map((edit) => edit.gitDir))) {
      const own = edits.filter((edit) => edit.gitDir === gitDir);
      const [moves, removed] = [own.filter(isMove), [] as string[]];
      const [id] = moves.flatMap(({ key, after }) => idsIn(key, after));
      const [presentId] = moves.flatMap(({ key, before }) => idsIn(key, before));
      const idBytes = await idBytesOf(gitDir);
      const isOtherFormat = id
        ? await this.changesFormat(gitDir, id)
        : presentId !== undefined && presentId.length !== 2 * idBytes;
      if (isOtherFormat) this.removeForeign(gitDir, 2 * idBytes);
      for (const { key, before, after } of moves.filter((edit) => !edit.key.startsWith(INDEX))) {
        const ref = key === STASH ? STASH_REF : key;
        const [file, log] = [join(gitDir, ref), join(gitDir, "logs", ref)];
        const value = key === STASH ? after?.trimEnd().split("\n").at(-1)?.split(" ")[0] : after;
        this.write(file, value && `${value}\n`);
        if (!after) removed.push(ref);
        if (!after || key === STASH) this.write(log, after && stashLog(after));
        else if (key !== HEAD) await this.log(log, before, after);
      }
      if (!isOtherFormat) await this.unpack(gitDir, removed);
      await this.logHead(gitDir, edits);
      await this.writeIndex(gitDir, moves, idBytes);
    }
    for (const [path, version] of this.targets) if (version) this.makeRoomFor(path);
  }

  /** As when a SHA-256 repository was replaced by `git init`, and this id of it is to come back. */
  async changesFormat(gitDir: string, id: string | undefined): Promise<boolean> {
    const isThere = (await this.present.text(gitDir, "config")) !== undefined;
    return isThere && id !== undefined && id.length !== 2 * (await this.present.idBytes(gitDir));
  }

  /** Everything in a folder, and the folder. */
  removeAll(path: string): void {
    this.set(path, undefined);
    if (isFolder(statsAt(path)))
      for (const name of readdirSync(path)) this.removeAll(join(path, name));
  }

  private removeForeign(gitDir: string, idLength: number): void {
    const names = ["packed-refs", "logs", "objects"].flatMap((name) => filesIn(gitDir, name));
    for (const path of new Set([
      ...names.map((name) => join(gitDir, name)),
      ...this.targets.keys(),
    ])) {
      const id = objectNameOf(path)?.replace(/^pack.*-|[/\\]|\..*/g, "");
      if (!isWithin(path, gitDir) || (id ? id.length === idLength : this.targets.has(path)))
        continue;
      this.set(path, undefined);
      this.foreign.add(path);
    }
  }

  private write(path: string, content: string | Buffer | undefined): void {
    const old = statsAt(path);
    const mode = old?.isFile() ? old.mode : FILE;
    // The refs `a` and `a/b` cannot both exist, and git leaves the empty folders of the second.
    if (old?.isDirectory() && content !== undefined)
      for (const name of readdirSync(path)) this.removeIfEmpty(join(path, name));
    if (content !== undefined || old?.isFile())
      this.set(
        path,
        content === undefined ? undefined : this.blobs.add(mode, Buffer.from(content)),
      );
  }

  private removeIfEmpty(folder: string): void {
    if (!isFolder(statsAt(folder))) return;
    this.targets.set(folder, undefined);
    for (const name of readdirSync(folder)) this.removeIfEmpty(join(folder, name));
  }

  private makeRoomFor(path: string): void {
    for (const folder of ancestorsOf(dirname(path))) {
      const stats = statsAt(folder);
      if (
        stats?.isDirectory() ||
        !/[/\\](refs|logs|objects|lfs|modules|worktrees)([/\\]|$)/.test(folder)
      )
        return;
      const isFree = !stats || this.targets.has(folder);
      if (isFree && !this.targets.get(folder)) this.targets.set(folder, { mode: FOLDER });
    }
  }

  private async unpack(gitDir: string, refs: string[]): Promise<void> {
    const packed = await this.present.packedRefs(gitDir);
    const names = refs.filter((ref) => packed.has(ref)).map(literalRegExp);
    if (names.length === 0) return;
    const lines = new RegExp(String.raw`^\S+ (${names.join("|")})\n(\^.*\n)?`, "gm");
    const file = join(gitDir, "packed-refs");
    this.write(file, (await this.present.text(file))?.replaceAll(lines, ""));
  }

  private async logHead(gitDir: string, edits: GitEdit[]): Promise<void> {
    const head = edits.find((edit) => edit.gitDir === gitDir && edit.key === HEAD);
    const [before, after] = (["before", "after"] as const).map((side) => {
      const key = targetOf(head?.[side]);
      const branch = edits.find((edit) => edit.gitDir === commonDirOf(gitDir) && edit.key === key);
      return key ? branch?.[side] : head?.[side];
    });
    if (before !== after) await this.log(join(gitDir, "logs", HEAD), before, after);
  }

  /** So that `git reflog` shows the move, and the way back. */
  private async log(
    path: string,
    before: string | undefined,
    after: string | undefined,
  ): Promise<void> {
    const old = await this.present.read(path);
    if (!old || !before || before.length !== after?.length || targetOf(before) || targetOf(after))
      return;
    const line = `${before} ${after} Orca <orca@localhost> ${Math.floor(Date.now() / 1000)} +0000\treset: by Orca\n`;
    this.write(path, Buffer.concat([old, Buffer.from(line)]));
  }

  private async writeIndex(gitDir: string, moves: GitEdit[], idBytes: number): Promise<void> {
    const staged = moves.filter(({ key }) => key.startsWith(INDEX));
    if (staged.length === 0) return;
    const [file, index] = [join(gitDir, "index"), await this.present.index(gitDir)];
    const old = index ? { index, writtenAtMs: statsAt(file)?.mtimeMs ?? 0 } : undefined;
    const changes = new Map(staged.map(({ key, after }) => [key.slice(INDEX.length), after]));
    this.write(file, rewritten(old, changes, idBytes));
  }
}

/** Each line of a log begins with the id that the line before it ended on. */
function stashLog(entries: string): string {
  const lines = entries.split("\n").filter((line) => line.includes(" "));
  const idOf = (line = "") => line.split(" ")[0] ?? "";
  const none = "0".repeat(idOf(lines[0]).length);
  return lines.map((line, at) => `${idOf(lines[at - 1]) || none} ${line}\n`).join("");
}
