// What the snapshots of a workspace hold, and what they leave out.
import { type Stats, readFileSync, readdirSync } from "node:fs";
import { join, posix } from "node:path";
import ignore, { type Ignore } from "ignore";
import { decodeText } from "../../base/text.ts";
import { MAX_EDITABLE_BYTES } from "../../workspace/file.ts";
import { lstatIfAny } from "./versions.ts";

export interface Limits {
  entries: number;
  bytes: number;
}

/** A workspace, as far as snapshots care. */
export interface Area {
  root: string;
  orcaHome: string;
  /** A home folder or `/`, where other programs write all the time. */
  isHome: boolean;
}

export const limitsOf = ({ isHome }: Area): Limits =>
  isHome ? { entries: 10_000, bytes: 64 * 2 ** 20 } : { entries: 200_000, bytes: 512 * 2 ** 20 };

const MAX_IGNORED_FILE_BYTES = 2 ** 20;
const MAX_IGNORED_FOLDER_ENTRIES = 200;

const names = (list: string) => new Set(list.split(" "));
const neverSource = names(
  ".git .hg .svn .jj node_modules bower_components .venv __pycache__ .tox .mypy_cache .pytest_cache " +
    ".ruff_cache .gradle .next .nuxt .svelte-kit .turbo .parcel-cache .terraform .dart_tool",
);
/** These may hold source, so in a repository they are left out only where git ignores them. */
const usuallyBuilt = names("build dist out target obj coverage venv .cache _build DerivedData");
const builtIfIgnored = names("bin lib vendor deps Pods Library Temp");
const markersOfCaches = names("CACHEDIR.TAG pyvenv.cfg");
const ofTheSystem = names("Library AppData snap proc sys dev run tmp var");

/** Paths are relative to the root. It remembers ignore files, so each scan makes its own. */
export class Coverage {
  private readonly rules = new Map<string, Ignore | undefined>();

  constructor(private readonly area: Area) {}

  hasFile(path: string, stats: Stats): boolean {
    if (posix.basename(path) === ".git" || (!stats.isFile() && !stats.isSymbolicLink()))
      return false;
    if (stats.size <= MAX_IGNORED_FILE_BYTES) return true;
    return stats.size <= MAX_EDITABLE_BYTES && !this.isIgnored(path);
  }

  /** The names in a folder that has not been covered so far, if it is to be. */
  namesInNewFolder(path: string): string[] | undefined {
    const { root, orcaHome, isHome } = this.area;
    const [name, absolute] = [posix.basename(path), join(root, path)];
    if (!path) return readdirSync(absolute);
    if (neverSource.has(name) || absolute === orcaHome) return undefined;
    if (isHome && path === name && (name.startsWith(".") || ofTheSystem.has(name)))
      return undefined;
    const isIgnored = this.isIgnored(`${path}/`);
    if (usuallyBuilt.has(name) && (isIgnored || !this.isInRepository(path))) return undefined;
    if (isIgnored && (builtIfIgnored.has(name) || isLarge(absolute))) return undefined;
    const inside = readdirSync(absolute);
    return inside.some((each) => markersOfCaches.has(each)) ? undefined : inside;
  }

  private isInRepository(path: string): boolean {
    return foldersAbove(path).some((folder) => lstatIfAny(join(this.area.root, folder, ".git")));
  }

  /** As in git, the nearest file with a rule for the path decides. */
  private isIgnored(path: string): boolean {
    for (const folder of foldersAbove(path).reverse()) {
      const verdict = this.rulesIn(folder)?.test(folder ? path.slice(folder.length + 1) : path);
      if (verdict?.ignored || verdict?.unignored) return verdict.ignored;
    }
    return false;
  }

  private rulesIn(folder: string): Ignore | undefined {
    if (!this.rules.has(folder)) {
      const texts = [".git/info/exclude", ".gitignore"]
        .map((name) => join(this.area.root, folder, name))
        .filter((file) => lstatIfAny(file)?.isFile())
        .map((file) => decodeText(readFileSync(file)));
      const options = { ignoreCase: false, allowRelativePaths: true };
      this.rules.set(folder, texts.length > 0 ? ignore(options).add(texts.join("\n")) : undefined);
    }
    return this.rules.get(folder);
  }
}

/** From the root, which is the empty path, down to the path's own folder. */
export function foldersAbove(path: string): string[] {
  const parts = path.replace(/\/$/, "").split("/");
  return parts.map((_, depth) => parts.slice(0, depth).join("/"));
}

function isLarge(folder: string): boolean {
  const folders = [folder];
  let entries = 0;
  for (const each of folders) {
    const inside = readdirSync(each, { withFileTypes: true });
    entries += inside.length;
    if (entries > MAX_IGNORED_FOLDER_ENTRIES) return true;
    for (const entry of inside) if (entry.isDirectory()) folders.push(join(each, entry.name));
  }
  return false;
}
