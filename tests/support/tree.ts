import { lstatSync, readFileSync, readdirSync, readlinkSync } from "node:fs";
import { join } from "node:path";

/** Everything under a folder but `.git`, by relative path: the mode, and the bytes or link target. */
export function treeOf(root, folder = "") {
  const tree = {};
  for (const name of readdirSync(join(root, folder)).filter((each) => each !== ".git")) {
    const path = join(folder, name);
    const stats = lstatSync(join(root, path));
    const read = stats.isSymbolicLink() ? readlinkSync : readFileSync;
    const content = stats.isDirectory() ? "" : read(join(root, path), "latin1");
    tree[path] = { mode: stats.mode.toString(8), content };
    if (stats.isDirectory()) Object.assign(tree, treeOf(root, path));
  }
  return tree;
}
