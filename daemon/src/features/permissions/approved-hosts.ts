// The hosts that the user has let commands reach.
import type { Intent } from "../../policy/intent.ts";
import type { Site } from "../../policy/places.ts";
import { type Host, parseHost } from "../../sandbox/network/hosts.ts";

/** `intent` is that of a call that the policy has passed. */
export function approvedHosts({ config }: Site, intent?: Intent): Host[] {
  const named = [...(config.sandbox?.hosts ?? []), ...(intent?.command?.hosts ?? [])];
  return named.flatMap((text) => parseHost(text) ?? []);
}
