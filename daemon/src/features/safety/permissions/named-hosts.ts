// Compares the hosts that a command names with those that the sandbox already lets it reach.
import { isIP } from "node:net";
import { shortened } from "#protocol";
import { ToolError } from "../../../base/tool-error.ts";
import type { Network } from "../../../policy/findings.ts";
import { type WorkspaceSetup, placesOf } from "../../../policy/places.ts";
import { type Host, coversHost, hostText, isLoopback, parseHost } from "../../../base/hosts.ts";
import { isRegistry } from "../../../sandbox/network/registries.ts";
import { type Approvals, configuredHosts, allowedHosts } from "./approved-hosts.ts";
import { listedRemotes } from "./remotes.ts";

/** More than this could not be read in an approval. */
const MAX_HOSTS = 20;
const MAX_NAME_LENGTH = 253;
const HTTPS_PORT = 443;

const wellFormed = /^(\*\.)?[\w-]+(\.[\w-]+)*$/;
/** Anybody can have a name under `com` or `co.uk`. */
const tooWide = /^\*(\.[^.]+|\.(ac|com?|edu|gov?|net?|org?)\.[a-z]{2})?$/;

function hostOf(text: string): Host {
  const shown = JSON.stringify(shortened(text, 100));
  const host = parseHost(text.trim());
  if (tooWide.test(host?.name ?? text.trim())) {
    throw new ToolError(
      `${shown} in hosts is too wide. Name each host, or one domain's, as in *.example.com.`,
    );
  }
  const { name = "", port } = host ?? {};
  const isName = wellFormed.test(name) && name.length <= MAX_NAME_LENGTH;
  if (host && port !== 0 && (isName || isIP(name))) return host;
  throw new ToolError(
    `${shown} in hosts is not a host. Give one in each entry, as in example.com, *.example.com or 10.0.0.5:5432.`,
  );
}

/** Fails a call whose `hosts` could not be approved, before anyone is asked. */
export function readHosts(texts: string[] = []): Host[] {
  if (texts.length > MAX_HOSTS)
    throw new ToolError(`hosts takes at most ${MAX_HOSTS}. Name only those that it needs.`);
  return [...new Map(texts.map(hostOf).map((host) => [hostText(host), host])).values()];
}

/** A bare name mostly means the web. Where that is open, it asks nothing, and gains no other port. */
const withPort = (host: Host): Host => ({ port: HTTPS_PORT, ...host });

const isAmong = (hosts: Host[], host: Host) =>
  hosts.some((each) => coversHost(each, withPort(host)));

async function isListed(setup: WorkspaceSetup, host: Host): Promise<boolean> {
  const network = setup.config.sandbox?.network;
  if (network === true || isLoopback(host.name)) return true;
  if (network === false) return false;
  return (
    isAmong(configuredHosts(setup), host) ||
    isAmong(await listedRemotes(setup), host) ||
    isRegistry(withPort(host), { env: setup.env, writable: placesOf(setup).writable })
  );
}

/** `targets` are the addresses that the command's text sends to, if it tells them all. */
export async function networkOf(
  setup: WorkspaceSetup,
  approvals: Approvals,
  named: Host[],
  targets: string[] | undefined,
): Promise<Network> {
  const isOff = setup.config.sandbox?.network === false;
  const allowed = isOff ? [] : allowedHosts(approvals);
  const unlisted: Network["unlisted"] = [];
  for (const host of named) {
    if (await isListed(setup, host)) continue;
    unlisted.push({ name: host.name, text: hostText(host), isApproved: isAmong(allowed, host) });
  }

  const isClosed = async (target: string) => {
    const host = parseHost(target);
    return host && !isAmong([...allowed, ...named], host) && !(await isListed(setup, host));
  };
  const closed = await Promise.all(targets?.map(isClosed) ?? []);
  return { isOff, unlisted, stopsTransfers: isOff || (closed.length > 0 && closed.every(Boolean)) };
}
