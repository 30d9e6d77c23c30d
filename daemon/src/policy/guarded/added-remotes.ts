// The addresses that sandboxed commands put in git's config. They open no host, in any session.
import { createHash } from "node:crypto";
import { closeSync, mkdirSync, openSync } from "node:fs";
import { dirname, join } from "node:path";
import { tryLstat } from "../../base/files.ts";

/**
 * Each is an empty file, named by a digest, since an address may hold a token. A config file is known
 * both by its path and by its folder's inode, so that neither a move nor a new copy clears the mark.
 */
function marksOf(orcaHome: string, file: string, address: string): string[] {
  const folder = tryLstat(dirname(file));
  return [file, `${folder?.ino} ${folder?.birthtimeMs}`].map((place) => {
    const name = createHash("sha256").update(`${place}\0${address}`).digest("hex");
    return join(orcaHome, "guarded", "remotes", name);
  });
}

export function markAdded(orcaHome: string, file: string, address: string): void {
  for (const mark of marksOf(orcaHome, file, address)) {
    mkdirSync(dirname(mark), { recursive: true, mode: 0o700 });
    closeSync(openSync(mark, "a"));
  }
}

export const wasAdded = (orcaHome: string, file: string, address: string): boolean =>
  marksOf(orcaHome, file, address).some((mark) => tryLstat(mark));
