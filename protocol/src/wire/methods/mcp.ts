import Type, { type Static } from "typebox";
import { Nothing, exact, flag, method, oneOf, optional, text, worded } from "../schema.ts";
import { folderParams } from "./folder-params.ts";

const texts = Type.Array(text());
const textMap = Type.Record(text(), text());
const milliseconds = Type.Integer({ minimum: 1, maximum: 2 ** 31 - 1 });
const Transport = oneOf("stdio", "http", "sse");

/** An entry of `[[mcp_servers]]`, in the spelling of config.toml. */
export const McpServerConfig = exact({
  name: Type.String({ minLength: 1, maxLength: 200 }),
  transport: optional(Transport),
  command: optional(text()),
  args: optional(texts),
  env: optional(textMap),
  url: optional(text()),
  headers: optional(textMap),
  disabled: optional(flag()),
  startup_timeout_ms: optional(milliseconds),
  tool_timeout_ms: optional(milliseconds),
  bearer_token_env_var: optional(text()),
  oauth_client_id: optional(text()),
  oauth_callback_port: optional(Type.Integer({ minimum: 1, maximum: 65_535 })),
  enabled_tools: optional(texts),
  disabled_tools: optional(texts),
  tool_loading: optional(oneOf("eager", "on-demand")),
  scope: optional(oneOf("workspace", "session")),
});
export type McpServerConfig = Static<typeof McpServerConfig>;

const McpServer = Type.Object({
  name: text(),
  origin: oneOf("client", "user", "project", "plugin"),
  transport: Transport,
  target: text("The command line or the URL, with its variables unexpanded"),
  variables: Type.Array(text(), { description: "The names in its `env`; never the values" }),
  headers: Type.Array(text(), { description: "The names of its headers" }),
  status: oneOf("disabled", "stopped", "connecting", "connected", "needs-login", "failed"),
  ...worded({ error: optional(text()) }),
  loggedIn: flag("An OAuth token is saved for it"),
  tools: Type.Array(Type.Object({ name: text(), description: text(), readOnly: flag() })),
  skippedTools: Type.Array(Type.Object({ name: text(), ...worded({ reason: text() }) })),
  prompts: Type.Array(
    Type.Object({
      command: text("A prompt that starts with a slash and this runs it"),
      description: text(),
      usage: text("Its arguments: `<required> [optional]`"),
    }),
  ),
});
export type McpServer = Static<typeof McpServer>;

const serverParams = {
  ...folderParams,
  sessionId: optional(text("The servers as this session has them, with its own environment")),
};
const name = text("A server's name");

export const mcpMethods = {
  "mcp/list": method(
    "The MCP servers of a folder, and how each stands. It starts none unless asked to.",
    { ...serverParams, start: optional(flag("Start the stopped ones in the background")) },
    Type.Object({ servers: Type.Array(McpServer), ...worded({ problems: texts }) }),
  ),
  "mcp/connect": method(
    "Connects a server, and answers when that has worked or failed.",
    { ...serverParams, name, restart: optional(flag("End the present connection first")) },
    McpServer,
  ),
  "mcp/resources": method(
    "The resources of the connected servers that match `query`, for `@` mentions.",
    { ...serverParams, query: text() },
    Type.Object({ resources: Type.Array(Type.Object({ mention: text(), name: text() })) }),
  ),
  "mcp/add": method(
    "Adds a server to the user's config.toml.",
    { server: McpServerConfig },
    Nothing,
  ),
  "mcp/remove": method(
    "Removes a server from the user's config.toml, forgets its login, and stops it.",
    { name },
    Nothing,
  ),
  "mcp/enable": method(
    "Switches a server on or off, in the user's config.toml. Off also stops it.",
    { ...serverParams, name, enabled: flag() },
    Nothing,
  ),
  "mcp/import": method(
    "Copies the servers of Claude Code's config, or of another file with `mcpServers`.",
    { ...folderParams, path: optional(text()) },
    Type.Object({
      path: text(),
      added: texts,
      ...worded({
        skipped: Type.Array(text(), { description: "Each names a server and the reason" }),
      }),
    }),
  ),
  "mcp/provide": method(
    "Sets the servers that an editor brings to a session. They are kept in memory only.",
    { sessionId: text(), servers: Type.Array(McpServerConfig, { maxItems: 100 }) },
    Nothing,
  ),
  "mcp/login": method(
    "Begins an OAuth login, which lasts ten minutes or until this connection closes.",
    { ...serverParams, name },
    Type.Object({ loginId: text(), url: text("For the user's browser") }),
  ),
  "mcp/finishLogin": method(
    "Answers once the login's tokens are saved. Without `redirectUrl`, it waits for the browser.",
    { loginId: text(), redirectUrl: optional(text("Where the browser ended up, pasted")) },
    Nothing,
  ),
  "mcp/logout": method("Forgets a server's OAuth tokens.", { ...serverParams, name }, Nothing),
};
