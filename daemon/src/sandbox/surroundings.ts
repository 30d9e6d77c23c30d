// What everyday work needs outside the workspace, and what there would let a command out.
import { existsSync, mkdirSync } from "node:fs";
import { isAbsolute, join, sep } from "node:path";
import type { Environment } from "#protocol";
import { namesIn } from "../base/files.ts";
import { realPathOf } from "../base/real-path.ts";
import { mainCheckoutOf, repositoryOf } from "../base/repository.ts";
import { findProgram } from "./detect.ts";

/** A project brings these with it, at its top or in a part such as `android/`. */
const wrappers = ["mvnw", "gradlew"];
const MAX_PROJECT_PARTS = 200;

/** Downloads and build results, by the programs that keep them. None is on PATH or holds settings. */
function cachesByProgram(
  home: string,
  env: Environment,
): [programs: string, ...folders: string[]][] {
  const isMac = process.platform === "darwin";
  const xdgCache = env.XDG_CACHE_HOME || join(home, ".cache");
  const cache = isMac ? join(home, "Library/Caches") : xdgCache;
  const data = isMac ? join(home, "Library") : env.XDG_DATA_HOME || join(home, ".local/share");
  const cargo = env.CARGO_HOME || join(home, ".cargo");
  const go = env.GOPATH?.split(":")[0] || join(home, "go");
  const gradle = env.GRADLE_USER_HOME || join(home, ".gradle");
  return [
    [
      "npm",
      env.npm_config_cache || env.NPM_CONFIG_CACHE || join(home, ".npm"),
      join(cache, "node-gyp"),
    ],
    ["pnpm", join(data, "pnpm/store"), join(cache, "pnpm")],
    [
      "yarn",
      env.YARN_CACHE_FOLDER || join(cache, isMac ? "Yarn" : "yarn"),
      join(home, ".yarn/berry"),
    ],
    ["pnpm yarn", env.COREPACK_HOME || join(xdgCache, "node/corepack")],
    ["bun", join(home, ".bun/install/cache")],
    ["deno", env.DENO_DIR || join(cache, "deno")],
    ["pip pip3 python3", env.PIP_CACHE_DIR || join(cache, "pip")],
    ["uv", env.UV_CACHE_DIR || join(xdgCache, "uv")],
    ["poetry", join(cache, "pypoetry")],
    ["cargo", join(cargo, "registry"), join(cargo, "git")],
    [
      "go",
      env.GOCACHE || join(cache, "go-build"),
      env.GOMODCACHE || join(go, "pkg/mod"),
      join(go, "pkg/sumdb"),
    ],
    ["mvn mvnw", join(home, ".m2/repository"), join(home, ".m2/wrapper")],
    [
      "gradle gradlew",
      ...["caches", "wrapper", "daemon", "native", ".tmp"].map((name) => join(gradle, name)),
    ],
    ["dotnet", join(home, ".nuget/packages")],
    ["composer", join(cache, "composer")],
    ["ccache", env.CCACHE_DIR || join(cache, "ccache")],
    ["zig", join(xdgCache, "zig")],
  ];
}

/** Returns whether the folder is now there. */
function ensureFolder(path: string): boolean {
  try {
    mkdirSync(path, { recursive: true });
    return true;
  } catch {
    return false;
  }
}

/**
 * The caches of the tools at hand, and no others, since each adds a mount to every command.
 * A missing one is made, since a command could not make it.
 */
export function prepareCaches(home: string, workspace: string, env: Environment): string[] {
  const parts = namesIn(workspace).slice(0, MAX_PROJECT_PARTS);
  const isAtHand = (name: string) =>
    wrappers.includes(name)
      ? [".", ...parts].some((part) => existsSync(join(workspace, part, name)))
      : findProgram(name, env.PATH);
  return cachesByProgram(home, env)
    .filter(([programs]) => programs.split(" ").some(isAtHand))
    .flatMap(([, ...folders]) => folders)
    .filter((folder) => isAbsolute(folder) && ensureFolder(folder))
    .map((folder) => realPathOf(folder));
}

/** The folders that a commit writes, and the files in them that decide what git runs. */
export function prepareGitFolders(workspace: string): { writable: string[]; frozen: string[] } {
  const repository = repositoryOf(workspace);
  if (repository?.root !== workspace) return { writable: [], frozen: [] };
  const { gitDir, commonDir } = repository;
  const dotGit = join(workspace, ".git");
  // A command can write these pointers, so they open only a folder that is plainly this checkout's.
  const isSubmodule = gitDir.includes(`${sep}.git${sep}modules${sep}`);
  const own = mainCheckoutOf(repository)
    ? commonDir
    : isSubmodule || gitDir === dotGit
      ? gitDir
      : undefined;
  if (!own) return { writable: [], frozen: [dotGit] };

  ensureFolder(join(own, "hooks"));
  const inEach = (parent: string, names: string[]) =>
    namesIn(join(own, parent)).flatMap((entry) =>
      names.map((name) => join(own, parent, entry, name)),
    );
  return {
    writable: own === dotGit ? [] : [own],
    frozen: [
      ...["hooks", "config", "config.worktree"].map((name) => join(own, name)),
      ...inEach("modules", ["hooks", "config"]),
      ...(gitDir === dotGit
        ? []
        : [dotGit, join(gitDir, "commondir"), join(gitDir, "config.worktree")]),
    ],
  };
}

/** Container engines, the system and session buses, terminal multiplexers, displays and key agents. */
export function socketsOf(home: string, env: Environment): string[] {
  const uid = process.getuid?.();
  const unixPath = (address = "") => /^unix:(?:\/\/|path=)([^,;]+)/.exec(address)?.[1];
  const sockets = [
    ...["docker.sock", "docker", "containerd", "podman", "crio", "libvirt", "lxd", "incus"].map(
      (name) => `/var/run/${name}`,
    ),
    ...["dbus", "systemd/private", "snapd.socket", "screen", `user/${uid}`].map(
      (name) => `/run/${name}`,
    ),
    ...[".docker/run", ".docker/desktop", ".colima", ".orbstack/run", ".screen"].map((name) =>
      join(home, name),
    ),
    `/tmp/tmux-${uid}`,
    "/tmp/.X11-unix",
    env.TMUX_TMPDIR && join(env.TMUX_TMPDIR, `tmux-${uid}`),
    env.TMUX?.split(",")[0],
    env.SSH_AUTH_SOCK,
    env.VSCODE_IPC_HOOK_CLI,
    env.VSCODE_GIT_IPC_HANDLE,
    unixPath(env.DOCKER_HOST),
    unixPath(env.DBUS_SESSION_BUS_ADDRESS),
  ];
  return [
    ...new Set(sockets.flatMap((path) => (path && isAbsolute(path) ? realPathOf(path) : []))),
  ];
}
