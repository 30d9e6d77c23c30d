import { ErrorCode, OrcaError } from "#protocol";
import { mcpMessages } from "#protocol/messages/daemon/mcp";
import { newId } from "../../../base/ids.ts";
import { type Phrase, phraseOf, withoutStop } from "../../../base/phrases.ts";
import type { Launch, RemoteLaunch } from "../../../mcp/launch.ts";
import type { PendingLogin } from "../../../mcp/oauth.ts";
import type { MethodHandlers } from "../../../session/feature.ts";
import type { Definition } from "./definitions.ts";
import type { Servers } from "./servers.ts";

const LOGIN_LIFETIME_MS = 10 * 60_000;

function remoteLaunchOf({
  config,
  launch,
  fault = mcpMessages.disabled(),
}: Definition): RemoteLaunch {
  const refuse = (cause: Phrase) =>
    new OrcaError(mcpMessages.noLogin({ name: config.name, cause }));
  if (!launch) throw refuse(fault);
  if (launch.transport === "stdio") throw refuse(mcpMessages.localProgram());
  if ("authorization" in launch.headers) throw refuse(mcpMessages.usesToken());
  return launch;
}

const isAt = (url: string) => (launch: Launch) => "url" in launch && launch.url === url;

export function loginMethods(servers: Servers): MethodHandlers {
  const { pool, logins } = servers;
  const pending = new Map<string, PendingLogin>();
  /** By URL. A new login ends the last, whose callback port it may need. */
  const latest = new Map<string, (cause: Phrase) => void>();

  return {
    async "mcp/login"(params, peer) {
      const definition = await servers.named(params, peer);
      const launch = remoteLaunchOf(definition);
      const { beginLogin } = await import("../../../mcp/oauth.ts");
      const loginId = newId("login");
      const lifetime = new AbortController();
      const end = (cause: Phrase) => {
        lifetime.abort(new OrcaError(cause));
        pending.delete(loginId);
      };
      latest.get(launch.url)?.(mcpMessages.loginReplaced());
      latest.set(launch.url, end);
      peer.closed.addEventListener("abort", () => end(mcpMessages.loginClientLeft()), {
        signal: lifetime.signal,
      });
      setTimeout(() => end(mcpMessages.loginExpired()), LOGIN_LIFETIME_MS).unref();
      const fail = (error: unknown): never => {
        lifetime.abort();
        throw new OrcaError(
          mcpMessages.cannotLogIn({ name: params.name, cause: withoutStop(phraseOf(error)) }),
        );
      };

      const login = await beginLogin(launch, definition.config, logins, lifetime.signal).catch(
        fail,
      );
      const done = login.done.then(async () => {
        lifetime.abort();
        // They may be connected as someone else, or not at all. Running turns get them back.
        for (const server of pool.matching(isAt(launch.url))) {
          await server.stop();
          void server.start();
        }
      }, fail);
      done.catch(() => {}); // It is `mcp/finishLogin` that reports it.
      pending.set(loginId, { ...login, done });
      return { loginId, url: login.url };
    },

    async "mcp/finishLogin"({ loginId, redirectUrl }) {
      const login = pending.get(loginId);
      if (!login) throw new OrcaError(mcpMessages.loginEnded(), ErrorCode.notFound);
      if (redirectUrl !== undefined) login.accept(redirectUrl);
      await login.done;
      return {};
    },

    async "mcp/logout"(params, peer) {
      const { url } = remoteLaunchOf(await servers.named(params, peer));
      await pool.stop(isAt(url));
      await logins.change(url, () => undefined);
      return {};
    },
  };
}
