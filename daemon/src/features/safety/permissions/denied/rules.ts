// The deny rules on reading, and where the files that they cover can be.
import { resolve } from "node:path";
import picomatch from "picomatch";
import { lruCache, memoize } from "../../../../base/maps.ts";
import { isPlainGlob } from "../../../../base/plain-glob.ts";
import { realPathOf } from "../../../../base/real-path.ts";
import {
  type Places,
  type WorkspaceSetup,
  expandHome,
  placesOf,
} from "../../../../policy/places.ts";
import {
  type Rule,
  exactGlob,
  matchesPath,
  restrictionsOn,
  rulesOf,
} from "../../../../policy/rules.ts";

/** A part of the file system in which a rule may match. It only narrows: `covers` decides. */
export interface SearchArea {
  root: string;
  /** How many levels below the root. */
  depth: number;
  /** Text that each match below the root holds, in lower case. */
  word: string;
}

export interface Denial {
  rule: Rule;
  areas: SearchArea[];
  covers(path: string): boolean;
}

function longestWordOf(glob: string): string {
  if (!isPlainGlob(glob)) return "";
  const words = glob.split(/\{[^}]*\}|\[[^/]*\]|[^\w.-]/).filter((word) => /\w/.test(word));
  return words.reduce((a, b) => (b.length > a.length ? b : a), "").toLowerCase();
}

function areasOf({ pattern = "" }: Rule, { home, workspace, writable }: Places): SearchArea[] {
  const glob = expandHome(pattern, exactGlob(home)).replaceAll(/^\.\/|(?<=.)\/$/g, "");
  const { base, glob: rest } = picomatch.scan(glob, { unescape: true });
  const isDeep = rest.includes("**") || (rest !== "" && !isPlainGlob(pattern));
  const depth = isDeep ? Infinity : rest.split("/").filter(Boolean).length;

  const isBare = !glob.includes("/") || glob.startsWith("**");
  // Such a name holds on the whole machine, which cannot be searched.
  const searched = isBare ? new Set([workspace, ...writable]) : [];
  return [
    { root: realPathOf(resolve(workspace, base)), depth, word: longestWordOf(rest) },
    ...[...searched].map((root) => ({ root, depth: Infinity, word: longestWordOf(glob) })),
  ];
}

export const denialsOf = memoize((setup: WorkspaceSetup): Denial[] =>
  restrictionsOn(rulesOf(setup), "read")
    .filter(({ decision, pattern }) => decision === "deny" && pattern)
    .map((rule) => {
      const places = placesOf(setup);
      const covers = (path: string) => matchesPath(rule, path, places);
      return { rule, areas: areasOf(rule, places), covers };
    }),
);

export const isDenied = (setup: WorkspaceSetup, path: string): boolean =>
  denialsOf(setup).some((denial) => denial.covers(path));

const MAX_REMEMBERED = 8;

/** Keeps a value from turn to turn, for each of the latest workspaces and sets of rules. */
export function perRules<Value>(create: () => Value): (setup: WorkspaceSetup) => Value {
  const cached = lruCache<Value>(MAX_REMEMBERED);
  return (setup) => {
    const { workspace, hidden } = placesOf(setup);
    return cached(JSON.stringify([workspace, hidden, denialsOf(setup)]), create);
  };
}
