// The commands that probably build and test a project, from the files at its top.
import { join } from "node:path";
import { jsonOrNothing } from "#protocol";
import { kindOf, textOrEmpty } from "../../../base/files.ts";
import { findProgram } from "../../../base/find-program.ts";
import { isTable } from "../../../config/toml.ts";

const usualTasks = ["build", "test", "lint", "check", "typecheck"];

const runnersByLockFile = {
  "pnpm-lock.yaml": "pnpm",
  "yarn.lock": "yarn",
  "bun.lock": "bun",
  "bun.lockb": "bun",
};

const commandsByFile: Record<string, string[]> = {
  "Cargo.toml": ["cargo build", "cargo test"],
  "go.mod": ["go build ./...", "go test ./..."],
  "pom.xml": ["mvn test"],
  gradlew: ["./gradlew test"],
  "CMakeLists.txt": ["cmake -B build && cmake --build build"],
  "mix.exs": ["mix test"],
  "Package.swift": ["swift test"],
  "deno.json": ["deno test"],
  ".rspec": ["bundle exec rspec"],
  "tox.ini": ["tox"],
};

const pytestFiles = ["pytest.ini", "conftest.py"];
const pytestCommands = [".venv/bin/pytest", "pytest", "python3 -m pytest", "python -m pytest"];

const otherManifest =
  /^(readme(\.\w+)?|package\.json|pyproject\.toml|setup\.py|requirements\.txt|makefile|justfile|gemfile|composer\.json|meson\.build|build\.gradle(\.kts)?|.+\.(sln|csproj))$/i;

/** Whether a file of this name says what the project is, or how it is built. */
export const isManifest = (name: string): boolean =>
  Object.hasOwn(commandsByFile, name) || otherManifest.test(name);

/** Only those whose program is there, in the project or on `path`. */
export function commandsOf(folder: string, names: string[], path: string | undefined): string[] {
  const canRun = (command: string) => {
    const [program = ""] = command.split(" ");
    return program.includes("/") ? kindOf(join(folder, program)) : findProgram(program, path);
  };
  const textOf = (name: string) => (names.includes(name) ? textOrEmpty(join(folder, name)) : "");
  const manifest = jsonOrNothing(textOf("package.json"));
  const scripts = isTable(manifest) && isTable(manifest.scripts) ? manifest.scripts : {};
  const runner =
    Object.entries(runnersByLockFile).find(
      ([file, program]) => names.includes(file) && canRun(program),
    )?.[1] ?? "npm";
  const usesPytest =
    textOf("pyproject.toml").includes("pytest") || pytestFiles.some((file) => names.includes(file));
  const pytest = [...(names.includes("uv.lock") ? ["uv run pytest"] : []), ...pytestCommands];
  const targets = (file: string, program: string) => {
    const text = textOf(file);
    return usualTasks
      .filter((task) => text && new RegExp(`^${task}:`, "m").test(text))
      .map((task) => `${program} ${task}`);
  };
  const commands = [
    ...usualTasks.filter((task) => task in scripts).map((task) => `${runner} run ${task}`),
    ...targets("Makefile", "make"),
    ...targets("justfile", "just"),
    ...(usesPytest ? pytest.filter(canRun).slice(0, 1) : []),
    ...Object.entries(commandsByFile).flatMap(([file, each]) => (names.includes(file) ? each : [])),
  ];
  return commands.filter(canRun);
}
