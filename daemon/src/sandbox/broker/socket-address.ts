// Linux's `struct sockaddr`, as the launcher passes it on.
import { SocketAddress } from "node:net";

export type Address =
  | { family: "ip"; address: string; port: number }
  /** The launcher has made it a real path. */
  | { family: "path"; path: string }
  | { family: "abstract"; name: string }
  | { family: "none" | "kernel" | "other" };

const FAMILY = { none: 0, unix: 1, ipv4: 2, ipv6: 10, netlink: 16 };
const MAPPED_PREFIX = Buffer.from("00000000000000000000ffff", "hex");

function ipv6Text(bytes: Buffer): string {
  if (bytes.subarray(0, 12).equals(MAPPED_PREFIX)) return bytes.subarray(12).join(".");
  const address = bytes.toString("hex").replaceAll(/(.{4})(?=.)/g, "$1:");
  return new SocketAddress({ address, family: "ipv6" }).address;
}

export function readAddress(bytes: Buffer): Address {
  const family = bytes.length >= 2 ? bytes.readUInt16LE(0) : undefined;
  const ip = (address: string): Address => ({ family: "ip", address, port: bytes.readUInt16BE(2) });
  if (family === FAMILY.ipv4 && bytes.length >= 8) return ip(bytes.subarray(4, 8).join("."));
  if (family === FAMILY.ipv6 && bytes.length >= 24) return ip(ipv6Text(bytes.subarray(8, 24)));
  if (family === FAMILY.unix) {
    return bytes[2]
      ? { family: "path", path: bytes.toString("utf8", 2) }
      : { family: "abstract", name: bytes.toString("latin1", 3) };
  }
  return {
    family: family === FAMILY.none ? "none" : family === FAMILY.netlink ? "kernel" : "other",
  };
}

/** A port of 127.0.0.1, in the form of the IP address in `like`. */
export function loopbackAddress(like: Buffer, port: number): Buffer {
  const bytes = Buffer.alloc(like.length);
  const host = Buffer.from([127, 0, 0, 1]);
  like.copy(bytes, 0, 0, 2);
  bytes.writeUInt16BE(port, 2);
  if (like.readUInt16LE(0) === FAMILY.ipv4) host.copy(bytes, 4);
  else Buffer.concat([MAPPED_PREFIX, host]).copy(bytes, 8);
  return bytes;
}
