// The app's page without a browser: its own connection code, over Node's sockets.
import { cpSync, symlinkSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { WebSocket } from "ws";
import { connectPage } from "#protocol";
import { afterTest } from "./cleanup.ts";
import { until } from "./script.ts";
import { packageRoot } from "./world.ts";

globalThis.WebSocket = WebSocket;

export function partsOf(link) {
  const { origin, port, hash } = new URL(link.trim());
  const query = new URLSearchParams(hash.split("?")[1]);
  return { origin, port: Number(port), ticket: query.get("ticket"), cwd: query.get("cwd") };
}

export const newLink = async (w, args = [], options = undefined) =>
  partsOf(await w.ok(["web", "--no-open", ...args], options));

/** One browser's storage for one origin. */
export function newStorage() {
  const items = new Map();
  return {
    items,
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, value) => void items.set(key, value),
  };
}

/** `reaches(kind, n)` waits until the page has been in that state n times. */
export async function openPage({ origin, ticket }, storage = newStorage()) {
  const states = [];
  const onState = (state) => states.push(state);
  const client = await connectPage({ url: origin, ticket, storage, onState });
  afterTest(() => client.close());
  const reaches = (kind, n = 1) =>
    until(() => states.filter((state) => state.kind === kind)[n - 1], `${kind} number ${n}`);
  return Object.assign(client, { states, storage, reaches });
}

/** The path and the headers go as they are given. */
export const get = (port, path, headers = {}, method = "GET") =>
  new Promise((resolve, reject) => {
    request({ host: "127.0.0.1", port, path, headers, method, agent: false }, async (response) => {
      const body = Buffer.concat(await response.toArray());
      resolve({ status: response.statusCode, headers: response.headers, body });
    })
      .on("error", reject)
      .end();
  });

const PAGE_SCRIPT = `import { connectPage } from "#protocol/core";
const query = new URLSearchParams(location.hash.split("?")[1]);
const ticket = query.get("ticket") ?? undefined;
const client = await connectPage({ url: location.origin, ticket, storage: localStorage });
await client.request("session/create", { cwd: query.get("cwd"), title: "From the page" });`;

/**
 * A copy of the built Orca whose page is a few lines that sign in and make a session.
 * `rebuild()` makes it a later build, as an upgrade in place does.
 */
export function installWithPlainPage(w) {
  const root = join(w.root, "install");
  const filter = (path) => !path.endsWith(".cache") && !path.endsWith("/dist/web");
  for (const part of ["bin", "dist", "daemon/launcher", "package.json"])
    cpSync(join(packageRoot, part), join(root, part), { recursive: true, filter });
  symlinkSync(join(packageRoot, "node_modules"), join(root, "node_modules"));
  const web = join(root, "dist/web");
  w.write(join(web, "index.html"), '<script type="module" src="assets/main-A1.js"></script>');
  buildSync({
    stdin: { contents: PAGE_SCRIPT, resolveDir: packageRoot },
    outfile: join(web, "assets/main-A1.js"),
    bundle: true,
    format: "esm",
  });
  const stamp = join(root, "dist/build.json");
  const rebuild = () =>
    w.write(
      stamp,
      JSON.stringify({ ...JSON.parse(w.read(stamp)), id: "later", builtAt: Date.now() }),
    );
  return { command: join(root, "bin/orca.cjs"), web, rebuild };
}
