// Which trees a command deletes, beyond build output and scratch folders.
import { basename, dirname, join, relative, sep } from "node:path";
import { tryStat } from "../../base/files.ts";
import { isWithin } from "../../base/real-path.ts";
import type { Places } from "../places.ts";
import { type Locate, MAX_MATCHES, matchesOf, operandsOf } from "./files.ts";
import type { Command, Script, Trail } from "./script.ts";
import { type Word, here, isOption, programOf, textOf, isUnknown, unknownWord } from "./words.ts";

const anyOf = (names: string) => new RegExp(`^(${names.replaceAll(" ", "|")})$`);

/** Also the names of source folders, under `src`. */
const outputFolder = anyOf(
  "dist build out target obj coverage htmlcov te?mp venv (cmake-)?build[-_](debug|release) " +
    "test-results playwright-report storybook-static",
);
const generated = anyOf(
  String.raw`node_modules _build __pycache__ CMakeFiles .+\.(egg-info|pyc|o|tsbuildinfo|orig|rej|bak|tmp) ` +
    String.raw`\.(angular|build|\w*cache|coverage|dart_tool|gradle|hypothesis|next|nuxt|nyc_output) ` +
    String.raw`\.(output|parcel-cache|svelte-kit|te?mp|tox|turbo|venv|vite|DS_Store) ` +
    String.raw`package-lock\.json pnpm-lock\.yaml yarn\.lock`,
);

const MAX_READINGS = 64;
const MAX_NESTING = 8;
const MAX_MADE = 256;
/** Stands for the name that `mktemp` will choose. */
const FRESH_NAME = "tmp.XXXXXX";
const variable = /\$(?:(\w+)|\{(\w+)(?::?\?[^}]*)?\})/;
const braces = /(?<!\$)\{([^{}]*,[^{}]*)\}/;

/** Whether a path from the workspace is named as output is. That spares a question, and proves nothing. */
export function isBuildOutput(path: string): boolean {
  const names = path.split(sep);
  const output = names.findIndex((name) => outputFolder.test(name));
  return (
    (output >= 0 && !names.slice(0, output).includes("src")) ||
    names.some((name) => generated.test(name))
  );
}

export class Deletes {
  private made: { path: string; by: Command }[] | undefined;

  constructor(
    private readonly script: Script,
    private readonly locate: Locate,
    private readonly places: Places,
  ) {}

  /** The trees that it deletes, build output and scratch aside. Undefined stands for an unknown one. */
  treesOf(command: Command): (string | undefined)[] {
    const { words } = command;
    const program = programOf(words);
    if (program === "find")
      return / -(delete|exec(dir)? rm)( |$)/.test(textOf(words)) ? this.treesFound(command) : [];
    const isRecursive = words.some(({ text }) => /^(-[a-zA-Z]*[rR]|--r)/.test(text));
    if (program !== "rimraf" && !(program === "rm" && isRecursive)) return [];
    return operandsOf(words).flatMap((word) => {
      const finder = this.finderOf(command, word);
      return finder ? this.treesFound(finder) : this.preciousOf(word, command);
    });
  }

  /** Whether a path, as this command would see it, is in a temp folder and no part of the workspace. */
  isScratch(word: Word, command: Command): boolean {
    return this.pathsOf(word, command).every((path) => path !== undefined && this.isInTemp(path));
  }

  /** The `find` whose results an operand stands for. */
  private finderOf({ wrapper }: Command, word: Word): Command | undefined {
    if (!wrapper || (!isUnknown(word) && word.text !== "{}")) return undefined;
    const { commands } = this.script;
    const source = programOf(wrapper.words) === "xargs" && commands[commands.indexOf(wrapper) - 1];
    return [wrapper, source || undefined].find((each) => each && programOf(each.words) === "find");
  }

  private treesFound(command: Command): (string | undefined)[] {
    const { words } = command;
    const tests = textOf(words);
    const isOutput = (branch: string) => {
      const name = /(?<!!|-not) -name (\S+)/.exec(branch)?.[1] ?? "";
      return generated.test(name) || outputFolder.test(name);
    };
    if (!/(!|-not) \(/.test(tests) && tests.split(/ -or?(?= )/).every(isOutput)) return [];
    const firstTest = words.findIndex((word) => isOption(word) || /^[(!]$/.test(word.text));
    const roots = words.slice(1, firstTest < 0 ? undefined : firstTest);
    return roots.length === 0
      ? [undefined]
      : roots.flatMap((root) => this.preciousOf(root, command));
  }

  private preciousOf(word: Word, command: Command): (string | undefined)[] {
    const precious = this.pathsOf(word, command).filter((path) => {
      if (path === undefined || isWithin(this.places.workspace, path)) return true;
      if (!isWithin(path, this.places.workspace)) return !this.isInTemp(path);
      if (isBuildOutput(relative(this.places.workspace, path))) return false;
      // A plain file is no tree, whatever the flags.
      const stats = tryStat(path);
      return stats
        ? !stats.isFile()
        : !this.makersOf(path, command).some(({ words }) => programOf(words) === "mkdir");
    });
    return precious.flatMap((path) => {
      if (!path || !/[*?[]/.test(path)) return [path];
      // All that a folder holds is as good as the folder. Its name may have brackets, too.
      const matches = /^\.?\*$/.test(basename(path)) ? matchesOf(dirname(path)) : matchesOf(path);
      return matches.length < MAX_MATCHES ? [path, ...matches] : [undefined];
    });
  }

  private isInTemp(path: string): boolean {
    const { workspace, temp } = this.places;
    return (
      !isWithin(path, workspace) &&
      !isWithin(workspace, path) &&
      temp.some((folder) => isWithin(path, folder) && !/^\*?$/.test(relative(folder, path)))
    );
  }

  /** The earlier commands that may make this folder. */
  private makersOf(folder: string, command: Command): Command[] {
    const { commands } = this.script;
    this.made ??= commands
      .filter(({ words }) => /^(mkdir|cp|mv|rsync|git (clone|init|worktree)) /.test(textOf(words)))
      .flatMap((by) => operandsOf(by.words).map((word) => ({ word, by })))
      .slice(0, MAX_MADE)
      .flatMap(({ word, by }) =>
        this.readingsOf(word).map((each) => ({
          path: this.locate(each, this.resolved(by.trail)) ?? "",
          by,
        })),
      );
    return this.made
      .filter(
        ({ path, by }) =>
          isWithin(path, folder) && commands.indexOf(by) < commands.indexOf(command),
      )
      .map(({ by }) => by);
  }

  /** Undefined stands for a path that only running the command would tell. */
  pathsOf(word: Word, command: Command): (string | undefined)[] {
    const trail = this.resolved(command.trail);
    const folder = trail.length > 0 && this.locate(here, trail);
    // After a `cd` that fails, the rest runs where the shell was.
    const mayFail =
      folder &&
      !tryStat(folder) &&
      !folder.endsWith(FRESH_NAME) &&
      !this.makersOf(folder, command).some((maker) => maker.trail.length < trail.length);
    return this.readingsOf(word).map((each) => this.locate(each, mayFail ? [unknownWord] : trail));
  }

  private resolved(trail: Trail): Trail {
    return trail.map((word) => {
      const [reading = word, other] = this.readingsOf(word);
      return other ? word : reading;
    });
  }

  /** Each text that a word may come to, by the script's own variables and the usual idioms. */
  private readingsOf(word: Word): Word[] {
    if (word.kind !== "computed" || isUnknown(word)) return [word];
    const { workspace, temp } = this.places;
    const [tempFolder = "$"] = temp;
    const expandOnce = (text: string): string[] => {
      const known = text
        .replace(/^\$\(mktemp( [^()]*)?\)/, () => join(tempFolder, FRESH_NAME))
        .replace(/^\$(TMPDIR\b|\{TMPDIR(:-\/tmp)?\})(?=\/)/, () => tempFolder)
        .replace(/^\$(PWD\b|\{PWD\}|\(pwd\))(?=\/)/, ".")
        .replace(/^\$\(git rev-parse --show-toplevel\)/, () => workspace);
      const [use, bare, braced] = variable.exec(known) ?? [];
      const [list, items] = braces.exec(known) ?? [];
      const values = use ? this.script.variables.get(bare ?? braced ?? "") : items?.split(",");
      return values?.map((value) => known.replace(use ?? list ?? "", () => value)) ?? [known];
    };
    let texts = [word.text];
    for (let depth = 0; depth < MAX_NESTING; depth++) {
      texts = texts.flatMap(expandOnce);
      if (texts.length > MAX_READINGS || texts.join("").length > MAX_READINGS * 1024) return [word];
    }
    const isClear = texts.every((text) => /^(?!~[^/])[^$`{\s]+$/.test(text));
    return isClear ? texts.map((text) => ({ ...word, text, kind: "pattern" })) : [word];
  }
}
