// Holds sandboxed commands to their network policy. It runs in the task host.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chmodSync, rmSync } from "node:fs";
import { type AddressInfo, type Socket, createServer } from "node:net";
import { constants } from "node:os";
import { socketPathOf } from "#protocol/node/home";
import type { Pass, NetworkPolicy } from "../network/policy.ts";
import { type Asker, answer, questions } from "./questions.ts";
import { type Place, Servers } from "./servers.ts";
import { type Neighbours, Ticket } from "./ticket.ts";

/** A daemon may die between asking for a ticket and starting its command. */
const UNCLAIMED_MS = 60_000;
const HEAD_BYTES = 4;
/** Far more than a package manager opens, and too few to use up the task host's descriptors. */
const MAX_PROXY_CONNECTIONS = 1024;

/** The client sees it. Unheard, it would end the task host. */
const ignoreFailedAccept = () => {};

export class Broker implements Neighbours {
  /** Those on which the daemon listens. */
  daemonPorts: number[] = [];
  private readonly tickets = new Map<string, Ticket>();
  private readonly expiries = new Map<string, NodeJS.Timeout>();
  private socketPath: Promise<string> | undefined;

  constructor(private readonly home: string) {}

  async issue(networkPolicy: NetworkPolicy): Promise<Pass> {
    const brokerSocket = await (this.socketPath ??= this.listen().catch((error: unknown) => {
      this.socketPath = undefined;
      throw error;
    }));
    const [id, ticket] = [randomUUID(), new Ticket(networkPolicy, this)];
    const reservedPorts = this.reservedPorts();
    const proxyPort = networkPolicy.network === "listed" ? await this.openProxy(ticket) : undefined;
    this.tickets.set(id, ticket);
    this.expiries.set(id, setTimeout(() => this.close(id), UNCLAIMED_MS).unref());
    return { ticket: id, brokerSocket, proxyPort, reservedPorts };
  }

  /** Keeps a ticket open until `close`. */
  claim(id = ""): Ticket | undefined {
    clearTimeout(this.expiries.get(id));
    return this.tickets.get(id);
  }

  close(id = ""): void {
    this.tickets.get(id)?.onClose.call();
    this.tickets.delete(id);
    this.expiries.delete(id);
  }

  isReserved(port: number): boolean {
    return this.reservedPorts().includes(port);
  }

  hasServer(sessionId: string, place: Place): boolean {
    return Servers.own(
      this.ticketsOf(sessionId).map(({ servers }) => servers),
      place,
    );
  }

  private reservedPorts(): number[] {
    return [...this.daemonPorts, ...[...this.tickets.values()].flatMap(({ ports }) => [...ports])];
  }

  private ticketsOf(sessionId: string): Ticket[] {
    return [...this.tickets.values()].filter(
      ({ networkPolicy }) => networkPolicy.sessionId === sessionId,
    );
  }

  /** A port for each command tells whose a request is, with no password that a program must send. */
  private async openProxy(ticket: Ticket): Promise<number> {
    const server = createServer({ pauseOnConnect: true, allowHalfOpen: true }, (socket) => {
      socket.on("error", () => socket.destroy());
      void import("./proxy.ts").then(({ serveProxy }) => serveProxy(socket, ticket));
    });
    server.maxConnections = MAX_PROXY_CONNECTIONS;
    await once(server.listen(0, "127.0.0.1"), "listening");
    server.on("error", ignoreFailedAccept);
    const { port } = server.address() as AddressInfo;
    ticket.ports.add(port);
    ticket.onClose.add(() => server.close());
    return port;
  }

  private async listen(): Promise<string> {
    const path = await socketPathOf(this.home, "broker");
    rmSync(path, { force: true });
    const server = createServer((socket) => this.serve(socket));
    await once(server.listen(path), "listening");
    server.on("error", ignoreFailedAccept);
    chmodSync(path, 0o600);
    return path;
  }

  private greet(hello: string): Asker | undefined {
    const [id = "", pid] = hello.split(" ");
    const ticket = this.tickets.get(id);
    if (!ticket || ticket.supervisor) return undefined;
    ticket.supervisor = Number(pid);
    let nameServer: Promise<number> | undefined;
    return {
      ticket,
      supervisors: () =>
        new Set(
          this.ticketsOf(ticket.networkPolicy.sessionId).flatMap((each) => each.supervisor ?? []),
        ),
      nameServerPort: () =>
        (nameServer ??= import("./name-server.ts").then(({ serveNames }) => serveNames(ticket))),
    };
  }

  /** After its hello, a supervisor waits for each answer before it asks again. */
  private serve(socket: Socket): void {
    let asker: Asker | undefined;
    let unread = Buffer.alloc(0);
    const reply = (given: number | Buffer) => {
      const [errno, bytes] = typeof given === "number" ? [given, Buffer.alloc(0)] : [0, given];
      socket.write(Buffer.concat([Buffer.from(Uint16Array.of(errno, bytes.length).buffer), bytes]));
    };
    socket.on("error", () => socket.destroy());
    socket.on("close", () => asker && (asker.ticket.supervisor = undefined));
    socket.on("data", (chunk: Buffer) => {
      unread = Buffer.concat([unread, chunk]);
      while (unread.length >= HEAD_BYTES && unread.length >= HEAD_BYTES + unread.readUInt16LE(2)) {
        const question = questions[unread.readUInt16LE(0)];
        const subject = unread.subarray(HEAD_BYTES, HEAD_BYTES + unread.readUInt16LE(2));
        unread = unread.subarray(HEAD_BYTES + subject.length);
        if (question === "hello") asker = this.greet(subject.toString());
        else if (!asker || !question) reply(constants.errno.EACCES);
        else answer(question, subject, asker).then(reply, () => reply(constants.errno.EACCES));
      }
    });
  }
}
