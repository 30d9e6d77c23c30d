// The submodules in git's index. `git status` enters each, and obeys the config that it finds there.
import { join } from "node:path";
import { readPlainFile, readTextFile } from "../base/files.ts";
import type { Repository } from "../base/repository.ts";
import { GITLINK, HEADER_BYTES, IndexFile, idBytesIn } from "./git-index.ts";

const GITLINK_ENDING = Buffer.of(0xe0, 0);

/** Most indexes have none. They are full of zeros, so the search is for the mode's last two bytes. */
function mayHoldGitlink(index: Buffer): boolean {
  for (let at = HEADER_BYTES; (at = index.indexOf(GITLINK_ENDING, at + 1)) >= 0;)
    if (index.readUInt32BE(at - 2) === GITLINK) return true;
  return false;
}

/** Their paths. It throws for an index that is cut short. */
export function gitlinksIn(bytes: Buffer, idBytes: number): string[] {
  if (!mayHoldGitlink(bytes)) return [];
  const index = new IndexFile(bytes, idBytes);
  const paths: string[] = [];
  index.offsets.forEach((at, entry) => {
    if (index.modeAt(at) === GITLINK) paths.push(index.pathOf(entry));
  });
  return paths;
}

/** Their folders. It throws if git could not read the index either. */
export function submodulesOf({ root, gitDir, commonDir }: Repository): string[] {
  const idBytes = idBytesIn(readTextFile(join(commonDir, "config")));
  return gitlinksIn(readPlainFile(join(gitDir, "index")), idBytes).map((path) => join(root, path));
}
