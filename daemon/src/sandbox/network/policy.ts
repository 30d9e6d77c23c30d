// What one command may reach beyond files. The daemon works it out, and the task host's broker
// holds the command to it, so that it outlasts a daemon.
import type { NetworkSettings } from "../../base/http-dispatcher.ts";
import type { Host } from "../../base/hosts.ts";
import type { RegistryQuery } from "./registries.ts";

export interface NetworkPolicy {
  /** The commands of one session may signal each other, and reach each other's servers. */
  sessionId: string;
  /** `own` is those servers only. `listed` adds loopback, `hosts` and the user's registries. */
  network: "none" | "own" | "listed" | "any";
  hosts: Host[];
  registries: RegistryQuery;
  /** The user's, through which the broker's own proxy goes. */
  proxies: NetworkSettings;
  /** On loopback, the ways out. */
  closedPorts: number[];
  /** Unix sockets: the folders whose sockets may be reached, and what may not be even there. */
  sockets: { open: string[]; closed: string[] };
}

/** What a command needs to find the broker. */
export interface Pass {
  ticket: string;
  brokerSocket: string;
  /** For a listed network. */
  proxyPort?: number;
  /** Orca's own, as they stand. */
  reservedPorts: number[];
}

/** Something that a command tried. An `address` is one that naming it in `hosts` would not open. */
export interface Refusal {
  kind: "host" | "address" | "socket" | "signal" | "listen";
  target: string;
}
