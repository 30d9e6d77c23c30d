// Finds the files and folders that deny rules cover now. A folder is read again only once it has changed.
import { isUtf8 } from "node:buffer";
import { type Stats, existsSync, lstatSync, readdirSync } from "node:fs";
import { join, sep } from "node:path";
import { entriesIn, tryLstat } from "../../../../base/files.ts";
import { orUndefined } from "../../../../base/or-undefined.ts";
import { isWithin } from "../../../../base/real-path.ts";
import { type Steps, paced } from "../../../../base/steps.ts";
import { ToolError } from "../../../../base/tool-error.ts";
import { type WorkspaceSetup, placesOf } from "../../../../policy/places.ts";
import { describeRule } from "../../../../policy/rules.ts";
import { type Denial, type SearchArea, denialsOf, perRules } from "./rules.ts";

/** Each is a mount under bubblewrap, and those take longer the more there are. */
const MAX_PATHS = 500;
const MAX_FOLDERS = 200_000;
const MAX_SEARCH_SECONDS = 30;
/** A folder with fewer files stays open though all are denied, so that other files can be made in it. */
const MIN_TO_COLLAPSE = 64;
/** The coarsest clock of a file system. A second change within one tick leaves the same time. */
const TICK_MS = 2000;
const ENTRIES_AT_ONCE = 64;
const NOT_FILES = ["/proc", "/sys", "/dev"];

interface Listing {
  /** The folder's when it was read, unless that was too soon after a change to tell the next. */
  seen?: Pick<Stats, "ino" | "ctimeMs">;
  denied: string[];
  folders: Map<string, Listing>;
  /** Whether it has nothing but those two kinds. */
  hasNoOthers: boolean;
  /** Whether every file below it was denied, at the last look. */
  isWhole?: boolean;
}

interface Search {
  denials: (Denial & SearchArea)[];
  depth: number;
  listing: Listing;
}

const unread = (): Listing => ({ denied: [], folders: new Map(), hasNoOthers: false });
const searchesOf = perRules(() => new Map<string, Search>());

const isClosedByUser = ({ uid, mode }: Stats) =>
  uid !== 0 && uid === process.getuid?.() && (mode & 0o500) !== 0o500;

const refusal = (why: string, advice: string) =>
  new ToolError(
    `No command can run in the sandbox: ${why}. Tell the user, who can ${advice}. \`orca rules list\` shows the rules.`,
  );

class Walk {
  private readonly deadline = Date.now() + MAX_SEARCH_SECONDS * 1000;
  private folderCount = 0;

  constructor(private readonly workspace: string) {}

  /** The denied paths in a folder, or the folder itself in place of many. */
  *through(folder: string, listing: Listing, depth: number, search: Search): Steps<string[]> {
    if (this.folderCount++ % ENTRIES_AT_ONCE === 0) yield this.checkLimits(search);
    const stats = tryLstat(folder);
    if (!stats?.isDirectory()) return [];
    // What is in it cannot be known, and a command could give itself the right to look.
    if (isClosedByUser(stats)) return [folder];
    if (stats.ino !== listing.seen?.ino || stats.ctimeMs !== listing.seen.ctimeMs)
      Object.assign(listing, yield* this.read(folder, stats, listing, search));

    const found = [...listing.denied];
    let isWhole = listing.hasNoOthers;
    for (const [path, inner] of listing.folders) {
      const below = depth > 1 ? yield* this.through(path, inner, depth - 1, search) : [];
      isWhole &&= inner.isWhole === true;
      for (const each of below) found.push(each);
    }
    listing.isWhole = isWhole;
    const collapses = isWhole && found.length >= MIN_TO_COLLAPSE && folder !== this.workspace;
    return collapses ? [folder] : found;
  }

  private *read(folder: string, stats: Stats, old: Listing, search: Search): Steps<Listing> {
    const { ino, ctimeMs } = stats;
    const seen = Date.now() - ctimeMs > TICK_MS ? { ino, ctimeMs } : undefined;
    const listing = { ...unread(), seen };
    const entries = entriesIn(folder);
    const prefix = join(folder, sep);
    for (const [index, entry] of entries.entries()) {
      if (index % ENTRIES_AT_ONCE === 0) yield this.checkLimits(search);
      const path = prefix + entry.name;
      // A link is judged by its target. A rule for `logs` or `config` is not about git's own.
      if (entry.isSymbolicLink() || entry.name === ".git" || NOT_FILES.includes(path)) continue;
      const folded = path.toLowerCase();
      if (search.denials.some((denial) => folded.includes(denial.word) && denial.covers(path)))
        // A name that is not UTF-8 cannot be handed to a sandbox.
        listing.denied.push(entry.name.includes("\uFFFD") ? folder : path);
      else if (entry.isDirectory()) listing.folders.set(path, old.folders.get(path) ?? unread());
    }
    if ([...listing.folders.keys()].some((path) => path.includes("\uFFFD"))) {
      // Such a folder is not in the listing's reach, so a change in it could not be told.
      listing.seen = undefined;
      if (yield* this.deniesUnderOddName(Buffer.from(prefix), search)) listing.denied.push(folder);
    }
    listing.hasNoOthers = listing.denied.length + listing.folders.size === entries.length;
    return listing;
  }

  /** Whether a rule covers anything at or below a name that is not UTF-8. `prefix` ends in a slash. */
  private *deniesUnderOddName(prefix: Buffer, search: Search): Steps<boolean> {
    const read = () => readdirSync(prefix, { encoding: "buffer" });
    for (const name of orUndefined(read) ?? []) {
      const path = Buffer.concat([prefix, name]);
      if (isUtf8(path)) continue;
      yield this.checkLimits(search);
      if (search.denials.some((denial) => denial.covers(path.toString()))) return true;
      const isFolder = orUndefined(() => lstatSync(path))?.isDirectory();
      const inside = Buffer.concat([path, Buffer.from(sep)]);
      if (isFolder && (yield* this.deniesUnderOddName(inside, search))) return true;
    }
    return false;
  }

  private checkLimits({ denials: [first] }: Search): void {
    if (this.folderCount <= MAX_FOLDERS && Date.now() < this.deadline) return;
    throw refusal(
      `the files that deny rules such as ${first && describeRule(first.rule)} cover were not all found within ${MAX_FOLDERS} folders and ${MAX_SEARCH_SECONDS} s`,
      "begin each pattern with the folder that it is for",
    );
  }
}

/** Rules with the same root share one walk. */
function planned(setup: WorkspaceSetup): Map<string, Search> {
  const searches = searchesOf(setup);
  if (searches.size > 0) return searches;
  for (const denial of denialsOf(setup)) {
    for (const area of denial.areas) {
      const search = searches.get(area.root) ?? { denials: [], depth: 0, listing: unread() };
      search.denials.push({ ...denial, ...area });
      search.depth = Math.max(search.depth, area.depth);
      searches.set(area.root, search);
    }
  }
  return searches;
}

function* findAll(setup: WorkspaceSetup): Steps<string[]> {
  const walk = new Walk(placesOf(setup).workspace);
  const found: string[][] = [];
  for (const [root, search] of planned(setup)) {
    const { denials, depth, listing } = search;
    if (!existsSync(root)) continue;
    if (denials.some((denial) => denial.covers(root))) found.push([root]);
    else if (depth > 0) found.push(yield* walk.through(root, listing, depth, search));
  }
  return outermostOf(found.flat());
}

export function outermostOf(paths: string[]): string[] {
  const outermost: string[] = [];
  // In this order, a folder comes just before all that is in it.
  for (const path of paths.map((each) => join(each, sep)).sort()) {
    const last = outermost.at(-1);
    if (!last || !path.startsWith(last)) outermost.push(path);
  }
  return outermost.map((path) => path.slice(0, -1) || sep);
}

/** Real paths, of which none is inside another. */
export const deniedPaths = (setup: WorkspaceSetup): Promise<string[]> => paced(findAll(setup));

/** Likewise, but it throws unless a sandbox can hide them all and still run a command. */
export async function pathsToHide(setup: WorkspaceSetup): Promise<string[]> {
  const paths = await deniedPaths(setup);
  if (paths.some((path) => isWithin(placesOf(setup).workspace, path)))
    throw refusal("a deny rule on read_file covers the whole workspace", "narrow that rule");
  if (paths.length <= MAX_PATHS) return paths;
  throw refusal(
    `deny rules on read_file cover ${paths.length} separate paths, such as ${paths[0]}, and it can hide ${MAX_PATHS}`,
    "deny their folders instead",
  );
}
