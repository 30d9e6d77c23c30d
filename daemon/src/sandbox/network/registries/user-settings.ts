// The user's own programs, files and variables. They decide what a command may reach, and the programs
// run outside the sandbox, so nothing here may be something that a command or a project can change.
import { execFile } from "node:child_process";
import { readFileSync, readdirSync, statSync } from "node:fs";
import { devNull } from "node:os";
import { delimiter, isAbsolute, join, sep } from "node:path";
import type { Environment } from "#protocol";
import { isWithin, realPathOf } from "../../../base/real-path.ts";
import { decodeText } from "../../../base/text.ts";

const TIMEOUT_MS = 10_000;
/** For changes in files that only the program knows of. */
const ANSWER_LIFE_MS = 10 * 60_000;
const MAX_FILE_BYTES = 1024 * 1024;

/** These load code into a program, also by a name that leads to no folder. */
const LOADERS =
  /^(NODE_OPTIONS|NODE_PATH|PYTHON.*|RUBYOPT|RUBYLIB|BASH_ENV|ENV|LD_PRELOAD|DYLD_.*)$/;
/** Under `npm run` and its like, these hold what the project's own `.npmrc` says. */
const FROM_RUNNER = /^p?npm_|^YARN_REGISTRY$/;

/** No download of a missing version by a shim, no check for updates, no telemetry and no log. */
const OFFLINE = {
  COREPACK_ENABLE_NETWORK: "0",
  // Its shims would run a copy from this cache, which commands can write.
  COREPACK_HOME: devNull,
  GOTOOLCHAIN: "local",
  GO_TELEMETRY_CHILD: "2",
  MISE_OFFLINE: "1",
  MISE_NOT_FOUND_AUTO_INSTALL: "0",
  PIP_DISABLE_PIP_VERSION_CHECK: "1",
  PROTO_AUTO_INSTALL: "false",
  YARN_ENABLE_NETWORK: "0",
  YARN_IGNORE_PATH: "1",
  npm_config_logs_max: "0",
  npm_config_update_notifier: "false",
};

export type Paths = (string | undefined)[];

interface Question {
  programs: string[];
  args: string[];
  /** The files and the variables that the answer depends on. */
  files: Paths;
  variables: RegExp;
}

const answers = new Map<string, Promise<string | undefined>>();

function run(program: string, args: string[], env: Environment): Promise<string | undefined> {
  // The root is in no project, so no project's settings or choice of version apply.
  const options = { cwd: sep, env, timeout: TIMEOUT_MS, killSignal: "SIGKILL" as const };
  return new Promise((resolve) => {
    execFile(program, args, options, (error, out) => resolve(error ? undefined : out)).stdin?.end();
  });
}

function sizeOfFile(path: string): number | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() ? stats.size : undefined;
  } catch {
    return undefined;
  }
}

export class UserSettings {
  readonly env: Environment;
  private readonly writable: string[];
  private readonly path: string[];
  private readonly found = new Map<string, string | undefined>();

  constructor({ PATH = "", ...env }: Environment, writable: string[]) {
    this.writable = writable.flatMap((folder) => [folder, realPathOf(folder)]);
    this.path = PATH.split(delimiter).filter((folder) => this.isOwn(folder));
    const isUnderRunner = Boolean(env.npm_execpath ?? env.npm_lifecycle_event);
    const own = Object.entries(env).filter(
      ([name, value]) =>
        !LOADERS.test(name) &&
        !(isUnderRunner && FROM_RUNNER.test(name)) &&
        !this.namesWritable(value),
    );
    this.env = { ...Object.fromEntries(own), PATH: this.path.join(delimiter) };
  }

  /** A path in the folder that `variable` names, or else in the `usual` folder of the home. */
  pathIn(variable: string, usual: string, name: string): string | undefined {
    const folder = this.env[variable] || this.inHome(usual);
    return folder && join(folder, name);
  }

  inHome(name: string): string | undefined {
    return this.env.HOME && join(this.env.HOME, name);
  }

  /** Tools on macOS differ on which of the two folders they use. */
  inConfig(name: string): Paths {
    const onMac = process.platform === "darwin" ? ["Application Support", "Preferences"] : [];
    return [
      this.pathIn("XDG_CONFIG_HOME", ".config", name),
      ...onMac.map((folder) => this.inHome(join("Library", folder, name))),
    ];
  }

  filesIn(folder: string | undefined): Paths {
    try {
      return folder ? readdirSync(folder).map((name) => join(folder, name)) : [];
    } catch {
      return [];
    }
  }

  find(name: string): string | undefined {
    if (!this.found.has(name)) {
      const files = this.path.map((folder) => join(folder, name));
      this.found.set(
        name,
        files.find((file) => sizeOfFile(file) !== undefined && this.isOwn(file)),
      );
    }
    return this.found.get(name);
  }

  /** The texts of those files that exist, with `${VARIABLE}` filled in. */
  read(files: Paths): string[] {
    return files.flatMap((path) => {
      if (!path || (sizeOfFile(path) ?? Infinity) > MAX_FILE_BYTES || !this.isOwn(path)) return [];
      return decodeText(readFileSync(path)).replaceAll(
        /\$\{(?:env\.)?(\w+)(?::?-([^}]*))?\}/g,
        (_, name: string, usual = "") => this.env[name] || usual,
      );
    });
  }

  /** The matching variables as lines of a file, named by the pattern's first group if it has one. */
  variables(pattern: RegExp): string {
    return Object.entries(this.env)
      .flatMap(([name, value]) => {
        const match = pattern.exec(name);
        return match ? `${(match[1] ?? name).toLowerCase()}=${value}` : [];
      })
      .sort()
      .join("\n");
  }

  /** What the first installed program answers. Where it cannot be asked, its settings stand in. */
  async ask({ programs, args, files, variables }: Question): Promise<string> {
    const settings = [this.variables(variables), ...this.read(files)].join("\n");
    const program = programs.map((name) => this.find(name)).find(Boolean);
    const readsOwnFiles = this.env.HOME && files.every((path) => !path || this.isOwn(path));
    if (!program || !readsOwnFiles) return settings;
    const key = JSON.stringify([program, args, this.env.HOME, settings]);
    if (!answers.has(key)) {
      answers.set(key, run(program, args, { ...this.env, ...OFFLINE }));
      setTimeout(() => answers.delete(key), ANSWER_LIFE_MS).unref();
    }
    return (await answers.get(key)) ?? settings;
  }

  private isOwn(path: string): boolean {
    const forms = isAbsolute(path) ? [join(path), realPathOf(path)] : [];
    return (
      forms.length > 0 &&
      !forms.some((form) => this.writable.some((folder) => isWithin(form, folder)))
    );
  }

  private namesWritable(value = ""): boolean {
    const parts = new Set([value, ...value.split(delimiter), ...value.split(/[\s:=,]/)]);
    return [...parts].some((part) => isAbsolute(part) && !this.isOwn(part));
  }
}
