// From a server's entry and a session's environment to exactly what is started or dialled.
import { validateHeaderName, validateHeaderValue } from "node:http";
import { type Environment, type McpServerConfig, OrcaError, definedVariables } from "#protocol";
import { mcpMessages } from "#protocol/messages/daemon/mcp";
import type { Phrase } from "../base/phrases.ts";

const STARTUP_TIMEOUT_MS = 30_000;

/** Equal launches share one server, so nothing that is particular to a terminal belongs here. */
export type Launch = {
  name: string;
  workspace: string;
  startupTimeoutMs: number;
  /** The session that has this server to itself. */
  owner?: string;
  env: Environment;
  /** What its own messages must not repeat. */
  secrets: string[];
} & (
  | { transport: "stdio"; argv: string[] }
  | { transport: "http" | "sse"; url: string; headers: Record<string, string> }
);
export type RemoteLaunch = Extract<Launch, { url: string }>;

const networkVariable = /^((HTTPS?|ALL|NO)_PROXY|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS)$/i;
const basicVariable =
  /^(HOME|PATH|USER|LOGNAME|SHELL|LANG|LC_ALL|TZ|TMPDIR|TEMP|TMP|XDG_(CONFIG|CACHE|DATA)_HOME|SYSTEMROOT|SYSTEMDRIVE|COMSPEC|PATHEXT|USERPROFILE|APPDATA|LOCALAPPDATA|PROGRAMFILES)$/i;

/** What files written for Claude Code and for editors call the workspace. */
const workspaceVariables = ["CLAUDE_PROJECT_DIR", "workspaceFolder"];

export const transportOf = ({ transport, url }: McpServerConfig) =>
  transport ?? (url === undefined ? "stdio" : "http");

const isWebUrl = (url: string) => /^https?:\/\//i.test(url) && URL.canParse(url);

/** What is wrong with an entry, whatever the environment. */
export function entryFault(server: McpServerConfig): Phrase | undefined {
  const { command, url } = server;
  if (command !== undefined && url !== undefined) return mcpMessages.commandAndUrl();
  if (transportOf(server) === "stdio") return command ? undefined : mcpMessages.noCommand();
  if (!url) return mcpMessages.noUrl();
  return isWebUrl(url) || url.includes("${") ? undefined : mcpMessages.badUrl();
}

function checkHeader(name: string, value: string): void {
  try {
    validateHeaderName(name);
    validateHeaderValue(name, value);
  } catch {
    throw new OrcaError(mcpMessages.badHeader({ name: JSON.stringify(name) }));
  }
}

interface Place {
  workspace: string;
  sessionId: string | undefined;
  env: Environment;
  /** The variables that this entry may not name. */
  withheld: string[];
  /** An editor's values are final: `${NAME}` in them is only text. */
  isLiteral: boolean;
}

/** Throws the reason why the server cannot be started. */
export function launchOf(server: McpServerConfig, place: Place): Launch {
  const fault = entryFault(server);
  if (fault) throw new OrcaError(fault);
  const secrets: string[] = [];
  const valueOf = (name: string, fallback?: string): string => {
    if (workspaceVariables.includes(name)) return place.workspace;
    if (place.withheld.includes(name))
      throw new OrcaError(mcpMessages.providerKeyWithheld({ variable: name }));
    const given = Object.hasOwn(place.env, name) ? place.env[name] : undefined;
    const value = given || (fallback ?? given);
    if (value === undefined) throw new OrcaError(mcpMessages.variableUnset({ variable: name }));
    if (/key|token|secret|pass|auth/i.test(name)) secrets.push(value);
    return value;
  };
  const expand = (text: string) =>
    place.isLiteral
      ? text
      : text.replaceAll(/\$\{([A-Za-z_]\w*)(?::-([^}]*))?\}/g, (_, name: string, or?: string) =>
          valueOf(name, or),
        );
  const expandAll = (map: Record<string, string> = {}) =>
    Object.entries(map).map(([name, value]) => [name, expand(value)] as const);

  const common = {
    name: server.name,
    workspace: place.workspace,
    startupTimeoutMs: server.startup_timeout_ms ?? STARTUP_TIMEOUT_MS,
    owner: server.scope === "session" ? place.sessionId : undefined,
    secrets,
  };
  const inherited = (...patterns: RegExp[]) =>
    Object.entries(
      definedVariables(place.env, (name) => patterns.some((pattern) => pattern.test(name))),
    ).sort(([a], [b]) => (a < b ? -1 : 1));
  const transport = transportOf(server);
  if (transport === "stdio") {
    const own = expandAll(server.env);
    for (const [name, value] of own) if (/key|token|secret|pass/i.test(name)) secrets.push(value);
    const env = Object.fromEntries([...inherited(basicVariable, networkVariable), ...own]);
    const [program = "", ...args] = [server.command ?? "", ...(server.args ?? [])].map(expand);
    const argv = [program.replace(/^~(?=\/)/, () => place.env.HOME ?? "~"), ...args];
    return { ...common, transport, env, argv };
  }

  const url = expand(server.url ?? "");
  if (!isWebUrl(url)) throw new OrcaError(mcpMessages.badUrl());
  const headers = Object.fromEntries(
    expandAll(server.headers).map(([name, value]) => [name.toLowerCase(), value.trim()]),
  );
  if (server.bearer_token_env_var)
    headers.authorization = `Bearer ${valueOf(server.bearer_token_env_var).trim()}`;
  for (const [name, value] of Object.entries(headers)) checkHeader(name, value);
  if (headers.authorization) secrets.push(headers.authorization.replace(/^\w+ /, ""));
  const env = Object.fromEntries(inherited(networkVariable));
  return { ...common, transport, env, url: new URL(url).href, headers };
}
