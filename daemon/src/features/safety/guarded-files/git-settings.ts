// Which of git's settings a command may change, and how the others are put back in a config file.
import { dirname, resolve, sep } from "node:path";
import { type Setting, kindOfKey, parseGitConfig, settingText } from "../../../base/git-config.ts";
import { isWithin, realPathOf } from "../../../base/real-path.ts";
import { hasGuardedName } from "../../../policy/guarded/names.ts";
import { addressKey } from "../../../policy/guarded/survey.ts";

/** By section. No value of these names a program, a file to load or a place to send a login. */
const harmlessNames: Record<string, string> = {
  core: `repositoryformatversion filemode bare logallrefupdates ignorecase precomposeunicode symlinks
    autocrlf eol safecrlf quotepath longpaths whitespace abbrev commentchar compression preloadindex
    sparsecheckout sparsecheckoutcone untrackedcache commitgraph multipackindex sharedrepository`,
  extensions: "objectformat refstorage worktreeconfig partialclone relativeworktrees",
  user: "name email useconfigonly signingkey",
  author: "name email",
  committer: "name email",
  init: "defaultbranch",
  "remote.*": "fetch push tagopt prune prunetags mirror promisor partialclonefilter gh-resolved",
  branch: "autosetupmerge autosetuprebase sort",
  "branch.*": "merge rebase description vscode-merge-base gh-merge-base",
  submodule: "active fetchjobs",
  "submodule.*": "active branch shallow ignore fetchrecursesubmodules",
  pull: "rebase ff autostash",
  push: "default autosetupremote followtags",
  fetch: "prune prunetags parallel writecommitgraph",
  merge: "ff conflictstyle log stat renames renamelimit autostash",
  rebase: "autostash autosquash updaterefs",
  rerere: "enabled autoupdate",
  commit: "gpgsign verbose cleanup",
  tag: "gpgsign sort",
  diff: "algorithm renames renamelimit colormoved context mnemonicprefix noprefix",
  status: "short branch showuntrackedfiles",
  log: "date decorate follow",
  blame: "ignorerevsfile",
  checkout: "defaultremote",
  index: "sparse",
  gc: "auto autodetach",
  maintenance: "auto",
  http: "postbuffer version",
  receive: "denynonfastforwards",
  lfs: "repositoryformatversion",
  "lfs.*": "access locksverify",
};
const harmlessKeys = new Set(
  Object.entries(harmlessNames).flatMap(([section, names]) =>
    names.split(/\s+/).map((name) => `${section}.${name}`),
  ),
);

/** Any other scheme, and `name::`, makes git start a helper. A leading dash reads as an option. */
const isOrdinaryAddress = (address: string) =>
  !/^[\w+.-]*::|(^|@|:\/\/)\[?-|\p{Cc}/u.test(address) &&
  (!address.includes("://") || /^(https?|git|ssh|file):\/\//.test(address));

export interface Place {
  file: string;
  workspace: string;
}

function isHarmless(setting: Setting, { file, workspace }: Place): boolean {
  const [key, value] = [kindOfKey(setting), setting.value ?? ""];
  if (addressKey.test(key)) return isOrdinaryAddress(value);
  if (key === "submodule.*.update") return /^(checkout|rebase|merge|none)$/.test(value);
  if (key === "core.fsmonitor") return value === "false";
  if (key === "core.worktree") {
    // A submodule's says where it is checked out. Any other would aim git at other files.
    const root = realPathOf(resolve(dirname(file), value));
    const isInside = isWithin(root, workspace) && !hasGuardedName(root.slice(workspace.length));
    return isInside && root !== workspace && file.includes(`${sep}modules${sep}`);
  }
  return harmlessKeys.has(key) || /^(advice|color)\./.test(key);
}

const sectionOf = ({ section, subsection }: Setting) => JSON.stringify([section, subsection]);
const keyOf = (setting: Setting) => sectionOf(setting) + setting.name;
const contentOf = (settings: Setting[]) => settings.map((each) => settingText(each)).join("");

function without(text: string, all: Setting[], dropped: Set<Setting>): string {
  const headersInUse = new Set(
    all.filter((each) => !dropped.has(each)).map(({ header }) => header),
  );
  const spans = new Set(
    [...dropped].flatMap(({ header, span }) =>
      headersInUse.has(header) ? [span] : [header, span],
    ),
  );
  let [kept, at] = ["", 0];
  for (const [start, end] of spans) [kept, at] = [kept + text.slice(at, start), end];
  return kept + text.slice(at);
}

function valuesByKey(settings: Setting[]): Map<string, string> {
  const values = new Map<string, string>();
  for (const each of settings)
    values.set(keyOf(each), (values.get(keyOf(each)) ?? "") + settingText(each));
  return values;
}

export interface Repair {
  /** What the file should hold. */
  text: string;
  /** The keys that were put back, without their subsections, which may hold a token. */
  keys: string[];
}

/** Nothing if only harmless keys differ. Otherwise `after`, with all other keys as in `before`. */
export function repairConfig(before: string, after: string, place: Place): Repair | undefined {
  const [old, now] = [parseGitConfig(before), parseGitConfig(after)];
  if (!old || !now) return { text: before, keys: [] };
  const sections = new Set(now.map(sectionOf));
  // Removing a remote, a branch or a submodule takes all of its keys along.
  const isRemoved = (each: Setting) =>
    /^(remote|branch|submodule)\.\*/.test(kindOfKey(each)) && !sections.has(sectionOf(each));
  const guarded = (settings: Setting[]) => settings.filter((each) => !isHarmless(each, place));
  const [had, has] = [guarded(old).filter((each) => !isRemoved(each)), guarded(now)];
  const [oldValues, newValues] = [valuesByKey(had), valuesByKey(has)];
  const changed = [...had, ...has].filter(
    (each) => oldValues.get(keyOf(each)) !== newValues.get(keyOf(each)),
  );
  if (changed.length === 0) return undefined;

  const keys = [...new Set(changed.map(kindOfKey))];
  const changedKeys = new Set(changed.map(keyOf));
  const isChanged = (each: Setting) => changedKeys.has(keyOf(each));
  const lasting = now.filter((each) => !isChanged(each));
  if (contentOf(lasting) === contentOf(old.filter((each) => !isChanged(each))))
    return { text: before, keys };
  const restored = old.filter(isChanged);
  const kept = without(after, now, new Set(now.filter(isChanged)));
  const text = kept.replace(/[^\n]$/, "$&\n") + contentOf(restored);
  // Cutting a line out could join its neighbours into something new.
  const isAsMeant = contentOf(parseGitConfig(text) ?? []) === contentOf([...lasting, ...restored]);
  return { text: isAsMeant ? text : before, keys };
}

/** The places that a config file says to fetch from or push to. */
export const addressesIn = (text: string): string[] =>
  (parseGitConfig(text) ?? []).flatMap((each) =>
    addressKey.test(kindOfKey(each)) ? (each.value ?? []) : [],
  );
