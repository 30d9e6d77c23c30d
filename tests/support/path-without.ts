import { existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";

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
