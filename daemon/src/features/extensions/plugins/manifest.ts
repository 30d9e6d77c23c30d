// Reads one plugin's folder. `orca plugin validate` and every load go through here alike.
import { existsSync } from "node:fs";
import { join, sep } from "node:path";
import Type, { type Static } from "typebox";
import { type McpServerConfig, OrcaError } from "#protocol";
import { configMessages } from "#protocol/messages/daemon/config";
import { mcpMessages } from "#protocol/messages/daemon/mcp";
import { pluginMessages } from "#protocol/messages/daemon/plugins";
import { optional, text } from "#protocol/wire/schema";
import { edited, phraseOf } from "../../../base/phrases.ts";
import { schemaFault } from "../../../base/validate.ts";
import { HookConfig } from "../../../config/hooks.ts";
import { readJson } from "../../../config/json.ts";
import { isTable } from "../../../config/toml.ts";
import { readServerFile } from "../../../mcp/json-config.ts";
import { entryFault } from "../../../mcp/launch.ts";

export const PLUGIN_NAME = /^[A-Za-z0-9][\w.-]{0,63}$/;

const Manifest = Type.Object({
  name: Type.String({ pattern: PLUGIN_NAME.source }),
  description: text(),
  version: optional(text()),
});
const Hooks = Type.Array(HookConfig);

export interface Contents extends Static<typeof Manifest> {
  root: string;
  hooks: HookConfig[];
  servers: McpServerConfig[];
}

function checked<Schema extends Type.TSchema>(name: string, schema: Schema, value: unknown) {
  const fault = schemaFault(schema, value);
  if (fault) throw new OrcaError(configMessages.inSource({ source: name, fault }));
  return value as Static<Schema>;
}

/** Hooks come as a list, or in lists under the names of their events. */
function hooksIn(root: string): HookConfig[] {
  const file = readJson(join(root, "hooks.json")) ?? [];
  const given = isTable(file) ? (file.hooks ?? file) : file;
  const list = isTable(given)
    ? Object.entries(given).flatMap(([event, hooks]) =>
        [hooks].flat().map((hook) => (isTable(hook) ? { event, ...hook } : hook)),
      )
    : given;
  return checked("hooks.json", Hooks, list);
}

function serversIn(root: string): McpServerConfig[] {
  const { servers, problems } = readServerFile(join(root, "mcp.json"));
  for (const server of servers) {
    const fault = entryFault(server);
    if (fault)
      problems.push(mcpMessages.badEntry({ source: "mcp.json", name: server.name, fault }));
  }
  if (problems[0]) throw new OrcaError(problems[0]);
  return servers;
}

/** Throws the first fault that it finds, with paths from the plugin's root. */
export function readPlugin(root: string): Contents {
  try {
    const manifest = readJson(join(root, "plugin.json"));
    if (manifest === undefined) throw new OrcaError(pluginMessages.noManifest());
    const { name, description, version } = checked("plugin.json", Manifest, manifest);
    return { name, description, version, root, hooks: hooksIn(root), servers: serversIn(root) };
  } catch (error) {
    throw new OrcaError(edited(phraseOf(error), (text) => text.replace(root + sep, "")));
  }
}

const scriptInRoot = /\$\{PLUGIN_ROOT\}"?\/([\w./-]+\.(?:[cm]?[jt]s|py|sh|rb|ps1))(?![\w./-])/g;

/** The scripts that its commands name and that it lacks, as when it has not been built. */
export function missingFilesOf({ root, hooks, servers }: Contents): string[] {
  const lines = [
    ...hooks.map(({ command }) => command),
    ...servers.map(({ command, args = [] }) => [command, ...args].join(" ")),
  ];
  return [...lines.join("\n").matchAll(scriptInRoot)]
    .map(([, path = ""]) => path)
    .filter((path) => !existsSync(join(root, path)));
}
