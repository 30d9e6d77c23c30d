// Serves the protocol over WebSocket, for as long as the local client that asked for it stays.
import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import { type AddressInfo, type Socket, isIP } from "node:net";
import { hostname } from "node:os";
import { type Environment, MAX_FRAME_BYTES, OrcaError, codeOf, messageOf } from "#protocol";
import { linesOver, listenAddressOf } from "#protocol/node/websocket";
import { reservePort } from "../base/own-ports.ts";
import type { Server, ServerHandlers } from "./server.ts";

const MAX_CONNECTIONS = 256;
const UPGRADE_DEADLINE_MS = 10_000;
const KEEPALIVE_MS = 15_000;

const unbracketed = (host: string) => host.replace(/^\[(.*)]$/, "$1");
const urlOf = (text: string) => (URL.canParse(text) ? new URL(text) : undefined);
const isLoopback = (host: string) =>
  isIP(host) ? /^(127\.|::1$|::ffff:127\.)/.test(host) : host === "localhost";

/**
 * Keeps web pages out. One from another site shows in Origin. One whose own name was pointed at
 * this machine (DNS rebinding) shows in Host.
 */
function isWelcome({ headers: { host = "", origin } }: IncomingMessage, ownName: string): boolean {
  const named = urlOf(`http://${host}`);
  if (!named || (origin !== undefined && urlOf(origin)?.host !== named.host)) return false;
  const name = unbracketed(named.hostname);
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
      if (peer.isRemote) throw new OrcaError("Only a client on the daemon's machine may do that.");
      const url = listenAddressOf(address);
      const ownName = unbracketed(url.hostname);
      const [{ createServer }, { WebSocketServer }] = await Promise.all([
        import("node:http"),
        import("ws"),
      ]);
      const upgrader = new WebSocketServer({ noServer: true, maxPayload: MAX_FRAME_BYTES });
      const listener = createServer(
        { keepAlive: true, keepAliveInitialDelay: KEEPALIVE_MS },
        (_request, response) => response.writeHead(426, { connection: "close" }).end(),
      );
      listener.maxConnections = MAX_CONNECTIONS;
      listener.timeout = UPGRADE_DEADLINE_MS;
      listener.on("upgrade", (request, socket: Socket, head) => {
        if (!isWelcome(request, ownName)) {
          socket.on("error", () => {});
          return void socket.end("HTTP/1.1 403 Forbidden\r\n\r\n", () => socket.destroy());
        }
        upgrader.handleUpgrade(request, socket, head, (webSocket) => {
          const client = server.accept(linesOver(webSocket), { isRemote: true, environment });
          // The library gathers a whole message before the stream sees any of it.
          client.limitStranger(socket);
        });
      });

      await once(listener.listen(Number(url.port || 80), ownName), "listening").catch(
        (error: unknown) => {
          const cause = codeOf(error) === "EADDRINUSE" ? "the port is in use" : messageOf(error);
          throw new OrcaError(`Cannot listen at ${url.origin}: ${cause}.`);
        },
      );
      reservePort(listener);
      const bound = listener.address() as AddressInfo;
      const close = () => {
        listener.close();
        for (const webSocket of upgrader.clients) webSocket.terminate();
      };
      if (peer.closed.aborted) close();
      else peer.closed.addEventListener("abort", close);
      return { url: `ws://${url.hostname}:${bound.port}`, isLoopback: isLoopback(bound.address) };
    },
  };
}
