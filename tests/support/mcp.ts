// MCP servers for tests: the reference server, an ill-behaved one, and one behind OAuth.
import { spawn } from "node:child_process";
import { createHash, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { stringify } from "smol-toml";
import { afterTest } from "./cleanup.ts";
import { until } from "./script.ts";
import { packageRoot } from "./world.ts";

const everythingPath = join(
  packageRoot,
  "node_modules/@modelcontextprotocol/server-everything/dist/index.js",
);
const oddPath = join(packageRoot, "tests/support/mcp-server.mjs");

export const everything = { name: "all", command: process.execPath, args: [everythingPath] };
export const odd = {
  name: "odd",
  command: process.execPath,
  args: [oddPath],
  env: { LOG: "${HOME}/odd.log" },
};
export const oddLog = (w) =>
  w.has("../home/odd.log") ? w.read("../home/odd.log").trim().split("\n") : [];
export const serversToml = (...servers) => stringify({ mcp_servers: servers });

/** Connects a server beforehand, so that a loaded machine cannot make it miss the first request. */
export const warmUp = (w, name, options) => w.json(["mcp", "get", name, "--connect"], options);

async function listening(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server.address().port;
}

export async function freePort() {
  const server = createServer();
  const port = await listening(server);
  await once(server.close(), "close");
  return port;
}

/** The reference server over `http` or `sse`. */
export async function serveEverything(transport, givenPort) {
  const port = givenPort ?? (await freePort());
  const child = spawn(
    process.execPath,
    [everythingPath, transport === "sse" ? "sse" : "streamableHttp"],
    {
      env: { PORT: String(port) },
      stdio: ["ignore", "ignore", "pipe"],
    },
  );
  const exited = once(child, "exit");
  const stop = () => (child.kill("SIGKILL"), exited);
  afterTest(stop);
  let said = "";
  child.stderr.on("data", (chunk) => (said += chunk));
  await until(() => said.includes(String(port)), "the reference server");
  return { port, stop, url: `http://127.0.0.1:${port}/${transport === "sse" ? "sse" : "mcp"}` };
}

/** An MCP server and its authorisation server. It checks PKCE, and each refresh token works once. */
export async function serveGuarded() {
  const guarded = {
    accessTokens: new Set(),
    refreshTokens: new Set(),
    sessions: new Set(),
    grants: [],
    calls: 0,
  };
  const codes = new Map();

  function token(form) {
    const asked = codes.get(form.get("code"));
    const challenge = createHash("sha256")
      .update(form.get("code_verifier") ?? "")
      .digest("base64url");
    const isValid = asked
      ? asked.get("code_challenge") === challenge &&
        asked.get("redirect_uri") === form.get("redirect_uri")
      : guarded.refreshTokens.delete(form.get("refresh_token"));
    if (!isValid || form.get("resource") !== guarded.url) return [400, { error: "invalid_grant" }];
    guarded.grants.push(`${form.get("grant_type")} by ${form.get("client_id")}`);
    const [access, refresh] = [randomUUID(), randomUUID()];
    guarded.accessTokens.add(access);
    guarded.refreshTokens.add(refresh);
    return [200, { token_type: "Bearer", access_token: access, refresh_token: refresh }];
  }

  function mcp({ method: verb, headers }, body) {
    if (!guarded.accessTokens.has(headers.authorization?.slice("Bearer ".length)))
      return [401, {}, { "www-authenticate": `Bearer resource_metadata="${origin}/resource"` }];
    if (verb !== "POST") return [405];
    const { id, method, params } = JSON.parse(body);
    const reply = (result, more) => [200, { jsonrpc: "2.0", id, result }, more];
    if (method === "initialize") {
      const session = randomUUID();
      guarded.sessions.add(session);
      const about = { capabilities: { tools: {} }, serverInfo: { name: "guarded", version: "1" } };
      return reply(
        { protocolVersion: params.protocolVersion, ...about },
        { "mcp-session-id": session },
      );
    }
    if (!guarded.sessions.has(headers["mcp-session-id"])) return [404];
    if (id === undefined) return [202];
    if (method === "tools/call")
      return reply({ content: [{ type: "text", text: `call ${++guarded.calls}` }] });
    const annotations = { destructiveHint: false };
    return reply({ tools: [{ name: "peek", inputSchema: { type: "object" }, annotations }] });
  }

  const routes = {
    "/mcp": mcp,
    "/resource": () => [200, { resource: guarded.url, authorization_servers: [origin] }],
    "/.well-known/oauth-authorization-server": () => [
      200,
      {
        issuer: origin,
        authorization_endpoint: `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        registration_endpoint: `${origin}/register`,
        response_types_supported: ["code"],
        code_challenge_methods_supported: ["S256"],
      },
    ],
    "/register": (_, body) => [201, { ...JSON.parse(body), client_id: "registered" }],
    "/authorize"(request) {
      const asked = new URL(request.url, origin).searchParams;
      const code = randomUUID();
      codes.set(code, asked);
      return [
        302,
        {},
        { location: `${asked.get("redirect_uri")}?code=${code}&state=${asked.get("state")}` },
      ];
    },
    "/token": (_, body) => token(new URLSearchParams(body)),
  };
  const server = createServer(async (request, response) => {
    const route = routes[new URL(request.url, origin).pathname];
    const [status, value, headers] = route?.(request, await text(request)) ?? [404];
    response
      .writeHead(status, { "content-type": "application/json", ...headers })
      .end(JSON.stringify(value));
  });
  const origin = `http://127.0.0.1:${await listening(server)}`;
  afterTest(() => server.close().closeAllConnections());
  return Object.assign(guarded, { url: `${origin}/mcp` });
}
