import type { McpServer } from "@agentclientprotocol/sdk";
import type { McpServerConfig } from "#protocol";

const mapOf = (pairs: { name: string; value: string }[]) =>
  Object.fromEntries(pairs.map(({ name, value }) => [name, value]));

export const mcpCapabilities = { http: true, sse: true };

export function serverConfigOf(server: McpServer): McpServerConfig {
  const { name } = server;
  return "url" in server
    ? { name, transport: server.type, url: server.url, headers: mapOf(server.headers) }
    : { name, command: server.command, args: server.args, env: mapOf(server.env) };
}
