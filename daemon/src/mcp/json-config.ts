// The `mcpServers` format of `.mcp.json`, of plugins, and of Claude Code's own config.
import type { McpServerConfig } from "#protocol";
import { configMessages } from "#protocol/messages/daemon/config";
import { mcpMessages } from "#protocol/messages/daemon/mcp";
import { McpServerConfig as ServerSchema } from "#protocol/wire/methods/mcp";
import { type Phrase, phraseOf } from "../base/phrases.ts";
import { schemaFault } from "../base/validate.ts";
import { readJson } from "../config/json.ts";
import { type Table, configError, isTable } from "../config/toml.ts";

export interface ServerList {
  servers: McpServerConfig[];
  /** The entries that were left out, each with its cause. */
  problems: Phrase[];
}

export function readJsonObject(path: string, maxBytes?: number): Table | undefined {
  const value = readJson(path, maxBytes);
  if (value === undefined || isTable(value)) return value;
  throw configError(configMessages.notAnObject({ path }));
}

/** `"PORT": 8080` can mean only one thing. */
const withTextValues = (map: Table): Table =>
  Object.fromEntries(
    Object.entries(map).map(([name, value]) => [
      name,
      typeof value === "number" || typeof value === "boolean" ? String(value) : value,
    ]),
  );

function serverOf(name: string, entry: Table): Table {
  const { type, oauth } = entry;
  const { clientId, callbackPort } = isTable(oauth) ? oauth : ({} as Table);
  const fields = Object.entries({
    name,
    transport: /^streamable-?http$/i.test(String(type)) ? "http" : type,
    oauth_client_id: clientId,
    oauth_callback_port: callbackPort,
  });
  const own = Object.entries(entry)
    .filter(([key]) => key !== "name" && Object.hasOwn(ServerSchema.properties, key))
    .map(([key, value]) => [key, isTable(value) ? withTextValues(value) : value] as const);
  return Object.fromEntries([...fields, ...own].filter(([, value]) => (value ?? null) !== null));
}

/** `entries` is the value of `mcpServers`, and `source` names its file. */
export function serversIn(source: string, entries: unknown = {}): ServerList {
  if (!isTable(entries))
    return { servers: [], problems: [mcpMessages.serversNotObject({ source })] };
  const list: ServerList = { servers: [], problems: [] };
  for (const [name, entry] of Object.entries(entries)) {
    const server = isTable(entry) ? serverOf(name, entry) : entry;
    const fault = schemaFault(ServerSchema, server);
    if (fault) list.problems.push(mcpMessages.badEntry({ source, name, fault }));
    else list.servers.push(server as McpServerConfig);
  }
  return list;
}

/** A missing file has no servers, and a broken one has a problem. */
export function readServerFile(path: string): ServerList {
  try {
    const file = readJsonObject(path) ?? {};
    const { $schema: _schema, ...bare } = file;
    return serversIn(path, file.mcpServers ?? file.servers ?? bare);
  } catch (error) {
    return { servers: [], problems: [phraseOf(error)] };
  }
}
