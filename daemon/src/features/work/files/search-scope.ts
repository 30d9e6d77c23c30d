// Where a call of glob or grep searches, and what it may show.
import { existsSync } from "node:fs";
import type { Children } from "../../../base/children.ts";
import { against, isWithin } from "../../../base/real-path.ts";
import type { Intent } from "../../../policy/intent.ts";
import { visibilityFor } from "../../../policy/visibility.ts";
import type { RunningCall } from "../../../tools/tool.ts";
import type { Turn } from "../../../turn/turn.ts";
import { requireRegularFile, statIfAny } from "../../../workspace/file.ts";
import { splitGlob } from "../../../workspace/glob.ts";
import { isIgnoredFolder } from "../../../workspace/ignored-folder.ts";
import type { Search } from "../../../workspace/ripgrep.ts";
import { intendedPath, missingFile } from "./intended-path.ts";
import { authorisedPath, nameOf, pathIntent } from "./paths.ts";

export interface Place {
  path?: string;
  glob?: string;
  type?: string;
}

export interface Scope {
  search: Search;
  isVisible: (path: string) => boolean;
  /** The call names a folder below the working one, and its ignored files are left out. */
  mayHideFiles: boolean;
}

/** A glob's fixed start becomes part of the root, so that it is authorised, and searched even if ignored. */
function locate(turn: Turn, { path, glob = "" }: Place): { root: string; glob: string } {
  const from = (folder: string) => {
    const pathOf = (base: string) =>
      intendedPath(turn, /^~(\/|$)/.test(base) ? base : against(folder, base || "."));
    const { base, rest } = splitGlob(glob, (start) => existsSync(pathOf(start)));
    return { root: base ? pathOf(base) : folder, glob: rest };
  };
  const folder = intendedPath(turn, path || ".");
  const found = from(folder);
  if (existsSync(found.root)) return found;
  // Models also repeat the path at the start of the glob.
  const repeated = from(turn.cwd);
  return isWithin(repeated.root, folder) && existsSync(repeated.root) ? repeated : found;
}

export function searchIntent(turn: Turn, pattern: string, place: Place): Intent {
  const intent = pathIntent("read", turn, locate(turn, place).root);
  return { ...intent, target: intent.target === "." ? pattern : `${pattern} in ${intent.target}` };
}

export async function scopeOf(children: Children, call: RunningCall, place: Place): Promise<Scope> {
  const { turn, tool, mode } = call;
  const root = authorisedPath(call);
  const stats = await statIfAny(root);
  if (!stats) throw missingFile(turn, root);
  if (!stats.isDirectory()) requireRegularFile(nameOf(turn, root), stats);
  const search: Search = {
    children,
    env: turn.env,
    signal: turn.signal,
    root,
    rootIsFile: stats.isFile(),
    glob: locate(turn, place).glob,
    type: place.type,
  };
  const isNamedFolder = stats.isDirectory() && !isWithin(turn.cwd, root);
  const withIgnored = isNamedFolder && (await isIgnoredFolder(search));
  return {
    search: { ...search, withIgnored },
    isVisible: visibilityFor(turn, { tool: tool.name, mode, roots: [root] }),
    mayHideFiles: isNamedFolder && !withIgnored,
  };
}
