// One OAuth login: discovery, registration, PKCE, and the code's way back from the browser.
import {
  discoverOAuthServerInfo,
  exchangeAuthorization,
  extractWWWAuthenticateParams,
  registerClient,
  startAuthorization,
} from "@modelcontextprotocol/sdk/client/auth.js";
import { checkResourceAllowed } from "@modelcontextprotocol/sdk/shared/auth-utils.js";
import type { FetchLike } from "@modelcontextprotocol/sdk/shared/transport.js";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { type Server, createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { type McpServerConfig, OrcaError, messageOf } from "#protocol";
import { mcpMessages } from "#protocol/messages/daemon/mcp";
import { abortable, deferred } from "../base/async.ts";
import { reservePort } from "../base/own-ports.ts";
import { phraseOf } from "../base/phrases.ts";
import { fetchWith } from "./fetch.ts";
import type { RemoteLaunch } from "./launch.ts";
import type { Issuer, Logins } from "./logins.ts";
import { OAUTH_TIMEOUT_MS } from "./remote.ts";

export interface PendingLogin {
  /** For the user's browser. */
  url: string;
  /** Resolves when the tokens are saved. */
  done: Promise<void>;
  /** Takes the address that the browser was sent to. Throws if it is not this login's. */
  accept(redirectUrl: string): void;
}

/** What the server says of its authorisation when it refuses a request. */
async function challengeOf({ url, transport }: RemoteLaunch, fetch: FetchLike) {
  const headers = {
    accept: "application/json, text/event-stream",
    "content-type": "application/json",
  };
  const ping = { method: "POST", body: JSON.stringify({ jsonrpc: "2.0", id: 0, method: "ping" }) };
  const response = await fetch(url, { headers, ...(transport === "http" && ping) });
  await response.body?.cancel();
  return { ...extractWWWAuthenticateParams(response), wasRefused: response.status === 401 };
}

async function discover(launch: RemoteLaunch, fetchFn: FetchLike) {
  const { resourceMetadataUrl, scope, wasRefused } = await challengeOf(launch, fetchFn);
  const found = await discoverOAuthServerInfo(launch.url, { resourceMetadataUrl, fetchFn });
  const { authorizationServerUrl, authorizationServerMetadata: metadata } = found;
  const { resource, scopes_supported: scopes } = found.resourceMetadata ?? {};
  if (!metadata && !wasRefused) throw new OrcaError(mcpMessages.asksNoLogin());
  if (
    resource &&
    !checkResourceAllowed({ requestedResource: launch.url, configuredResource: resource })
  )
    throw new OrcaError(mcpMessages.foreignResource({ resource }));
  const allowed = launch.url.startsWith("https:") ? /^https:/i : /^https?:/i;
  const unsafe = [
    authorizationServerUrl,
    metadata?.authorization_endpoint,
    metadata?.token_endpoint,
  ].find((address) => address !== undefined && !allowed.test(address));
  if (unsafe) throw new OrcaError(mcpMessages.insecureAuthorisation({ address: unsafe }));
  return { authorizationServerUrl, metadata, resource, scope: scope ?? scopes?.join(" ") };
}

async function listen(port = 0): Promise<{ listener: Server; redirectUri: string }> {
  const listener = createServer().listen(port, "127.0.0.1");
  await once(listener, "listening");
  reservePort(listener);
  const { port: chosen } = listener.address() as AddressInfo;
  return { listener, redirectUri: `http://127.0.0.1:${chosen}/callback` };
}

async function register(
  found: Awaited<ReturnType<typeof discover>>,
  redirectUri: string,
  fetchFn: FetchLike,
): Promise<Issuer["clientInformation"]> {
  const clientMetadata = {
    client_name: "Orca",
    redirect_uris: [redirectUri],
    grant_types: ["authorization_code", "refresh_token"],
    response_types: ["code"],
    token_endpoint_auth_method: "none",
  };
  try {
    return await registerClient(found.authorizationServerUrl, {
      ...found,
      clientMetadata,
      fetchFn,
    });
  } catch (error) {
    throw new OrcaError(mcpMessages.cannotRegister({ cause: phraseOf(error) }));
  }
}

/** The callback port is open until `signal` aborts. */
export async function beginLogin(
  launch: RemoteLaunch,
  { oauth_client_id: clientId, oauth_callback_port: port }: McpServerConfig,
  logins: Logins,
  signal: AbortSignal,
): Promise<PendingLogin> {
  const fetchFn = fetchWith(launch.env, OAUTH_TIMEOUT_MS);
  const found = await discover(launch, fetchFn);
  const { listener, redirectUri } = await listen(port);
  if (signal.aborted) listener.close();
  signal.addEventListener("abort", () => listener.close());

  const clientInformation = clientId
    ? { client_id: clientId }
    : await register(found, redirectUri, fetchFn);
  const { scope, ...endpoints } = found;
  const issuer = { ...endpoints, clientInformation };
  const state = randomUUID();
  const { authorizationUrl, codeVerifier } = await startAuthorization(
    issuer.authorizationServerUrl,
    { ...issuer, redirectUrl: redirectUri, scope, state },
  );

  const returned = deferred<URLSearchParams>();
  const done = abortable(returned.promise, signal).then(async (answer) => {
    const authorizationCode = answer.get("code");
    if (!authorizationCode)
      throw new OrcaError(
        answer.get("error_description") ?? answer.get("error") ?? mcpMessages.noCode(),
      );
    const exchange = { ...issuer, authorizationCode, codeVerifier, redirectUri, fetchFn };
    const tokens = await exchangeAuthorization(issuer.authorizationServerUrl, exchange);
    await logins.change(launch.url, () => ({ ...issuer, tokens }));
  });
  const accept = (address: string) => {
    const answer = new URLSearchParams(/\?([^#]*)/.exec(address.trim())?.[1]);
    if (answer.get("state") !== state)
      throw new OrcaError(mcpMessages.wrongRedirect({ redirectUri }));
    returned.resolve(answer);
  };
  listener.on("request", (request, response) => {
    const reply = (status: number, text: string) =>
      response
        .writeHead(status, { "content-type": "text/plain; charset=utf-8", connection: "close" })
        .end(text);
    void (async () => accept(request.url ?? ""))()
      .then(() => done)
      .then(
        () => reply(200, "Orca is logged in. You can close this tab."),
        (error: unknown) => reply(400, `The login failed: ${messageOf(error)}`),
      );
  });
  return { url: authorizationUrl.href, done, accept };
}
