// Which listening sockets are a command's. An address alone does not tell: another's socket may have
// the same one in another family, type or namespace, or take it once it is free.
import { readProc } from "../../base/linux-process.ts";

/** A TCP port, or an abstract socket's name. */
export type Place = number | string;

const MAX_SERVERS = 20_000;
const tcpListener = /^ *\d+: \w+:(\w+) \S+ 0A(?: +\S+){5} +(\d+)/gm;
/** One that listens, or takes datagrams. */
const abstractListener = /^\w+: \w+ \w+ (?:00010000 \w+|\w+ 0002) \w+ +(\d+) @(.*)$/gm;

function inodesAt(place: Place): number[] {
  if (typeof place === "number") {
    const rows = [...(readProc("net/tcp") + readProc("net/tcp6")).matchAll(tcpListener)];
    return rows.flatMap(([, port = "", inode]) =>
      Number.parseInt(port, 16) === place ? Number(inode) : [],
    );
  }
  const [shown] = place.replaceAll("\0", "@").split(/[\n\r]/);
  const rows = [...readProc("net/unix").matchAll(abstractListener)];
  return rows.flatMap(([, inode, name]) => (name === shown ? Number(inode) : []));
}

export class Servers {
  private readonly places = new Map<number, Place>();

  add(place: Place, inode: number): void {
    this.places.set(inode, place);
    const [oldest = 0] = this.places.keys();
    if (this.places.size > MAX_SERVERS) this.places.delete(oldest);
  }

  /** Whether one of these has listened there, and nobody else does now. */
  static own(all: Servers[], place: Place): boolean {
    return (
      all.some(({ places }) => [...places.values()].includes(place)) &&
      inodesAt(place).every((inode) => all.some(({ places }) => places.has(inode)))
    );
  }
}
