// Adding, importing, switching and removing the servers of the user's config.toml.
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { ErrorCode, type McpServerConfig, OrcaError } from "#protocol";
import { configMessages } from "#protocol/messages/daemon/config";
import { mcpMessages } from "#protocol/messages/daemon/mcp";
import { settingMessages } from "#protocol/messages/daemon/settings";
import type { Phrase } from "../../../base/phrases.ts";
import { editUserConfig } from "../../../config/edit.ts";
import type { ConfigFile } from "../../../config/schema.ts";
import { setSwitch } from "../../../config/switches.ts";
import { type Table, isTable } from "../../../config/toml.ts";
import { readJsonObject, serversIn } from "../../../mcp/json-config.ts";
import { entryFault } from "../../../mcp/launch.ts";
import { prefixOf } from "../../../mcp/names.ts";
import { expandHome } from "../../../policy/places.ts";
import type { Folder, MethodHandlers } from "../../../session/feature.ts";
import { folderFor } from "../../../session/folder.ts";
import type { Servers } from "./servers.ts";

/** Claude Code keeps much else in the same file. */
const MAX_IMPORT_BYTES = 64 * 1024 * 1024;

/** Returns why the server was not added, or nothing. */
function add(file: ConfigFile, server: McpServerConfig): Phrase | undefined {
  const taken = file.mcp_servers?.find(({ name }) => prefixOf(name) === prefixOf(server.name));
  const fault = taken ? mcpMessages.nameTaken({ name: taken.name }) : entryFault(server);
  if (!fault) (file.mcp_servers ??= []).push(server);
  return fault;
}

/** The user's servers, and those that Claude Code keeps for this folder alone. */
function importable(path: string, { cwd, workspace }: Folder) {
  const file = readJsonObject(path, MAX_IMPORT_BYTES);
  if (!file) throw new OrcaError(mcpMessages.fileMissing({ path }), ErrorCode.notFound);
  const projects = isTable(file.projects) ? file.projects : {};
  const entries: Table = {};
  for (const holder of [file, projects[workspace], projects[cwd]])
    if (isTable(holder) && isTable(holder.mcpServers)) Object.assign(entries, holder.mcpServers);
  return serversIn(path, entries);
}

export function configMethods(servers: Servers): MethodHandlers {
  const { services, pool, logins } = servers;
  const { home } = services;
  return {
    async "mcp/add"({ server }) {
      const fault = await editUserConfig(home, (file) => add(file, server));
      if (fault) throw new OrcaError(mcpMessages.cannotAdd({ name: server.name, fault }));
      return {};
    },

    async "mcp/enable"({ enabled, ...setup }, peer) {
      const { name } = setup;
      const { origin, config } = await servers.named(setup, peer);
      if (enabled && config.disabled && origin !== "user")
        throw new OrcaError(settingMessages.offInProject({ name }));
      await editUserConfig(home, (file) => {
        const own = file.mcp_servers?.find((server) => server.name === name);
        if (own && !enabled) own.disabled = true;
        else setSwitch(file, "mcp", name, enabled);
        if (enabled) delete own?.disabled;
      });
      if (!enabled) await pool.stop((launch) => launch.name === name);
      return {};
    },

    async "mcp/import"(params, peer) {
      const folder = await folderFor(home, params, peer);
      const { CLAUDE_CONFIG_DIR, HOME = homedir() } = folder.env;
      const path = resolve(
        folder.cwd,
        params.path
          ? expandHome(params.path, HOME)
          : join(CLAUDE_CONFIG_DIR || HOME, ".claude.json"),
      );
      const { servers: found, problems: skipped } = importable(path, folder);
      const added: string[] = [];
      await editUserConfig(home, (file) => {
        for (const server of found) {
          const fault = add(file, server);
          if (fault) skipped.push(configMessages.inSource({ source: server.name, fault }));
          else added.push(server.name);
        }
      });
      return { path, added, skipped };
    },

    async "mcp/remove"({ name }) {
      const unusedUrl = await editUserConfig(home, (file) => {
        const removed = file.mcp_servers?.find((server) => server.name === name);
        if (!removed) throw new OrcaError(mcpMessages.notInConfig({ name }), ErrorCode.notFound);
        const kept = file.mcp_servers?.filter((server) => server.name !== name) ?? [];
        if (kept.length > 0) file.mcp_servers = kept;
        else delete file.mcp_servers;
        return kept.some(({ url }) => url === removed.url) ? undefined : removed.url;
      });
      if (unusedUrl && URL.canParse(unusedUrl))
        await logins.change(new URL(unusedUrl).href, () => undefined);
      await pool.stop((launch) => launch.name === name);
      return {};
    },
  };
}
