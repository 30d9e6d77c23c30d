// Finds all that git, Orca, other agents and editors would run or obey in a workspace.
import { basename, dirname, join, resolve } from "node:path";
import { type Setting, kindOfKey, parseGitConfig } from "../../base/git-config.ts";
import { against, isWithin } from "../../base/real-path.ts";
import { expandHome } from "../places.ts";
import { firstNameOf, hookManagers, hookNames, settingsPaths } from "./names.ts";
import { Reader } from "./reader.ts";

const MAX_INCLUDES = 200;
/** Git runs these without being asked to, also for Orca. */
const programKey =
  /^(filter\.\*\.\w+|diff\.\*\.(command|textconv)|diff\.external|merge\.\*\.driver|hook\.\*\.command|core\.(fsmonitor|sshcommand|askpass|pager|editor)|(credential|gpg)(\.\*)?\.(helper|program))$/;
/** Their values say where to fetch from or push to. */
export const addressKey =
  /^(remote\.\*\.(url|pushurl)|submodule\.\*\.url|branch\.\*\.(remote|pushremote)|remote\.pushdefault)$/;

export interface Scope {
  workspace: string;
  home: string;
  /** Where commands can write. */
  writable: string[];
  /** The system's and the user's git config files. */
  userConfigs: string[];
  /** More folders of the workspace that may hold a repository or settings. */
  folders: string[];
}

export interface FoundSetting extends Setting {
  file: string;
}

export class Survey extends Reader {
  /** By git folder: its settings, and those of the files that they include. */
  readonly repositories = new Map<string, FoundSetting[]>();
  readonly userSettings: FoundSetting[];
  /** The folder that holds the workspace's own objects and config. */
  readonly commonDir: string | undefined;
  private readonly checkouts = new Map<string, string | undefined>();
  /** The git folders, and folders of submodules, that are or will be read. */
  private readonly met = new Set<string>();
  /** One repository may lead to the next, in a chain longer than the stack. */
  private readonly later: (() => unknown)[] = [];

  constructor(readonly scope: Scope) {
    super(scope.writable);
    const { workspace, userConfigs, folders } = scope;
    this.userSettings = userConfigs.flatMap((file) => this.config(file, workspace));
    this.commonDir = this.checkout(workspace);
    for (const folder of folders) this.checkout(folder);
    for (const step of this.later) step();
  }

  /** Gives the common git folder, if it is a checkout. */
  private checkout(root: string): string | undefined {
    if (this.checkouts.has(root)) return this.checkouts.get(root);
    this.checkouts.set(root, undefined);
    const isWorkspace = root === this.scope.workspace;
    if (!isWorkspace && !(this.canChange(root) && this.look(root)?.isDirectory())) return undefined;
    // The workspace's own listing changes too often to depend on.
    const names = isWorkspace ? undefined : this.list(root, root).map((name) => name.toLowerCase());
    const has = (name: string) =>
      names ? names.includes(name.toLowerCase()) : this.look(join(root, name)) !== undefined;

    const gitDir = has(".git") ? this.gitDirOf(root) : undefined;
    const commonDir = gitDir && this.repository(gitDir, root);
    this.checkouts.set(root, commonDir);
    if (has("HEAD") && (has("commondir") || (has("objects") && has("refs")))) this.repository(root);
    for (const path of settingsPaths)
      if (!names || has(firstNameOf(path))) this.tree(join(root, path), root);
    return commonDir;
  }

  private gitDirOf(root: string): string | undefined {
    const dotGit = this.follow(join(root, ".git"), root);
    return this.look(dotGit)?.isDirectory() ? dotGit : this.pointer(dotGit, root, "gitdir: ");
  }

  private pointer(file: string, owner: string, prefix = ""): string | undefined {
    const target = pointerTarget(file, this.file(file, { role: "pointer", owner }), prefix);
    return target && this.follow(target, owner);
  }

  /** `root` is its checkout, if known. Gives the common folder. */
  private repository(gitDir: string, root?: string): string {
    const commonDir = this.pointer(join(gitDir, "commondir"), gitDir) ?? gitDir;
    const isNew = !this.repositories.has(commonDir);
    if (isNew) this.repositories.set(commonDir, this.config(join(commonDir, "config"), commonDir));
    const own = [
      ...(this.repositories.get(commonDir) ?? []),
      ...this.config(join(gitDir, "config.worktree"), gitDir),
    ];
    this.hooks(join(commonDir, "hooks"), commonDir, root);
    for (const setting of [...this.userSettings, ...own]) this.obey(setting, gitDir, root);
    if (root === undefined) {
      const named = own.findLast((setting) => kindOfKey(setting) === "core.worktree")?.value;
      if (named) this.later.push(() => this.checkout(resolve(gitDir, named)));
    }
    this.modules(join(gitDir, "modules"), gitDir);
    if (isNew) this.later.push(() => this.worktrees(commonDir));
    return commonDir;
  }

  private meet(gitDir: string): void {
    if (this.met.has(gitDir)) return;
    this.met.add(gitDir);
    this.later.push(() => this.repositories.has(gitDir) || this.repository(gitDir));
  }

  /** Guards what a setting leads git to. */
  private obey(setting: Setting, gitDir: string, root: string | undefined): void {
    const [key, value, from] = [kindOfKey(setting), setting.value, root ?? gitDir];
    if (!value) return;
    const pathOf = (word: string) => against(from, expandHome(word, this.scope.home));
    if (key === "core.hookspath") this.hooks(pathOf(value), from, root);
    if (programKey.test(key)) {
      const words = value.split(/[\s"'!;&|]+/).filter((word) => /^[^-%].*[./]|\//.test(word));
      for (const place of words.map((word) => this.follow(pathOf(word), from)))
        if (this.canChange(place)) this.file(place, { role: "plain", owner: from });
    }
    // A push to a folder runs the hooks of the repository there.
    const folder = addressKey.test(key) && value.replace(/^file:\/\//, "");
    if (!folder || !/^[^:]*[./][^:]*$/.test(folder)) return;
    const place = resolve(pathOf(folder));
    if (!this.canChange(place)) return;
    for (const each of [place, join(place, ".git"), `${place}.git`].map((path) =>
      this.follow(path, from),
    ))
      if (this.look(join(each, "HEAD"))) this.meet(each);
  }

  private hooks(path: string, owner: string, root: string | undefined): void {
    const folder = this.follow(path, owner);
    if (isWithin(root ?? owner, folder))
      for (const name of hookNames) this.tree(join(folder, name), owner);
    else this.tree(folder, owner);
    if (!root) return;
    // Husky's hooks in `_` run those of the same name beside it.
    if (basename(folder) === "_") this.hooks(dirname(folder), owner, root);
    const scripts = hookNames.map((name) => this.entries.get(join(folder, name))?.bytes ?? "");
    for (const { sign, paths } of hookManagers)
      if (scripts.some((script) => sign.test(script.toString())))
        for (const name of paths) this.tree(join(root, name), root);
  }

  /** Conditions are not tested, since a command can make any of them true. */
  private config(file: string, owner: string, seen = new Set<string>()): FoundSetting[] {
    const real = this.follow(file, owner);
    if (seen.has(real) || seen.size > MAX_INCLUDES) return [];
    seen.add(real);
    const settings = parseGitConfig(this.file(real, { role: "config", owner }) ?? "") ?? [];
    return settings.flatMap((setting) => {
      const { section, name, value } = setting;
      if (!/^include(if)?$/.test(section) || name !== "path" || !value)
        return { ...setting, file: real };
      return this.config(against(dirname(file), expandHome(value, this.scope.home)), owner, seen);
    });
  }

  /** A submodule's name may hold slashes. */
  private modules(path: string, owner: string): void {
    const folder = this.follow(path, owner);
    if (this.met.has(folder)) return;
    this.met.add(folder);
    for (const name of this.list(folder, owner)) {
      const inner = this.follow(join(folder, name), owner);
      if (this.look(join(inner, "HEAD"))) this.meet(inner);
      else this.later.push(() => this.modules(inner, owner));
    }
  }

  private worktrees(commonDir: string): void {
    const folder = this.follow(join(commonDir, "worktrees"), commonDir);
    for (const name of this.list(folder, commonDir)) {
      const gitDir = this.follow(join(folder, name), commonDir);
      this.repository(gitDir);
      const dotGit = this.pointer(join(gitDir, "gitdir"), gitDir);
      if (dotGit && this.look(dotGit)?.isFile()) this.checkout(dirname(dotGit));
    }
  }
}

/** The path that the text of one of git's one-line files names. */
export function pointerTarget(file: string, text = "", prefix = ""): string | undefined {
  const line = text.replace(/[\r\n]+$/, "");
  return line && line.startsWith(prefix)
    ? against(dirname(file), line.slice(prefix.length))
    : undefined;
}
