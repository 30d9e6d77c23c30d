// What a project offers to load, and so what trusting it means.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { namesIn, readTextFile } from "../base/files.ts";
import { isWithin, realPathOf } from "../base/real-path.ts";
import { ancestorsOf } from "../base/repository.ts";
import { type Table, readToml } from "./toml.ts";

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

function keysOfUntrustedFile(path: string): Table {
  try {
    return readToml(path);
  } catch {
    return {}; // A file that is not loaded must not be able to stop a run.
  }
}

/** The kinds of things that the project holds, by the names that users know them by. */
export function projectOffers(home: string, workspace: string, cwd: string): string[] {
  const folder = projectFolderOf(home, workspace);
  const has = (name: string) => folder !== undefined && existsSync(join(folder, name));
  const config = folder ? keysOfUntrustedFile(join(folder, "config.toml")) : {};
  const hasInstructions = foldersDownTo(workspace, realPathOf(cwd)).some((each) =>
    ["AGENTS.md", "CLAUDE.md"].some((name) => existsSync(join(each, name))),
  );
  const offers = {
    config: has("config.toml"),
    instructions: hasInstructions || has("rules"),
    skills: has("skills") || existsSync(join(workspace, ".agents", "skills")),
    agents: has("agents"),
    hooks: "hooks" in config,
    tools: has("tools"),
    workflows: has("workflows"),
    plugins: has("plugins"),
    "MCP servers": "mcp_servers" in config || existsSync(join(workspace, ".mcp.json")),
  };
  return Object.entries(offers).flatMap(([name, isPresent]) => (isPresent ? [name] : []));
}

/** A digest of all that the project would run outside the sandbox; undefined if that is nothing. */
export function unsandboxedDigest(home: string, workspace: string): string | undefined {
  const folder = projectFolderOf(home, workspace);
  const { hooks, mcp_servers } = folder ? readToml(join(folder, "config.toml")) : ({} as Table);
  const pluginFiles = (folder ? namesIn(join(folder, "plugins")) : []).flatMap((plugin) =>
    ["mcp.json", "hooks.json"].map((name) => join(".orca", "plugins", plugin, name)),
  );
  const files = [".mcp.json", ...pluginFiles].flatMap((name) => {
    const text = readTextFile(join(workspace, name));
    return text === undefined ? [] : [[name, text]];
  });
  if (!hooks && !mcp_servers && files.length === 0) return undefined;
  return createHash("sha256")
    .update(JSON.stringify([hooks, mcp_servers, files]))
    .digest("hex");
}
