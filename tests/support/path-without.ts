import { existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { onFileEnd } from "./cleanup.ts";
import { removeScratch, scratchFolder } from "./scratch.ts";

/** A PATH with all of this one's programs but `missing`, made of links in a new `folder`. */
export function pathWithout(missing, folder, from = process.env.PATH) {
  mkdirSync(folder);
  const linked = new Set([missing].flat());
  for (const source of from.split(delimiter).filter((each) => existsSync(each))) {
    for (const name of readdirSync(source).filter((each) => !linked.has(each))) {
      linked.add(name);
      symlinkSync(join(source, name), join(folder, name));
    }
  }
  return folder;
}

let root;

/** A PATH under which Orca falls back on Landlock. Its thousands of links are made once a file. */
export function pathWithoutBubblewrap() {
  if (!root) pathWithout("bwrap", join((root = scratchFolder()), "bin"));
  return join(root, "bin");
}

onFileEnd(async () => {
  if (root) await removeScratch(root);
  root = undefined;
});
