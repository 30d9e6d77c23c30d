// Streamable HTTP and legacy SSE, with the saved login's token and its refresh.
import { refreshAuthorization } from "@modelcontextprotocol/sdk/client/auth.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { OAuthError } from "@modelcontextprotocol/sdk/server/auth/errors.js";
import type { FetchLike, Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { OrcaError } from "#protocol";
import { mcpMessages } from "#protocol/messages/daemon/mcp";
import { phraseOf } from "../base/phrases.ts";
import { LoginNeeded, SessionExpired } from "./errors.ts";
import { fetchWith } from "./fetch.ts";
import type { RemoteLaunch } from "./launch.ts";
import type { Login, Logins } from "./logins.ts";

export const OAUTH_TIMEOUT_MS = 30_000;
const FINAL_REFUSALS = new Set(["invalid_grant", "invalid_client", "unauthorized_client"]);

/** A refresh token may work only once, so whoever comes second takes the first one's result. */
function refresh({ url, env }: RemoteLaunch, logins: Logins, refused: Login | undefined) {
  return logins.change(url, async (login) => {
    if (!login || login.tokens.access_token !== refused?.tokens.access_token) return login;
    const { refresh_token: refreshToken } = login.tokens;
    if (!refreshToken) return undefined;
    try {
      const fetchFn = fetchWith(env, OAUTH_TIMEOUT_MS);
      const options = { ...login, refreshToken, fetchFn };
      return {
        ...login,
        tokens: await refreshAuthorization(login.authorizationServerUrl, options),
      };
    } catch (error) {
      if (error instanceof OAuthError && FINAL_REFUSALS.has(error.errorCode)) return undefined;
      throw new OrcaError(mcpMessages.refreshFailed({ cause: phraseOf(error) }));
    }
  });
}

function authorisedFetch(launch: RemoteLaunch, logins: Logins): FetchLike {
  const fetch = fetchWith(launch.env);
  const hasOwnCredentials = "authorization" in launch.headers;
  return async (url, init) => {
    const headers = new Headers(init?.headers);
    for (const [name, value] of Object.entries(launch.headers)) headers.set(name, value);
    const send = async (login: Login | undefined) => {
      if (login) headers.set("authorization", `Bearer ${login.tokens.access_token}`);
      const response = await fetch(url, { ...init, headers });
      const isExpired =
        response.status === 404 && init?.method === "POST" && headers.has("mcp-session-id");
      if (response.status !== 401 && !isExpired) return response;
      await response.body?.cancel();
      if (isExpired) throw new SessionExpired(mcpMessages.sessionExpired());
      return undefined;
    };

    const saved = hasOwnCredentials ? undefined : logins.get(launch.url);
    const response = await send(saved);
    if (response) return response;
    if (hasOwnCredentials) throw new OrcaError(mcpMessages.credentialsRefused());
    const renewed = await refresh(launch, logins, saved);
    const second = renewed && (await send(renewed));
    if (!second) throw new LoginNeeded(launch.name);
    return second;
  };
}

/** `onRefusal` hears why a request failed, which the SSE transport reduces to a text. */
export function remoteTransport(
  launch: RemoteLaunch,
  logins: Logins,
  onRefusal: (error: OrcaError) => void,
): Transport {
  const authorised = authorisedFetch(launch, logins);
  const fetch: FetchLike = (url, init) =>
    authorised(url, init).catch((error: unknown) => {
      if (error instanceof OrcaError) onRefusal(error);
      throw error;
    });
  const Kind = launch.transport === "sse" ? SSEClientTransport : StreamableHTTPClientTransport;
  return new Kind(new URL(launch.url), { fetch });
}
