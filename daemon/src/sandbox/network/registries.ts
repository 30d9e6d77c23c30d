// The hosts of the user's package registries.
import type { Environment } from "#protocol";
import type { Host } from "./hosts.ts";

export interface RegistryQuery {
  env: Environment;
  /** Commands can write here, so no program or setting comes from these folders. */
  writable: string[];
}

export async function isRegistry(_host: Host, _query: RegistryQuery): Promise<boolean> {
  return false;
}
