// Which servers a folder has, and where each comes from.
import { join } from "node:path";
import type { Environment, McpServer, McpServerConfig } from "#protocol";
import { mcpMessages } from "#protocol/messages/daemon/mcp";
import { type Phrase, phraseOf } from "../../../base/phrases.ts";
import { keyVariables } from "../../../config/providers.ts";
import { readServerFile } from "../../../mcp/json-config.ts";
import { type Launch, launchOf } from "../../../mcp/launch.ts";
import { prefixOf } from "../../../mcp/names.ts";
import type { Folder } from "../../../session/feature.ts";

/** The `mcp.json` of an enabled plugin. It need not exist. */
export interface PluginServerFile {
  path: string;
  /** `PLUGIN_ROOT` and `PLUGIN_DATA`. They expand, and its servers get them. */
  variables: Environment;
  /** Such a file loads only as the user confirmed it, and may not name a provider's key. */
  isProjects: boolean;
}

export interface Definition {
  config: McpServerConfig;
  origin: McpServer["origin"];
  /** Absent when it is disabled, or has a fault. */
  launch?: Launch;
  fault?: Phrase;
}

export interface Sources {
  folder: Folder;
  /** The session that the user attends. */
  sessionId: string | undefined;
  provided: McpServerConfig[];
  pluginFiles: PluginServerFile[];
}

type Candidate = Pick<Definition, "config" | "origin"> & Partial<PluginServerFile>;

/** Of two servers with one name the earlier wins, so a project never replaces one of the user's. */
function candidatesOf({ folder, provided, pluginFiles }: Sources, problems: Phrase[]): Candidate[] {
  const { mcp_servers: configured = [], project, trusted, confirmed } = folder.config;
  const projectMayRun = trusted && confirmed;
  const inFile = (path: string, origin: Candidate["origin"], more: Partial<PluginServerFile>) => {
    const list = readServerFile(path);
    problems.push(...list.problems);
    return list.servers.map((config) => ({ config, origin, ...more }));
  };
  return [
    ...provided.map((config) => ({ config, origin: "client" as const })),
    ...configured.map((config) => {
      const isProjects = project.mcp_servers?.includes(config);
      return { config, origin: isProjects ? ("project" as const) : ("user" as const), isProjects };
    }),
    ...(projectMayRun
      ? inFile(join(folder.workspace, ".mcp.json"), "project", { isProjects: true })
      : []),
    ...pluginFiles.flatMap((file) =>
      projectMayRun || !file.isProjects ? inFile(file.path, "plugin", file) : [],
    ),
  ];
}

function define(candidate: Candidate, { folder, sessionId }: Sources): Definition {
  const { config, origin, variables, isProjects } = candidate;
  if (config.disabled || folder.config.mcp?.disabled?.includes(config.name))
    return { config, origin };
  try {
    const launch = launchOf(
      { ...config, env: { ...variables, ...config.env } },
      {
        workspace: folder.workspace,
        sessionId,
        env: { ...folder.env, ...variables },
        withheld: isProjects ? keyVariables(folder.config) : [],
        isLiteral: origin === "client",
      },
    );
    return { config, origin, launch };
  } catch (error) {
    return { config, origin, fault: phraseOf(error) };
  }
}

export function definitionsOf(sources: Sources): { definitions: Definition[]; problems: Phrase[] } {
  const problems: Phrase[] = [];
  const byPrefix = new Map<string, Definition>();
  for (const candidate of candidatesOf(sources, problems)) {
    const { name } = candidate.config;
    const earlier = byPrefix.get(prefixOf(name));
    if (!earlier) byPrefix.set(prefixOf(name), define(candidate, sources));
    else if (earlier.origin === candidate.origin || earlier.config.name !== name)
      problems.push(mcpMessages.nameClash({ name, other: earlier.config.name }));
  }
  return { definitions: [...byPrefix.values()], problems };
}

export const offersTool = (
  { enabled_tools: enabled, disabled_tools: disabled }: McpServerConfig,
  name: string,
): boolean => (enabled?.includes(name) ?? true) && !disabled?.includes(name);
