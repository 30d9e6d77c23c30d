// The broker's record of one command: what it may reach, and what it has been refused.
import { readFileSync } from "node:fs";
import { isIP } from "node:net";
import { networkInterfaces } from "node:os";
import { resolve } from "node:path";
import { Listeners } from "../../base/async.ts";
import { type Host, coversHost, coversName, hostText, isLoopback } from "../../base/hosts.ts";
import type { NetworkPolicy, Refusal } from "../network/policy.ts";
import { isClosedSocket, mayReachSocket } from "../sockets.ts";
import { type Place, Servers } from "./servers.ts";

const MAX_REFUSALS = 10;
const MAX_ADDRESSES = 10_000;
/** The C library tries these by itself, and goes on without them. */
const triedInPassing = /\/nscd\/|\/systemd\/(resolve|journal)\/|^\/dev\/log$/;

/** What the running commands have in common. */
export interface Neighbours {
  /** Whether Orca listens there, for itself or for a command. */
  isReserved(port: number): boolean;
  /** Whether what listens there is a command's of this session. */
  hasServer(sessionId: string, place: Place): boolean;
}

const isOwnAddress = (address: string) =>
  Object.values(networkInterfaces()).some((list) => list?.some((each) => each.address === address));

function namesInHostsFile(address: string): string[] {
  try {
    const lines = readFileSync("/etc/hosts", "utf8").toLowerCase().split("\n");
    const entries = lines.map((line) => line.replace(/#.*/, "").trim().split(/\s+/));
    return entries.flatMap(([first, ...names]) => (first === address ? names : []));
  } catch {
    return [];
  }
}

export class Ticket {
  readonly refused: Refusal[] = [];
  readonly onRefusal = new Listeners<[]>();
  readonly onClose = new Listeners<[]>();
  /** Those of its own proxy and name server. */
  readonly ports = new Set<number>();
  readonly servers = new Servers();
  supervisor: number | undefined;
  /** The listed names that it has looked up, by the addresses that it was given. */
  private readonly names = new Map<string, Set<string>>();

  constructor(
    readonly networkPolicy: NetworkPolicy,
    private readonly neighbours: Neighbours,
  ) {}

  refuse(kind: Refusal["kind"], target: string): void {
    // A resolver tries a name again with each search domain after it.
    const isKnown = this.refused.some((each) => `${target}.`.startsWith(`${each.target}.`));
    if (isKnown || this.refused.length >= MAX_REFUSALS) return;
    this.refused.push({ kind, target });
    this.onRefusal.call();
  }

  /** Without a port, whether any of its ports is listed. */
  async lists(host: Host): Promise<boolean> {
    const { hosts, registries, network } = this.networkPolicy;
    if (network !== "listed") return false;
    const covers = (listed: Host) =>
      host.port === undefined ? coversName(listed, host.name) : coversHost(listed, host);
    if (hosts.some(covers)) return true;
    return (await import("../network/registries.ts")).isRegistry(host, registries);
  }

  learn(name: string, address: string): void {
    if (this.names.size < MAX_ADDRESSES)
      this.names.set(address, (this.names.get(address) ?? new Set()).add(name));
  }

  /** For a name or an IP address. Gives what to record if it is refused. */
  async refusalOf({ name, port }: Required<Host>): Promise<Refusal | undefined> {
    const { network, closedPorts } = this.networkPolicy;
    const closed: Refusal = { kind: "address", target: hostText({ name, port }) };
    if (network === "none") return closed;
    if (isLoopback(name)) {
      if (this.ports.has(port)) return undefined;
      if (closedPorts.includes(port) || this.neighbours.isReserved(port)) return closed;
      return network !== "own" || this.isOwnServer(port) ? undefined : closed;
    }
    if (network === "any" || (this.isOwnServer(port) && isOwnAddress(name))) return undefined;
    if (network === "own") return closed;
    const aliases = isIP(name) ? [...(this.names.get(name) ?? []), ...namesInHostsFile(name)] : [];
    for (const each of [...aliases, name])
      if (await this.lists({ name: each, port })) return undefined;
    return { kind: "host", target: hostText({ name: aliases[0] ?? name, port }) };
  }

  /** Like `refusalOf`, and it records the refusal. */
  async admits(host: Required<Host>): Promise<boolean> {
    const refusal = await this.refusalOf(host);
    if (refusal) this.refuse(refusal.kind, refusal.target);
    return !refusal;
  }

  /** A first name may be relative, or a container's, so it need only be none that is closed. */
  admitsSocket(path: string, isFirstName: boolean): boolean {
    const { network, sockets } = this.networkPolicy;
    const isOpen = isFirstName
      ? !isClosedSocket(resolve("/", path), sockets)
      : mayReachSocket(path, sockets);
    if (network !== "none" && isOpen) return true;
    if (!triedInPassing.test(path)) this.refuse("socket", path);
    return false;
  }

  /** An abstract socket has no place by which to judge it. */
  admitsAbstract(name: string): boolean {
    return this.networkPolicy.network !== "none" && this.isOwnServer(name);
  }

  mayListenOn(port: number): boolean {
    if (this.networkPolicy.network !== "none" && !this.neighbours.isReserved(port)) return true;
    this.refuse("listen", String(port));
    return false;
  }

  private isOwnServer(place: Place): boolean {
    return this.neighbours.hasServer(this.networkPolicy.sessionId, place);
  }
}
