// Which network addresses belong to the user's machine or network, and which to the open web.
import { BlockList, isIP } from "node:net";
import { approvalMessages } from "#protocol/messages/daemon/approvals";
import { isLocalhostName } from "../../../base/hosts.ts";
import type { Phrase } from "../../../base/phrases.ts";
import { ToolError } from "../../../base/tool-error.ts";

export type AddressKind = "loopback" | "link-local" | "private" | "public";

const MAX_URL_LENGTH = 8192;

const ranges = {
  // Connecting to the unspecified address reaches this machine.
  loopback: "127.0.0.0/8 0.0.0.0/8 ::1/128 ::/128",
  "link-local": "169.254.0.0/16 fe80::/10",
  private:
    "10.0.0.0/8 100.64.0.0/10 172.16.0.0/12 192.0.0.0/24 192.168.0.0/16 198.18.0.0/15 224.0.0.0/3 " +
    "168.63.129.16/32 ::/96 64:ff9b:1::/48 2001::/32 2002::/16 fc00::/7 fec0::/10 ff00::/8",
};

const familyOf = (address: string) => (isIP(address) === 6 ? "ipv6" : "ipv4");

/** A list matches `::ffff:a.b.c.d` by itself. The form that NAT64 translates is added here. */
function listOf(subnets: string): BlockList {
  const list = new BlockList();
  for (const subnet of subnets.split(" ")) {
    const [start = "", bits] = subnet.split("/");
    list.addSubnet(start, Number(bits), familyOf(start));
    if (isIP(start) === 4) list.addSubnet(`64:ff9b::${start}`, 96 + Number(bits), "ipv6");
  }
  return list;
}

let lists: (readonly [AddressKind, BlockList])[] | undefined;

export function kindOfAddress(address: string): AddressKind {
  lists ??= (["loopback", "link-local", "private"] as const).map(
    (kind) => [kind, listOf(ranges[kind])] as const,
  );
  return lists.find(([, list]) => list.check(address, familyOf(address)))?.[0] ?? "public";
}

export const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$/g, "");

/** What the URL itself tells. Looking a name up would already send it to whoever serves its domain. */
export function kindOfUrl(url: URL): AddressKind {
  const host = hostOf(url);
  return isIP(host) ? kindOfAddress(host) : isLocalhostName(host) ? "loopback" : "public";
}

export const riskOf = (host: string, kind: AddressKind): Phrase | undefined =>
  kind === "public" ? undefined : approvalMessages.privateAddress({ host, kind });

/** An http or https URL in its one spelling, which is the one that rules see. */
export function webUrl(text: string, base?: URL): URL {
  if (text.length > MAX_URL_LENGTH)
    throw new ToolError(`The URL is over the limit of ${MAX_URL_LENGTH} characters.`);
  const url = URL.canParse(text, base?.href) ? new URL(text, base) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new ToolError(
      `${JSON.stringify(text)} is not a URL that starts with http:// or https://.`,
    );
  if (url.username || url.password)
    throw new ToolError("A URL with a user name or password in it is not opened.");
  url.hostname = url.hostname.replace(/\.$/, "");
  return url;
}
