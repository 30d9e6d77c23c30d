// Answers the launcher's supervisor, which has stopped a command in a system call.
import { constants } from "node:os";
import { descendsFrom, targetsOf } from "./owners.ts";
import { loopbackAddress, readAddress } from "./socket-address.ts";
import type { Ticket } from "./ticket.ts";

/**
 * As in the launcher's `enum question`. `aim` connects a socket for datagrams, which sends nothing.
 * `madeAs` gives the name that a socket's file was made with.
 */
export const questions = [
  "",
  "hello",
  "connect",
  "aim",
  "send",
  "bind",
  "listen",
  "signal",
  "madeAs",
] as const;
export type Question = (typeof questions)[number];

/** An errno, 0 to let the call be made, or another address to make it with. */
export type Answer = number | Buffer;

const DNS_PORT = 53;
const { EACCES, EADDRINUSE, ENETUNREACH, EPERM, ESRCH } = constants.errno;

export interface Asker {
  ticket: Ticket;
  /** Those of its session's commands. */
  supervisors(): Set<number>;
  /** Starts the command's name server, if need be. */
  nameServerPort(): Promise<number>;
}

function judgeSignal(number: number, asker: Asker): Answer {
  const targets = number === -1 ? undefined : targetsOf(number);
  if (targets?.length === 0) return ESRCH;
  // Each command has a session of its own, so one member speaks for its whole group.
  if (targets?.some((pid) => descendsFrom(pid, asker.supervisors()))) return 0;
  asker.ticket.refuse("signal", String(number));
  return EPERM;
}

async function judgeDestination(question: Question, bytes: Buffer, asker: Asker): Promise<Answer> {
  const { ticket } = asker;
  const to = readAddress(bytes);
  if (to.family === "path") return ticket.admitsSocket(to.path, question === "madeAs") ? 0 : EACCES;
  if (to.family === "abstract") return ticket.admitsAbstract(to.name) ? 0 : EACCES;
  // With no family, `connect` only disconnects, but `sendto` would take the rest for an address.
  if (to.family !== "ip")
    return to.family === "kernel" || (to.family === "none" && question !== "send") ? 0 : EACCES;
  if (to.port === DNS_PORT && question !== "connect" && ticket.networkPolicy.network === "listed")
    return loopbackAddress(bytes, await asker.nameServerPort());
  const host = { name: to.address, port: to.port };
  // Programs aim at a public address only to learn their own, so that is not worth a word.
  const isAdmitted =
    question === "aim" ? !(await ticket.refusalOf(host)) : await ticket.admits(host);
  return isAdmitted ? 0 : ENETUNREACH;
}

function judgeOwnAddress(bytes: Buffer, { ticket }: Asker): Answer {
  const at = readAddress(bytes);
  return at.family !== "ip" || ticket.mayListenOn(at.port) ? 0 : EADDRINUSE;
}

function noteServer(subject: Buffer, { ticket }: Asker): Answer {
  const [inode, at] = [subject.readUInt32LE(0), readAddress(subject.subarray(4))];
  if (at.family === "ip") ticket.servers.add(at.port, inode);
  if (at.family === "abstract") ticket.servers.add(at.name, inode);
  return 0;
}

export async function answer(question: Question, subject: Buffer, asker: Asker): Promise<Answer> {
  if (question === "signal") return judgeSignal(subject.readInt32LE(0), asker);
  if (question === "bind") return judgeOwnAddress(subject, asker);
  if (question === "listen") return noteServer(subject, asker);
  return judgeDestination(question, subject, asker);
}
