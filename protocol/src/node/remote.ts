// Reaches the daemon of another machine, over WebSocket or through `ssh`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { Duplex } from "node:stream";
import { connectionTexts } from "../messages/common/connection.ts";
import { ErrorCode, OrcaError, codeOf, messageOf } from "../wire/errors.ts";
import { MAX_FRAME_BYTES } from "../wire/limits.ts";
import { linesOver } from "./websocket.ts";
import { type ClientInfo, type Dial, type Link, handshake } from "../client/link.ts";
import { connectionOver } from "./framing.ts";

const CONNECT_DEADLINE_MS = 10_000;
const KEEPALIVE_MS = 15_000;
const COMMAND_NOT_FOUND = 127;

const unreachable = ({ protocol, host }: URL, cause: string) =>
  new OrcaError(
    connectionTexts.unreachable({ address: `${protocol}//${host}`, cause }),
    ErrorCode.disconnected,
  );

async function overWebSocket(url: URL, client: ClientInfo, token: string): Promise<Link> {
  const { WebSocket } = await import("ws");
  const socket = new WebSocket(url, {
    handshakeTimeout: CONNECT_DEADLINE_MS,
    maxPayload: 2 * MAX_FRAME_BYTES,
  });
  socket.on("upgrade", (response) => response.socket.setKeepAlive(true, KEEPALIVE_MS));
  await once(socket, "open").catch((error: unknown) => {
    throw unreachable(url, messageOf(error) || String(codeOf(error)));
  });
  return handshake(connectionOver(linesOver(socket)), client, token);
}

async function overSsh(url: URL, client: ClientInfo): Promise<Link> {
  const user = url.username && `${decodeURIComponent(url.username)}@`;
  const ssh = spawn("ssh", [
    "-T",
    `-oServerAliveInterval=${KEEPALIVE_MS / 1000}`,
    ...(url.port ? ["-p", url.port] : []),
    "--",
    user + url.hostname.replace(/^\[(.*)]$/, "$1"),
    "orca app-server",
  ]);
  await once(ssh, "spawn").catch((error: unknown) => {
    throw new OrcaError(connectionTexts.noSsh({ cause: messageOf(error) }));
  });
  let complaint = "";
  ssh.stderr.setEncoding("utf8").on("data", (text: string) => {
    complaint = (complaint + text).slice(-1000);
  });
  const ended = once(ssh, "close");
  const stream = new Duplex({
    read: () => void ssh.stdout.resume(),
    // A write fails only when ssh has ended, which the other direction reports.
    write: (line: Buffer, _encoding, done) => void ssh.stdin.write(line, () => done()),
    destroy(error, done) {
      ssh.stdin.end();
      ssh.stdout.destroy();
      done(error);
    },
  });
  ssh.stdin.on("error", () => {});
  ssh.stdout.on("data", (chunk: Buffer) => stream.push(chunk) || ssh.stdout.pause());
  ssh.stdout.on("end", () => stream.push(null));
  try {
    return await handshake(connectionOver(stream.on("end", () => stream.destroy())), client);
  } catch (error) {
    if (codeOf(error) !== ErrorCode.disconnected) throw error;
    await ended;
    throw unreachable(
      url,
      ssh.exitCode === COMMAND_NOT_FOUND
        ? connectionTexts.notOnRemotePath()
        : complaint.trim().split("\n").at(-1) || connectionTexts.sshEnded(),
    );
  }
}

/** `address` is `ws://HOST:PORT` or `wss://…`, which need `token`, or `ssh://[USER@]HOST[:PORT]`. */
export function remoteDial(address: string, token: string | undefined): Dial {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url?.protocol === "ssh:" && url.hostname) {
    if (url.pathname.length > 1) throw new OrcaError(connectionTexts.sshWithPath());
    return (client) => overSsh(url, client);
  }
  if (url?.protocol !== "ws:" && url?.protocol !== "wss:")
    throw new OrcaError(connectionTexts.notRemoteAddress({ address }));
  if (!token) {
    throw new OrcaError(connectionTexts.noToken(), ErrorCode.unauthenticated);
  }
  return (client) => overWebSocket(url, client, token.trim());
}
