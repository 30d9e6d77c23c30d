// The HTTP proxy through which a command reaches listed hosts. It opens no tunnel's encryption.
import {
  type IncomingMessage,
  STATUS_CODES,
  type Server,
  type ServerResponse,
  createServer,
} from "node:http";
import type { Socket } from "node:net";
import { pipeline } from "node:stream";
import { codeOf, messageOf } from "#protocol/wire/errors";
import { type Host, hostOfUrl, hostText, parseHost } from "../../base/hosts.ts";
import type { Ticket } from "./ticket.ts";
import { forward, tunnel } from "./upstream.ts";

const ofOneHop = /^(connection|keep-alive|proxy-.*|te|upgrade)$/i;

class Failure extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

async function admitted(host: Host | undefined, ticket: Ticket): Promise<Required<Host>> {
  if (!host?.port || host.name.startsWith("*")) throw new Failure(400, "This is a proxy.");
  const whole = { name: host.name, port: host.port };
  if (await ticket.admits(whole)) return whole;
  throw new Failure(403, `Orca's sandbox does not let this command reach ${hostText(host)}.`);
}

const failureOf = (error: unknown) =>
  error instanceof Failure ? error : new Failure(502, messageOf(error) || String(codeOf(error)));

const endToEnd = (raw: string[]) =>
  raw.filter((_, index) => !ofOneHop.test(raw[index - (index % 2)] ?? ""));

async function relay(request: IncomingMessage, response: ServerResponse, ticket: Ticket) {
  const { url = "", method } = request;
  const host = await admitted(url.startsWith("http://") ? hostOfUrl(url) : undefined, ticket);
  const target = new URL(url);
  // Another site at the same address, or a proxy that goes by this header, must not be reached by it.
  const headers = endToEnd(request.rawHeaders).map((text, index, all) =>
    index % 2 === 1 && all[index - 1]?.toLowerCase() === "host" ? target.host : text,
  );
  const onward = forward(host, target, { method, headers }, ticket);
  response.on("close", () => onward.destroy());
  request.pipe(onward);
  const answer = await new Promise<IncomingMessage>((resolve, reject) =>
    onward.on("response", resolve).on("error", reject),
  );
  response.writeHead(answer.statusCode ?? 502, endToEnd(answer.rawHeaders));
  pipeline(answer, response, () => {});
}

async function join(request: IncomingMessage, socket: Socket, head: Buffer, ticket: Ticket) {
  const host = await admitted(parseHost(request.url ?? ""), ticket);
  const far = await tunnel(host, socket, ticket);
  far.write(head);
  pipeline(socket, far, () => {});
}

function serverFor(ticket: Ticket): Server {
  // An upload takes as long as it takes.
  const server = createServer({ requestTimeout: 0 }, (request, response) => {
    relay(request, response, ticket).catch((error: unknown) => {
      const { status, message } = failureOf(error);
      if (response.headersSent) response.destroy();
      else response.writeHead(status, { connection: "close" }).end(`${message}\n`);
    });
  });
  return server.on("connect", (request: IncomingMessage, socket: Socket, head: Buffer) => {
    join(request, socket, head, ticket).catch((error: unknown) => {
      const { status, message } = failureOf(error);
      socket.resume().end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n\r\n${message}\n`);
    });
  });
}

const servers = new WeakMap<Ticket, Server>();

export function serveProxy(socket: Socket, ticket: Ticket): void {
  const server = servers.get(ticket) ?? serverFor(ticket);
  servers.set(ticket, server);
  socket.on(
    "close",
    ticket.onClose.add(() => socket.destroy()),
  );
  server.emit("connection", socket.setNoDelay());
  socket.resume();
}
