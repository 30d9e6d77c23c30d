// The app's page without a browser: its own connection code, over Node's sockets.
import { request } from "node:http";
import { WebSocket } from "ws";
import { connectPage } from "#protocol";
import { afterTest } from "./cleanup.ts";
import { until } from "./script.ts";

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
