// What a call changes when it names the paths that it writes.
import { dirname } from "node:path";
import type { Edit, Version } from "#protocol";
import { ancestorsOf } from "../../../base/repository.ts";
import type { Blobs } from "./blobs.ts";
import type { Author } from "./tracker.ts";
import { isSame, lstatIfAny, nameIn } from "./versions.ts";

type Captured = Version | undefined | "uncovered";

export interface PendingWrite extends Author {
  workspace: string;
  /** By absolute path. */
  befores: { path: string; before: Captured }[];
}

const capture = (path: string, blobs: Blobs): Promise<Captured> =>
  blobs.capture(path).catch(() => "uncovered" as const);

export async function beginWrite(
  author: Author,
  workspace: string,
  paths: string[],
  blobs: Blobs,
): Promise<PendingWrite> {
  const newFolders = paths
    .flatMap((path) => ancestorsOf(dirname(path)))
    .filter((folder) => !lstatIfAny(folder));
  const befores = [];
  for (const path of new Set([...newFolders, ...paths]))
    befores.push({ path, before: await capture(path, blobs) });
  return { ...author, workspace, befores };
}

export async function outcomeOf({ workspace, befores }: PendingWrite, blobs: Blobs) {
  const [edits, uncovered]: [Edit[], string[]] = [[], []];
  for (const { path: absolute, before } of befores) {
    const [path, after] = [nameIn(workspace, absolute), await capture(absolute, blobs)];
    if (before === "uncovered" || after === "uncovered") {
      if (before !== after) uncovered.push(path);
    } else if (!isSame(before, after)) edits.push({ path, before, after });
  }
  await blobs.save(edits.map(({ after }) => after));
  return { edits, uncovered };
}
