// Serves the protocol over WebSocket, for as long as the local client that asked for it stays.
import { isIP } from "node:net";
import { hostname } from "node:os";
import { type Environment, OrcaError, codeOf, messageOf } from "#protocol";
import { serverMessages } from "#protocol/messages/daemon/server";
import { listenAddressOf } from "#protocol/node/websocket";
import type { Server, ServerHandlers } from "./server.ts";
import { listenOnWeb, nameAskedFor, unbracketed } from "./web-listener.ts";

const isLoopback = (host: string) =>
  isIP(host) ? /^(127\.|::1$|::ffff:127\.)/.test(host) : host === "localhost";

function isOwnName(name: string | undefined, ownName: string): boolean {
  if (name === undefined) return false;
  if (isLoopback(name) || name === ownName) return true;
  return !isLoopback(ownName) && (isIP(name) > 0 || name === hostname().toLowerCase());
}

/** `environment` gives what remote clients work with, in place of their own. */
export function remoteMethods(
  server: Server,
  environment: () => Promise<Environment>,
): ServerHandlers {
  return {
    async "daemon/listen"({ address }, peer) {
      if (peer.isRemote) throw new OrcaError(serverMessages.localOnly());
      const url = listenAddressOf(address);
      const ownName = unbracketed(url.hostname);
      const { address: bound, close } = await listenOnWeb({
        host: ownName,
        port: Number(url.port || 80),
        onRequest: (_request, response) => response.writeHead(426, { connection: "close" }).end(),
        isWelcome: (request) => isOwnName(nameAskedFor(request), ownName),
        accept: (stream) => server.accept(stream, { isRemote: true, environment }),
      }).catch((error: unknown) => {
        const cause =
          codeOf(error) === "EADDRINUSE" ? serverMessages.portInUse() : messageOf(error);
        throw new OrcaError(serverMessages.cannotListen({ origin: url.origin, cause }));
      });
      if (peer.closed.aborted) close();
      else peer.closed.addEventListener("abort", close);
      return { url: `ws://${url.hostname}:${bound.port}`, isLoopback: isLoopback(bound.address) };
    },
  };
}
