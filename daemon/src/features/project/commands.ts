// The commands that probably build and test a project, from the files at its top.
import { join } from "node:path";
import { jsonOrNothing } from "#protocol";
import { readTextFile } from "../../base/files.ts";
import { isTable } from "../../config/toml.ts";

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
  "pytest.ini": ["pytest"],
  "conftest.py": ["pytest"],
  "tox.ini": ["tox"],
};

export function commandsOf(folder: string, names: string[]): string[] {
  const textOf = (name: string) => {
    try {
      return (names.includes(name) && readTextFile(join(folder, name))) || "";
    } catch {
      return ""; // This is only a hint.
    }
  };
  const manifest = jsonOrNothing(textOf("package.json"));
  const scripts = isTable(manifest) && isTable(manifest.scripts) ? manifest.scripts : {};
  const runner =
    Object.entries(runnersByLockFile).find(([file]) => names.includes(file))?.[1] ?? "npm";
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
    ...(textOf("pyproject.toml").includes("pytest")
      ? [names.includes("uv.lock") ? "uv run pytest" : "pytest"]
      : []),
    ...Object.entries(commandsByFile).flatMap(([file, each]) => (names.includes(file) ? each : [])),
  ];
  return [...new Set(commands)];
}
