// The TCP sockets on which some processes listen.
import { execFile } from "node:child_process";
import { readFile, readdir, readlink } from "node:fs/promises";
import type { Listener } from "../host-protocol.ts";

const LSOF_TIMEOUT_MS = 5000;
/** In /proc's tables, the local port of a socket in the state LISTEN (0A), and its inode. */
const listeningRow = /^ *\d+: \w+:(\w+) \S+ 0A(?: +\S+){5} +(\d+)/gm;

/** A process may end, or close a descriptor, at any point of the search. */
const gone = () => "";

async function listenersInProc(pid: number): Promise<Listener[]> {
  const descriptors = await readdir(`/proc/${pid}/fd`).catch(() => []);
  const held = await Promise.all(
    descriptors.map((fd) => readlink(`/proc/${pid}/fd/${fd}`).catch(gone)),
  );
  if (!held.some((target) => target.startsWith("socket:"))) return [];
  // Its own tables, since a sandbox may have given it a network of its own.
  const tables = await Promise.all(
    ["tcp", "tcp6"].map((name) => readFile(`/proc/${pid}/net/${name}`, "latin1").catch(gone)),
  );
  return [...tables.join("").matchAll(listeningRow)]
    .map(([, port = "", socket = ""]) => ({ socket, port: Number.parseInt(port, 16) }))
    .filter(({ socket }) => held.includes(`socket:[${socket}]`));
}

/** For systems with no /proc, such as macOS. */
export async function listenersByLsof(lsof: string, pids: number[]): Promise<Listener[]> {
  const args = ["-nP", "-a", "-p", pids.join(), "-iTCP", "-sTCP:LISTEN", "-Fdn"];
  // It exits with 1 when any of the processes has no such socket, and still lists the rest.
  const fields = await new Promise<string>((resolve) =>
    execFile(lsof, args, { timeout: LSOF_TIMEOUT_MS }, (_error, stdout) => resolve(stdout)),
  );
  return [...fields.matchAll(/^d(.+)\nn.*:(\d+)$/gm)].map(([, socket = "", port]) => ({
    socket,
    port: Number(port),
  }));
}

export async function listenersOf(pids: number[]): Promise<Listener[]> {
  if (pids.length === 0) return [];
  if (process.platform !== "linux") return listenersByLsof("/usr/sbin/lsof", pids);
  return (await Promise.all(pids.map(listenersInProc))).flat();
}
