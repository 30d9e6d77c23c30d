import { sandboxMessages } from "#protocol/messages/daemon/sandbox";
import type { Phrase } from "../base/phrases.ts";
import { isWithin } from "../base/real-path.ts";
import {
  type Backend,
  type Boundary,
  type Restrictions,
  type Trial,
  foldersToPin,
  layersOf,
} from "./boundary.ts";
import { socketPatterns } from "./sockets.ts";

type Network = Omit<Restrictions, "limits">;

const PROGRAM = "/usr/bin/sandbox-exec";

/** Users, logs, certificates, file events and preferences. Not the keychain, the pasteboard or DNS. */
const services = [
  "system.opendirectoryd.libinfo",
  "system.opendirectoryd.membership",
  "bsd.dirhelper",
  "logd",
  "system.logger",
  "system.notification_center",
  "trustd.agent",
  "SystemConfiguration.configd",
  "FSEvents",
  "cfprefsd.agent",
  "cfprefsd.daemon",
  "PowerManagement.control",
  "fonts",
];

const base = [
  "(version 1)",
  "(allow default)",
  "(deny file-write*)",
  '(allow file-write* (regex #"^/dev/(null|zero|tty|ptmx|ttys[0-9]+|fd/[0-9]+|dtracehelper)$"))',
  // Each of these would have a program outside the sandbox do the work.
  "(deny appleevent-send lsopen job-creation)",
  "(deny mach-lookup)",
  `(allow mach-lookup ${services.map((name) => `(global-name "com.apple.${name}")`).join(" ")})`,
  "(deny signal)",
  "(allow signal (target same-sandbox))",
  "(deny network*)",
];

const NAME_SERVICE = [
  '(allow network-outbound (remote unix-socket (literal "/private/var/run/mDNSResponder")))',
  '(allow mach-lookup (global-name-prefix "com.apple.dnssd") (global-name "com.apple.SystemConfiguration.DNSConfiguration"))',
];

/** The broker's policy, as far as a profile can say it. It cannot tell whose a server is, so `own` is none. */
function networkRules({ networkPolicy, pass }: Network, param: (path: string) => string): string[] {
  const { network, sockets, closedPorts } = networkPolicy;
  if (network === "none" || network === "own" || !pass) return [];
  const under = (paths: string[]) => paths.map((path) => `(subpath ${param(path)})`);
  const like = (patterns: string[]) => patterns.map((pattern) => `(regex #"${pattern}")`);
  const onSockets = (verdict: string, filters: string[]) =>
    filters.map((filter) => `(${verdict} network-outbound (remote unix-socket ${filter}))`);
  const isAround = (closed: string) => sockets.open.some((open) => isWithin(open, closed));
  return [
    "(allow network-bind network-inbound)",
    `(allow network-outbound (remote ip "${network === "any" ? "*" : "localhost"}:*"))`,
    ...[...closedPorts, ...pass.reservedPorts].map(
      (port) => `(deny network-outbound (remote ip "localhost:${port}"))`,
    ),
    ...pass.reservedPorts.map((port) => `(deny network-bind (local ip "*:${port}"))`),
    ...onSockets("allow", [...under(sockets.open), ...like(socketPatterns.open)]),
    ...onSockets("deny", [
      ...under(sockets.closed.filter((path) => !isAround(path))),
      ...like(socketPatterns.closed),
    ]),
    ...(network === "any" ? NAME_SERVICE : []),
  ];
}

/** In a profile the last matching rule wins. Paths go in as parameters, and so need no quoting. */
export function seatbeltArguments(boundary: Boundary, restrictions: Network): string[] {
  const paths: string[] = [];
  const param = (path: string) => `(param "P${paths.push(path) - 1}")`;
  const layers = layersOf(boundary);
  const rules = layers.map(({ path, access }) => {
    const under = `(subpath ${param(path)})`;
    const [read, write] = [access !== "none", access === "write"].map((may) =>
      may ? "allow" : "deny",
    );
    return `(${read} file-read-data ${under}) (${write} file-write* ${under})`;
  });
  const pins = foldersToPin(layers).map(
    (path) => `(deny file-write-unlink (literal ${param(path)}))`,
  );
  const profile = [...base, ...rules, ...pins, ...networkRules(restrictions, param)].join("\n");
  return ["-p", profile, ...paths.map((path, index) => `-DP${index}=${path}`)];
}

/** Returns the backend if macOS accepts Orca's kind of profile, or else why it does not. */
export async function trySeatbelt(trial: Trial): Promise<Backend | Phrase> {
  const start = (boundary: Boundary, restrictions: Network) => [
    PROGRAM,
    ...seatbeltArguments(boundary, restrictions),
    "--",
  ];
  const [temp, hidden] = [["/private/tmp"], ["/private/tmp/orca/trial"]];
  const sample = {
    writable: [],
    temp,
    frozen: [],
    hidden,
    exposed: [],
    sockets: [],
  };
  const networkPolicy = {
    network: "any" as const,
    sockets: { open: temp, closed: hidden },
    closedPorts: [53],
  };
  const pass = { ticket: "", brokerSocket: "", reservedPorts: [1] };
  const fault = await trial([...start(sample, { networkPolicy, pass }), "/usr/bin/true"]);
  if (fault !== undefined) return sandboxMessages.seatbeltFails({ fault });
  return {
    name: "Seatbelt",
    canFreeze: true,
    enclose:
      (boundary) =>
      ({ argv, env }, restrictions) => ({ argv: [...start(boundary, restrictions), ...argv], env }),
  };
}
