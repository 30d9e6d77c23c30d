// The TCP ports that are the daemon's. Sandboxed commands are kept from them.
import type { AddressInfo, Server } from "node:net";
import { Listeners } from "./async.ts";

/** A port is here once for each of its holders. */
export const ownPorts: number[] = [];
export const onOwnPortsChange = new Listeners<[]>();

/** Counts a port as Orca's own, until the function that it returns is called. */
export function holdPort(port: number): () => void {
  ownPorts.push(port);
  onOwnPortsChange.call();
  return () => {
    ownPorts.splice(ownPorts.indexOf(port), 1);
    onOwnPortsChange.call();
  };
}

/** Holds a listening server's port until it closes. */
export function reservePort(server: Server): void {
  server.once("close", holdPort((server.address() as AddressInfo).port));
}
