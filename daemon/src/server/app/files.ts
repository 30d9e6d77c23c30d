// Serves the built page, and nothing else.
import { readFile, stat } from "node:fs/promises";
import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from "node:http";
import { extname, join } from "node:path";
import { promisify } from "node:util";
import type { Message } from "#protocol";
import { appMessages } from "#protocol/messages/daemon/app";
import { digestOf } from "../tickets.ts";

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".json": "application/json",
  ".webmanifest": "application/manifest+json",
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".ico": "image/x-icon",
  ".woff2": "font/woff2",
};
/** No part begins with a dot, and nothing is decoded, so no path leads out of the folder. */
const PLAIN_PATH = /^(\/[\w-][\w.-]*){1,3}$/;

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  // The terminal writes style elements. A style can load nothing that the other lines refuse.
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data: blob:",
  "font-src 'self'",
  "connect-src 'self'",
  "manifest-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
];

const GUARDS: OutgoingHttpHeaders = {
  "content-security-policy": POLICY.join("; "),
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "permissions-policy": "camera=(), geolocation=(), microphone=(), usb=()",
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
  "x-dns-prefetch-control": "off",
  "x-frame-options": "DENY",
};

export function refuse(response: ServerResponse, status: number, { text }: Message): void {
  const headers = { "content-type": "text/plain; charset=utf-8", "cache-control": "no-store" };
  response.writeHead(status, { ...GUARDS, ...headers }).end(`${text}\n`);
}

interface Loaded {
  etag: string;
  plain: Buffer;
  gzipped: Buffer;
}

async function load(path: string): Promise<Loaded> {
  const [plain, { gzip }] = await Promise.all([readFile(path), import("node:zlib")]);
  const etag = `W/"${digestOf(plain).toString("base64url", 0, 12)}"`;
  return { etag, plain, gzipped: await promisify(gzip)(plain, { level: 9 }) };
}

export class PageFiles {
  private readonly loaded = new Map<string, { mtimeMs: number; file: Promise<Loaded> }>();

  constructor(private readonly folder: string) {}

  async serve({ url = "", method, headers }: IncomingMessage, response: ServerResponse) {
    const name = url.replace(/\?.*/, "").replace(/^\/$/, "/index.html");
    const type = TYPES[extname(name)];
    const mayExist = type && PLAIN_PATH.test(name) && (method === "GET" || method === "HEAD");
    const file = mayExist && (await this.find(name).catch(() => undefined));
    if (!file) return refuse(response, 404, appMessages.notFound());

    const { etag, plain, gzipped } = file;
    // The names under assets/ change with their content.
    const caching = name.startsWith("/assets/") ? "max-age=31536000, immutable" : "no-cache";
    const always = { ...GUARDS, etag, "cache-control": caching, vary: "accept-encoding" };
    if (headers["if-none-match"] === etag) return void response.writeHead(304, always).end();
    const isZipped =
      /\bgzip\b/.test(String(headers["accept-encoding"])) && gzipped.length < plain.length;
    const body = isZipped ? gzipped : plain;
    response.writeHead(200, {
      ...always,
      "content-type": type,
      "content-length": body.length,
      ...(isZipped && { "content-encoding": "gzip" }),
    });
    response.end(body);
  }

  private async find(name: string): Promise<Loaded> {
    const path = join(this.folder, name);
    const { mtimeMs } = await stat(path);
    const known = this.loaded.get(name);
    if (known?.mtimeMs === mtimeMs) return known.file;
    const file = load(path);
    this.loaded.set(name, { mtimeMs, file });
    file.catch(() => this.loaded.delete(name));
    return file;
  }
}
