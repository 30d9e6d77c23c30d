// Answers a command's DNS queries, for programs that know nothing of proxies. Only a listed name
// is looked up, since a lookup sends the name to whoever serves its domain.
import { createSocket } from "node:dgram";
import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { hostname } from "node:os";
import { type Packet, type Question, RECURSION_AVAILABLE, decode, encode } from "dns-packet";
import { parseHost } from "../../base/hosts.ts";
import type { Ticket } from "./ticket.ts";

const NO_SUCH_NAME = 3;
/** More would not fit a plain DNS message. */
const MAX_ANSWERS = 8;

async function resolve({ name: asked, type }: Question, ticket: Ticket): Promise<Packet> {
  const name = parseHost(asked)?.name;
  const isForAddress = type === "A" || type === "AAAA";
  if (!name || !(await ticket.lists({ name }))) {
    const isOwn = `${name}.`.startsWith(`${hostname().toLowerCase()}.`);
    if (name && isForAddress && !isOwn) ticket.refuse("host", name);
    return { flags: NO_SUCH_NAME };
  }
  if (!isForAddress) return {};
  const found = await lookup(name, { all: true }).catch(() => undefined);
  if (!found) return { flags: NO_SUCH_NAME };
  const wanted = found
    .filter(({ family }) => family === (type === "A" ? 4 : 6))
    .slice(0, MAX_ANSWERS);
  for (const { address } of wanted) ticket.learn(name, address);
  return { answers: wanted.map(({ address }) => ({ name: asked, type, ttl: 0, data: address })) };
}

async function replyTo(message: Buffer, ticket: Ticket): Promise<Buffer | undefined> {
  const { id, questions: [question] = [] } = decode(message);
  if (!question) return undefined;
  const { flags = 0, answers } = await resolve(question, ticket);
  const questions = [question];
  return encode({ id, type: "response", flags: flags | RECURSION_AVAILABLE, questions, answers });
}

/** Gives the port, on 127.0.0.1. */
export async function serveNames(ticket: Ticket): Promise<number> {
  const socket = createSocket("udp4", (message, { port, address }) => {
    replyTo(message, ticket)
      .then((reply) => reply && socket.send(reply, port, address))
      .catch(() => {});
  });
  await once(socket.bind(0, "127.0.0.1"), "listening");
  socket.on("error", () => {});
  ticket.onClose.add(() => socket.close());
  ticket.ports.add(socket.address().port);
  return socket.address().port;
}
