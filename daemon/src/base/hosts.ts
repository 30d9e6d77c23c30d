// The hosts that a command may reach: `example.com`, `*.example.com` or `10.0.0.5:5432`.
import { isIP } from "node:net";

export interface Host {
  /** In lower case and ASCII. An IPv6 address has no brackets. */
  name: string;
  /** Absent for any port. */
  port?: number;
}

const usualPorts: Record<string, number> = { "http:": 80, "https:": 443, "git:": 9418 };

const nameOf = ({ hostname }: URL) => hostname.replaceAll(/^\[|\]$|\.$/g, "").toLowerCase();

/** The host and port that a URL leads to. */
export function hostOfUrl(text: string): Host | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  const port = url && (Number(url.port) || usualPorts[url.protocol]);
  return url?.hostname && port ? { name: nameOf(url), port } : undefined;
}

/** Reads a host as a user or a model writes it, which may be as a URL. */
export function parseHost(text: string): Host | undefined {
  if (text.includes("://")) return hostOfUrl(text);
  const [, star = "", address = "", port] =
    /^(\*\.)?([^\s*/?#@\\:]+|\[[\da-f:.]+\])(?::(\d+))?$/i.exec(
      isIP(text) === 6 ? `[${text}]` : text,
    ) ?? [];
  const host = hostOfUrl(`http://${address}:${port ?? 80}`);
  return host && { name: star + host.name, ...(port && { port: Number(port) }) };
}

export function hostText({ name, port }: Host): string {
  return port === undefined ? name : `${isIP(name) === 6 ? `[${name}]` : name}:${port}`;
}

export const coversName = ({ name }: Host, wanted: string): boolean =>
  name.startsWith("*.") ? wanted.endsWith(name.slice(1)) : name === wanted;

export const coversHost = (listed: Host, wanted: Host): boolean =>
  coversName(listed, wanted.name) && (listed.port === undefined || listed.port === wanted.port);

export const isLocalhostName = (name: string): boolean => /(^|\.)localhost$/.test(name);

/** A connection to the unspecified address reaches this machine too. */
export const isLoopback = (name: string): boolean =>
  isIP(name) ? /^(127\.|0\.0\.0\.0$|::1?$)/.test(name) : isLocalhostName(name);
