import { join } from "node:path";
import type { Environment } from "#protocol";

/** Downloads and build results, by the programs that keep them. None is on PATH or holds settings. */
export function cachesByProgram(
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
