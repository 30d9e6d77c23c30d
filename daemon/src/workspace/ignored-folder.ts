// Tells a folder that git ignores, such as `exports/*` or `node_modules/x`, from one that only holds
// some ignored files, such as `src`.
import { basename } from "node:path";
import { ignoreRulesIn } from "../base/git-ignore.ts";
import { isWithin, relativePosix } from "../base/real-path.ts";
import { ancestorsOf, workspaceOf } from "../base/repository.ts";
import { type Search, listFiles } from "./ripgrep.ts";

/** What is committed so that git keeps a folder whose real contents it ignores. */
const placeholder = /^(\.gitignore|\.(git)?keep|\.empty|\.placeholder|readme(\.\w+)?)$/i;
const SAMPLE_BYTES = 16 * 1024;

/** Whether the rules exclude the folder, or whatever may be put in it. The nearest that speaks decides. */
function isExcluded(root: string): boolean {
  const top = workspaceOf(root);
  for (const folder of ancestorsOf(root).filter((each) => isWithin(each, top))) {
    const rules = ignoreRulesIn(folder);
    const path = folder === root ? "" : `${relativePosix(folder, root)}/`;
    if (path && rules.ignores(path)) return true;
    const { ignored, unignored, rule } = rules.test(`${path}any-file`);
    // A bare `*` further up starts a list of exceptions, as in `*`, `!*/`, `!*.go`.
    if (ignored || unignored) return ignored && (!path || !/^[*/]+$/.test(rule?.pattern ?? ""));
  }
  return false;
}

export async function isIgnoredFolder(search: Search): Promise<boolean> {
  if (isExcluded(search.root)) return true;
  const sample = { ...search, glob: undefined, type: undefined, maxOutputBytes: SAMPLE_BYTES };
  const { items, isPartial } = await listFiles(sample);
  return !isPartial && items.every((path) => placeholder.test(basename(path)));
}
