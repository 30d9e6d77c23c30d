// The TCP ports on which the daemon listens. Sandboxed commands are kept from them.
import type { AddressInfo, Server } from "node:net";
import { Listeners } from "./async.ts";

export const ownPorts = new Set<number>();
export const onOwnPortsChange = new Listeners<[]>();

/** Counts a listening server's port as Orca's own, until it closes. */
export function reservePort(server: Server): void {
  const { port } = server.address() as AddressInfo;
  ownPorts.add(port);
  onOwnPortsChange.call();
  server.once("close", () => {
    ownPorts.delete(port);
    onOwnPortsChange.call();
  });
}
