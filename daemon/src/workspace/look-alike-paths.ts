// Names that differ only in ways that a reader cannot see. macOS puts a narrow no-break space in the
// name of each screenshot, and a model types a plain one.
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { namesIn } from "../base/files.ts";
import { realPathOf } from "../base/real-path.ts";
import { plainForm } from "./look-alikes.ts";

/** The real paths of what exists and looks like `path`. The folder `known` is taken as it is spelt. */
export function lookAlikesOf(path: string, known: string): string[] {
  if (path === known || path === dirname(path)) return [path];
  const name = basename(path);
  const wanted = plainForm(name);
  const found = lookAlikesOf(dirname(path), known).flatMap((folder) =>
    // The name itself too, since a folder may let us pass without letting us list it.
    [name, ...namesIn(folder).filter((other) => plainForm(other) === wanted)]
      .map((each) => join(folder, each))
      .filter((each) => existsSync(each)),
  );
  return [...new Set(found.map((each) => realPathOf(each)))];
}

/** A name, and the JSON string that tells it from its look-alikes. */
export function spelledOut(name: string): string {
  const escaped = JSON.stringify(name).replaceAll(
    /[^ -~]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return escaped === `"${name}"` ? name : `${name} (in JSON, ${escaped})`;
}
