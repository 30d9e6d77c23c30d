// What a command may reach beyond files, from its mode, the config and what the user approved.
import { type Environment, type Mode, definedVariables } from "#protocol";
import { networkSettingsOf } from "../../../base/http.ts";
import { otherDefaults } from "../../../config/defaults.ts";
import type { Intent } from "../../../policy/intent.ts";
import { type WorkspaceSetup, placesOf } from "../../../policy/places.ts";
import type { Boundary } from "../../../sandbox/boundary.ts";
import { hostOfUrl, isLoopback } from "../../../base/hosts.ts";
import type { NetworkPolicy } from "../../../sandbox/network/policy.ts";
import { approvedHosts } from "./approved-hosts.ts";
import { listedRemotes } from "./remotes.ts";

/** DNS, plain and over TLS, and Docker's. */
const WAYS_OUT = [53, 853, 2375, 2376];
const LOOPBACK_NAMES = "localhost,.localhost,127.0.0.1,0.0.0.0,::1";
const proxyVariable = /^(npm_config_|yarn_)?((https?|all|ftp|no)_?)?proxy$/i;

function networkOf({ config }: WorkspaceSetup, mode: Mode): NetworkPolicy["network"] {
  const { network = otherDefaults["sandbox.network"] } = config.sandbox ?? {};
  return mode === "plan" ? "none" : network === true ? "any" : network || "own";
}

/** The ports of this machine that variables name as proxies, or as Docker's. */
function namedPorts(env: Environment): number[] {
  return Object.entries(env).flatMap(([name, value]) => {
    if (!/(?<!no_?)proxy$|^DOCKER_HOST$/i.test(name)) return [];
    const host = hostOfUrl(`http://${value.replace(/^\w+:\/\//, "")}`);
    return host?.port && isLoopback(host.name) ? host.port : [];
  });
}

export async function networkPolicyOf(
  setup: WorkspaceSetup,
  { mode, intent, sessionId }: { mode: Mode; intent?: Intent; sessionId: string },
  { writable, temp, hidden, sockets }: Boundary,
): Promise<NetworkPolicy> {
  const { env } = setup;
  const network = networkOf(setup, mode);
  return {
    sessionId,
    network,
    hosts:
      network === "listed"
        ? [...approvedHosts(setup, intent), ...(await listedRemotes(setup))]
        : [],
    registries: { env, writable: [...writable, ...temp] },
    proxies: networkSettingsOf(env),
    closedPorts: network === "any" ? [] : [...WAYS_OUT, ...namedPorts(env)],
    sockets: {
      open: [...placesOf(setup).writable, ...temp, "/dev/shm"],
      closed: [...sockets, ...hidden],
    },
  };
}

/** Orca's proxy in place of the user's. With `isOnlyWay`, loopback goes through it too. */
export function withProxy(env: Environment, port: number, isOnlyWay: boolean): Environment {
  const url = `http://127.0.0.1:${port}`;
  const own = { http_proxy: url, https_proxy: url, no_proxy: isOnlyWay ? "" : LOOPBACK_NAMES };
  return {
    ...definedVariables(env, (name) => !proxyVariable.test(name)),
    ...own,
    ...Object.fromEntries(Object.entries(own).map(([name, value]) => [name.toUpperCase(), value])),
  };
}
