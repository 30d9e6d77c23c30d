// The hosts of the git remotes that the user set.
import type { Site } from "../../policy/places.ts";
import type { Host } from "../../sandbox/network/hosts.ts";

export async function listedRemotes(_site: Site): Promise<Host[]> {
  return [];
}
