// The proxy's way to a host that it has admitted: straight there, or through the user's own proxy.
import { lookup } from "node:dns";
import { once } from "node:events";
import { type ClientRequest, type IncomingMessage, request } from "node:http";
import { type LookupFunction, type Socket, connect } from "node:net";
import { pipeline } from "node:stream";
import { connect as connectSecurely } from "node:tls";
import { trustContext } from "../../base/certificates.ts";
import { type Host, hostOfUrl, hostText, isLoopback, parseHost } from "../../base/hosts.ts";
import type { Ticket } from "./ticket.ts";

const BUFFER_BYTES = 2 * 1024 * 1024;
const OPENED = "HTTP/1.1 200 Connection established\r\n\r\n";

/** As curl reads NO_PROXY: a name covers its subdomains. */
function isExempt({ name, port }: Host, noProxy: string): boolean {
  return noProxy.split(/[\s,]+/).some((entry) => {
    const exempt = parseHost(entry.replace(/^\*?\./, ""));
    const isNamed = exempt && `.${name}`.endsWith(`.${exempt.name}`);
    return entry === "*" || (isNamed && (exempt.port ?? port) === port);
  });
}

function proxyFor(host: Host, given: string, { networkPolicy }: Ticket): URL | undefined {
  if (!given || isLoopback(host.name) || isExempt(host, networkPolicy.proxies.noProxy))
    return undefined;
  return new URL(given);
}

/** A listed name must not lead to a port of this machine that is closed. */
const checkedLookup =
  (port: number, ticket: Ticket): LookupFunction =>
  (name, _options, answer) =>
    lookup(name.endsWith(".localhost") ? "localhost" : name, { all: true }, (error, found) => {
      const own = found?.find(({ address }) => isLoopback(address));
      void Promise.resolve(!own || ticket.admits({ name: own.address, port })).then((isOpen) =>
        answer(isOpen ? error : new Error(`${name} leads to a closed port.`), found),
      );
    });

const straightTo = ({ name, port }: Required<Host>, ticket: Ticket) => ({
  host: name,
  port,
  noDelay: true,
  autoSelectFamily: true,
  lookup: checkedLookup(port, ticket),
});

function askProxy(
  proxy: URL,
  method: string | undefined,
  path: string,
  headers: string[],
  { networkPolicy }: Ticket,
) {
  const { name: host, port } = hostOfUrl(proxy.href) ?? {};
  if (!port) throw new Error(`Orca cannot go through a ${proxy.protocol.slice(0, -1)} proxy.`);
  const login = Buffer.from(decodeURIComponent(`${proxy.username}:${proxy.password}`));
  const proof = proxy.username ? ["Proxy-Authorization", `Basic ${login.toString("base64")}`] : [];
  const { caFiles, caFolders } = networkPolicy.proxies;
  const createConnection = () =>
    proxy.protocol === "https:"
      ? connectSecurely({ host, port, secureContext: trustContext(caFiles, caFolders) })
      : connect({ host, port, noDelay: true });
  return request({ method, path, headers: [...headers, ...proof], createConnection });
}

export function forward(
  host: Required<Host>,
  { origin, pathname, search }: URL,
  { method, headers }: { method?: string; headers: string[] },
  ticket: Ticket,
): ClientRequest {
  const proxy = proxyFor(host, ticket.networkPolicy.proxies.httpProxy, ticket);
  if (proxy) return askProxy(proxy, method, origin + pathname + search, headers, ticket);
  const createConnection = () => connect(straightTo(host, ticket));
  return request({ method, path: pathname + search, headers, createConnection });
}

/** One large buffer, filled again once it has been sent, halves what a stream's many small ones cost. */
async function tunnelStraight(host: Required<Host>, near: Socket, ticket: Ticket): Promise<Socket> {
  const buffer = Buffer.allocUnsafeSlow(BUFFER_BYTES);
  const callback = (size: number): boolean => {
    near.write(buffer.subarray(0, size), () => far.resume());
    return near.writableLength === 0;
  };
  const far = connect({
    ...straightTo(host, ticket),
    allowHalfOpen: true,
    onread: { buffer, callback },
  });
  near.on("close", () => far.destroy());
  await once(far, "connect");
  near.write(OPENED);
  return far.on("end", () => near.end()).on("error", () => near.destroy());
}

/** Tells `near` that the tunnel is open, and passes it all that the host sends. Gives the far end. */
export async function tunnel(host: Required<Host>, near: Socket, ticket: Ticket): Promise<Socket> {
  const { httpsProxy, httpProxy } = ticket.networkPolicy.proxies;
  const proxy = proxyFor(host, httpsProxy || httpProxy, ticket);
  if (!proxy) return tunnelStraight(host, near, ticket);
  const asked = askProxy(proxy, "CONNECT", hostText(host), ["Host", hostText(host)], ticket);
  near.on("close", () => asked.destroy());
  const [{ statusCode }, far, head] = (await once(asked.end(), "connect")) as [
    IncomingMessage,
    Socket,
    Buffer,
  ];
  if (statusCode !== 200) {
    far.destroy();
    throw new Error(`The proxy ${proxy.host} answered ${statusCode}.`);
  }
  near.write(Buffer.concat([Buffer.from(OPENED), head]));
  pipeline(far, near, () => {});
  return far;
}
