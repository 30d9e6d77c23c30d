// The package caches that a command may write. It could not make a missing one, so Orca does.
import { existsSync } from "node:fs";
import { isAbsolute, join, relative, sep } from "node:path";
import type { Environment } from "#protocol";
import { ensureFolder, namesIn } from "../base/files.ts";
import { findProgram } from "../base/find-program.ts";
import { cachesByProgram } from "../base/package-caches.ts";
import { isWithin, realPathOf } from "../base/real-path.ts";

/** A project brings these with it, at its top or in a part such as `android/`. */
const wrappers = ["mvnw", "gradlew"];
const MAX_PROJECT_PARTS = 200;

/** Beside a program's name, the words of a command and the files of a project that show its use. */
const signsByProgram: Record<string, string[]> = {
  npm: ["npx", "package.json"],
  pnpm: ["pnpx", "pnpm-lock.yaml"],
  yarn: ["yarn.lock"],
  bun: ["bunx", "bun.lock", "bun.lockb"],
  cargo: ["Cargo.toml"],
  go: ["go.mod"],
  mvn: ["pom.xml", "mvnw"],
  gradle: ["build.gradle", "build.gradle.kts", "gradlew"],
  dotnet: ["global.json", "Directory.Build.props"],
};

/** Whether making it would put a tool's own folder, such as `.cargo`, in a home that has none. */
function wouldClutter(folder: string, home: string): boolean {
  if (!isWithin(folder, home)) return false;
  const [top = ""] = relative(home, folder).split(sep);
  return top !== ".cache" && !existsSync(join(home, top));
}

export interface Caches {
  /** Real paths. Some may not exist yet. */
  folders: string[];
  /** Makes those that this script is the first to need. */
  prepareFor(script: string): void;
}

/** The caches of the tools at hand, and no others, since each adds a mount to every command. */
export function prepareCaches(home: string, workspace: string, env: Environment): Caches {
  const parts = [".", ...namesIn(workspace).slice(0, MAX_PROJECT_PARTS)];
  const isInProject = (name: string) =>
    parts.some((part) => existsSync(join(workspace, part, name)));
  const isAtHand = (name: string) =>
    wrappers.includes(name) ? isInProject(name) : findProgram(name, env.PATH);

  const folders: string[] = [];
  const awaited = new Map<string, string[]>();
  for (const [names, ...caches] of cachesByProgram(home, env)) {
    const programs = names.split(" ");
    if (!programs.some(isAtHand)) continue;
    const files = programs.flatMap((name) => signsByProgram[name] ?? []);
    for (const folder of caches.filter((each) => isAbsolute(each))) {
      if (wouldClutter(folder, home) && !files.some(isInProject))
        awaited.set(folder, [...programs, ...files]);
      else if (!ensureFolder(folder)) continue;
      folders.push(realPathOf(folder));
    }
  }

  return {
    folders,
    prepareFor(script) {
      const words = new Set(script.split(/[^\w.-]+/));
      for (const [folder, signs] of awaited) {
        const isNeeded = signs.some((sign) => words.has(sign) || existsSync(join(workspace, sign)));
        if (isNeeded && ensureFolder(folder)) awaited.delete(folder);
      }
    },
  };
}
