// Git's state, read from its files: as they are on disk, or as a mirror has them.
import type { Stats } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type { GitEdit } from "#protocol";
import { namesIn, readTextFile } from "../../../../base/files.ts";
import { obstacleAbove } from "../restore.ts";
import { isFolder, lstatIfAny } from "../versions.ts";
import { IndexFile, idBytesIn } from "../../../../workspace/git-index.ts";
import { blobsIn } from "./index-changes.ts";

export const [HEAD, STASH, STASH_REF, INDEX] = ["HEAD", "stash", "refs/stash", "index:"];

export const commonDirOf = (gitDir: string): string =>
  basename(dirname(gitDir)) === "worktrees" ? dirname(dirname(gitDir)) : gitDir;

/** The ref that a value of HEAD points to. A name with `..`, which git refuses too, would lead out of its folder. */
export const targetOf = (head: string | undefined): string | undefined =>
  /^ref: (refs\/(?!.*\.\.).+)/.exec(head ?? "")?.[1];

/** A link in a folder's place may lead to another repository, whose files are not this one's. */
export const statsAt = (path: string): Stats | undefined =>
  obstacleAbove(path) ? undefined : lstatIfAny(path);

export const isMove = ({ before, after }: GitEdit): boolean => before !== after;

/** The objects that a value needs. */
export function idsIn(key: string, value = ""): string[] {
  return key.startsWith(INDEX) ? blobsIn(value) : (value.match(/^[\da-f]{40,64}/gm) ?? []);
}

/** By ref, the git folder of the checkout that is on it now. */
export function checkoutsOf(commonDir: string): Map<string, string> {
  const linked = namesIn(join(commonDir, "worktrees")).map((name) =>
    join(commonDir, "worktrees", name),
  );
  return new Map(
    [...linked, commonDir].map((gitDir) => [
      targetOf(readTextFile(join(gitDir, HEAD))?.trim()) ?? "",
      gitDir,
    ]),
  );
}

/** The files at or under a name in a git folder, by their names there. */
export function filesIn(gitDir: string, name: string): string[] {
  const stats = statsAt(join(gitDir, name));
  if (!isFolder(stats)) return stats ? [name] : [];
  return namesIn(join(gitDir, name)).flatMap((each) => filesIn(gitDir, `${name}/${each}`));
}

export class GitState {
  private readonly packed = new Map<string, Map<string, string>>();

  constructor(readonly read: (path: string) => Promise<Buffer | undefined>) {}

  static onDisk(): GitState {
    return new GitState(async (path) => (statsAt(path)?.isFile() ? readFile(path) : undefined));
  }

  /** The commit that a checkout is at. */
  async tipOf(gitDir: string): Promise<string | undefined> {
    const head = await this.valueOf(gitDir, HEAD);
    const branch = targetOf(head);
    return branch ? this.valueOf(commonDirOf(gitDir), branch) : head;
  }

  async text(...parts: string[]): Promise<string | undefined> {
    return (await this.read(join(...parts)))?.toString();
  }

  /** Of HEAD, a ref or the stash. The stash is a line for each entry, oldest first, as in its log. */
  async valueOf(gitDir: string, key: string): Promise<string | undefined> {
    if (key !== STASH)
      return (await this.text(gitDir, key))?.trim() ?? (await this.packedRefs(gitDir)).get(key);
    const entries = (await this.text(gitDir, "logs", STASH_REF))?.replaceAll(/^\S+ /gm, "");
    // An expired log leaves the ref, and so a line with just its id.
    return entries || (await this.valueOf(gitDir, STASH_REF))?.concat("\n");
  }

  async packedRefs(gitDir: string): Promise<Map<string, string>> {
    const known = this.packed.get(gitDir);
    if (known) return known;
    const lines =
      (await this.text(gitDir, "packed-refs"))?.matchAll(/^([\da-f]+) (refs\/(?!.*\.\.)\S+)/gm) ??
      [];
    const refs = new Map([...lines].map(([, id = "", name = ""]) => [name, id]));
    this.packed.set(gitDir, refs);
    return refs;
  }

  async idBytes(gitDir: string): Promise<number> {
    return idBytesIn(await this.text(commonDirOf(gitDir), "config"));
  }

  /** Null for one that cannot be taken apart. */
  async index(gitDir: string): Promise<IndexFile | null | undefined> {
    const [bytes, idBytes] = [await this.read(join(gitDir, "index")), await this.idBytes(gitDir)];
    try {
      const index = bytes && new IndexFile(bytes, idBytes);
      return index?.isWhole === false ? null : index;
    } catch {
      return null;
    }
  }
}
