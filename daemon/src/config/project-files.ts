// What a project offers to load, and so what trusting it means.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { isWithin, realPathOf } from "../base/real-path.ts";
import { ancestorsOf } from "../base/repository.ts";
import { type Kind, foldersOf } from "./folders.ts";
import { needsTrust } from "./project-rules.ts";
import { type Table, readToml } from "./toml.ts";
import type { Trust } from "./trust.ts";

/** A folder's instructions are in the first of these that it has. */
export const instructionFileNames = ["AGENTS.md", "CLAUDE.md"];

/** The project's `.orca`. Someone who works in their home folder has none: that one is their own. */
export function projectFolderOf(home: string, workspace: string): string | undefined {
  const folder = join(workspace, ".orca");
  return existsSync(folder) && realPathOf(folder) !== realPathOf(home) ? folder : undefined;
}

/** The folders from the workspace down to `folder`. */
export const foldersDownTo = (workspace: string, folder: string): string[] =>
  ancestorsOf(folder)
    .filter((ancestor) => isWithin(ancestor, workspace))
    .reverse();

/** The project's config for a look that loads nothing. */
export function peekAtConfig(folder: string | undefined): Table {
  try {
    return folder ? readToml(join(folder, "config.toml")) : {};
  } catch {
    return {}; // A file that is not loaded must not be able to stop a run.
  }
}

/**
 * The kinds of things that the project holds, by the names that users know them by. While nothing is
 * decided, it leaves out those that load anyway.
 */
export function projectOffers(home: string, { level, workspace }: Trust, cwd: string): string[] {
  const isDecided = level !== "unknown";
  const folder = projectFolderOf(home, workspace);
  const ifTrusted = { workspace, env: {}, config: { home, trusted: true } };
  const has = (kind: Kind) =>
    foldersOf(kind, ifTrusted).some(({ origin, path }) => origin === "project" && existsSync(path));
  const hasConfig = folder !== undefined && existsSync(join(folder, "config.toml"));
  const config = peekAtConfig(folder);
  const hasInstructions = foldersDownTo(workspace, realPathOf(cwd)).some((each) =>
    instructionFileNames.some((name) => existsSync(join(each, name))),
  );
  const offers = {
    config: isDecided ? hasConfig : needsTrust(config),
    instructions: isDecided && (hasInstructions || has("rules")),
    skills: isDecided && has("skills"),
    agents: has("agents"),
    hooks: "hooks" in config,
    tools: has("tools"),
    workflows: has("workflows"),
    plugins: has("plugins"),
    "MCP servers": "mcp_servers" in config || existsSync(join(workspace, ".mcp.json")),
  };
  return Object.entries(offers).flatMap(([name, isPresent]) => (isPresent ? [name] : []));
}
