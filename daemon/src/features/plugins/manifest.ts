// Reads one plugin's folder. `orca plugin validate` and every load go through here alike.
import { existsSync } from "node:fs";
import { join } from "node:path";
import Type, { type Static } from "typebox";
import { OrcaError, messageOf } from "#protocol";
import { oneOf, optional, text } from "#protocol/schema";
import { readTextFile } from "../../base/files.ts";
import { schemaFault } from "../../base/validate.ts";
import { HookConfig } from "../../config/hooks.ts";
import { isTable } from "../../config/toml.ts";

export const PLUGIN_NAME = /^[A-Za-z0-9][\w.-]{0,63}$/;

const textMap = Type.Record(text(), text());
const Manifest = Type.Object({
  name: Type.String({ pattern: PLUGIN_NAME.source }),
  description: text(),
  version: optional(text()),
});
const Hooks = Type.Array(HookConfig);
const Server = Type.Object({
  type: optional(oneOf("stdio", "http", "streamable-http", "sse")),
  command: optional(text()),
  args: optional(Type.Array(text())),
  env: optional(textMap),
  url: optional(text()),
  headers: optional(textMap),
});
const Servers = Type.Record(text(), Server);

export interface Contents extends Static<typeof Manifest> {
  root: string;
  hooks: HookConfig[];
  /** As in `.mcp.json`. */
  servers: Static<typeof Servers>;
}

function readJson(root: string, name: string): unknown {
  const source = readTextFile(join(root, name));
  try {
    return source === undefined ? undefined : JSON.parse(source);
  } catch (error) {
    // The parser's message may quote the file, and so a key in it.
    const position = /position (\d+)/.exec(messageOf(error))?.[1];
    const line = position && source?.slice(0, Number(position)).split("\n").length;
    throw new OrcaError(`${name}${line ? `, line ${line},` : ""} is not valid JSON`);
  }
}

function checked<Schema extends Type.TSchema>(name: string, schema: Schema, value: unknown) {
  const fault = schemaFault(schema, value);
  if (fault) throw new OrcaError(`${name}: ${fault}`);
  return value as Static<Schema>;
}

const inside = (file: unknown, key: string) => (isTable(file) && key in file ? file[key] : file);

/** Hooks come as a list, or in lists under the names of their events. */
function hooksIn(root: string): HookConfig[] {
  const given = inside(readJson(root, "hooks.json") ?? [], "hooks");
  const list = isTable(given)
    ? Object.entries(given).flatMap(([event, hooks]) =>
        [hooks].flat().map((hook) => (isTable(hook) ? { event, ...hook } : hook)),
      )
    : given;
  return checked("hooks.json", Hooks, list);
}

function serversIn(root: string): Contents["servers"] {
  const file = inside(readJson(root, "mcp.json") ?? {}, "mcpServers");
  const servers = checked("mcp.json", Servers, file);
  const [idle] = Object.entries(servers).find(([, { command, url }]) => !command && !url) ?? [];
  if (idle !== undefined) throw new OrcaError(`mcp.json: ${idle} needs a command or a url`);
  return servers;
}

/** Throws the first fault that it finds. */
export function readPlugin(root: string): Contents {
  const manifest = readJson(root, "plugin.json");
  if (manifest === undefined) throw new OrcaError("it has no plugin.json");
  const { name, description, version } = checked("plugin.json", Manifest, manifest);
  return { name, description, version, root, hooks: hooksIn(root), servers: serversIn(root) };
}

const scriptInRoot = /\$\{PLUGIN_ROOT\}"?\/([\w./-]+\.(?:[cm]?[jt]s|py|sh|rb|ps1))(?![\w./-])/g;

/** The scripts that its commands name and that it lacks, as when it has not been built. */
export function missingFilesOf({ root, hooks, servers }: Contents): string[] {
  const lines = [
    ...hooks.map(({ command }) => command),
    ...Object.values(servers).map(({ command, args = [] }) => [command, ...args].join(" ")),
  ];
  return [...lines.join("\n").matchAll(scriptInRoot)]
    .map(([, path = ""]) => path)
    .filter((path) => !existsSync(join(root, path)));
}
