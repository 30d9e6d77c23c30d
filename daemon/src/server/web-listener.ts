// An HTTP listener that carries the protocol over WebSocket.
import { once } from "node:events";
import type { IncomingMessage, RequestListener } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import type { Duplex } from "node:stream";
import { MAX_FRAME_BYTES } from "#protocol";
import { linesOver } from "#protocol/node/websocket";
import { reservePort } from "../base/own-ports.ts";
import type { ClientPeer } from "./peer.ts";

const MAX_CONNECTIONS = 256;
const UPGRADE_DEADLINE_MS = 10_000;
const KEEPALIVE_MS = 15_000;

export const unbracketed = (host: string): string => host.replace(/^\[(.*)]$/, "$1");
const urlOf = (text: string) => (URL.canParse(text) ? new URL(text) : undefined);

/**
 * The name by which a request knows this machine, or nothing if a page of another origin sent it.
 * A page whose own name was pointed at this machine (DNS rebinding) shows in that name.
 */
export function nameAskedFor({ headers: { host = "", origin } }: IncomingMessage) {
  const from = origin === undefined ? undefined : urlOf(origin);
  const named = urlOf(`${from?.protocol ?? "http:"}//${host}`);
  const isOwn = origin === undefined || from?.host === named?.host;
  return named && isOwn ? unbracketed(named.hostname) : undefined;
}

interface WebOptions {
  host: string;
  port: number;
  onRequest: RequestListener;
  isWelcome(request: IncomingMessage): boolean;
  /** `closeCode` is that of the WebSocket, once it has closed. */
  accept(stream: Duplex, closeCode: Promise<number>): ClientPeer;
}

export interface WebListener {
  address: AddressInfo;
  /** Its clients are cut off too. */
  close(this: void): void;
}

/** Rejects with the system's error, such as EADDRINUSE. */
export async function listenOnWeb(options: WebOptions): Promise<WebListener> {
  const [{ createServer }, { WebSocketServer }] = await Promise.all([
    import("node:http"),
    import("ws"),
  ]);
  const upgrader = new WebSocketServer({ noServer: true, maxPayload: MAX_FRAME_BYTES });
  const listener = createServer(
    { keepAlive: true, keepAliveInitialDelay: KEEPALIVE_MS },
    options.onRequest,
  );
  listener.maxConnections = MAX_CONNECTIONS;
  listener.timeout = UPGRADE_DEADLINE_MS;
  listener.on("upgrade", (request, socket: Socket, head) => {
    if (!options.isWelcome(request)) {
      socket.on("error", () => {});
      return void socket.end("HTTP/1.1 403 Forbidden\r\n\r\n", () => socket.destroy());
    }
    upgrader.handleUpgrade(request, socket, head, (webSocket) => {
      const closeCode = new Promise<number>((resolve) => webSocket.once("close", resolve));
      // The library gathers a whole message before the stream sees any of it.
      options.accept(linesOver(webSocket), closeCode).limitStranger(socket);
    });
  });

  await once(listener.listen(options.port, options.host), "listening");
  reservePort(listener);
  return {
    address: listener.address() as AddressInfo,
    close() {
      listener.close();
      listener.closeAllConnections();
      for (const webSocket of upgrader.clients) webSocket.terminate();
    },
  };
}
