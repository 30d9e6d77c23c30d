// Keeps the objects that only the old state reaches, since the user's next `git gc` may drop them.
import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { GitEdit, Spare } from "#protocol";
import type { Blobs } from "../blobs.ts";
import type { Git } from "./run.ts";
import { GitState, HEAD, INDEX, STASH, commonDirOf, idsIn, isMove } from "./state.ts";

const HEADER_BYTES = 12;

/** `holderOf` gives a git folder that has a repository's objects. The spares' paths are absolute. */
export async function packAbandoned(
  edits: GitEdit[],
  holderOf: (commonDir: string, idLength: number) => string,
  { git, blobs }: { git: Git; blobs: Blobs },
): Promise<Spare[]> {
  const spares: Spare[] = [];
  for (const commonDir of new Set(edits.map(({ gitDir }) => commonDirOf(gitDir)))) {
    const own = edits.filter(({ gitDir }) => commonDirOf(gitDir) === commonDir);
    // A repository that goes whole leaves its object files, as they are.
    if (own.some(({ gitDir, key, after }) => gitDir === commonDir && key === HEAD && !after))
      continue;
    const wanted = own.filter(isMove).flatMap(({ key, before }) => idsIn(key, before));
    const tips = own.filter(({ key }) => key !== STASH && !key.startsWith(INDEX));
    if (!wanted[0]) continue;
    // Without HEAD's commit, a deleted branch or stash would bring the whole history along.
    const kept = [...tips.map(({ after }) => after), await GitState.onDisk().tipOf(commonDir)];
    const needs = [...new Set(kept.flatMap((value) => idsIn(HEAD, value)))];
    const [gitDir, base] = [holderOf(commonDir, wanted[0].length), blobs.scratchPath()];
    try {
      const revisions = `${[...wanted, ...needs.map((id) => `^${id}`)].join("\n")}\n`;
      await git.toFile(
        gitDir,
        ["pack-objects", "--revs", "--stdout", "-q"],
        revisions,
        `${base}.pack`,
      );
      const isEmpty = statSync(`${base}.pack`).size <= HEADER_BYTES + wanted[0].length / 2;
      const name = !isEmpty && (await git.read(gitDir, ["index-pack", `${base}.pack`]))?.trim();
      for (const ending of name ? ["pack", "idx"] : []) {
        const file = `${base}.${ending}`;
        const version = await blobs.addFrom(0o100444, {
          file,
          size: statSync(file).size,
          isFixed: true,
        });
        await blobs.save([version]);
        spares.push({
          path: join(commonDir, `objects/pack/pack-${name}.${ending}`),
          version,
          isPack: true,
          needs,
        });
      }
    } catch {
      // Without git there is no `git gc` to fear, and an undo checks that its objects are there.
    } finally {
      for (const ending of ["pack", "idx", "rev"]) rmSync(`${base}.${ending}`, { force: true });
    }
  }
  return spares;
}
