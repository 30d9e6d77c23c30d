// Reaches the daemon of an Orca home on this machine, starting or replacing it when needed.
import { existsSync, readFileSync } from "node:fs";
import { type Socket, connect } from "node:net";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { connectionTexts } from "../messages/common/connection.ts";
import { ErrorCode, OrcaError, codeOf } from "../wire/errors.ts";
import { type Install, homePaths, orcaHomeOf, serviceEnvironment, socketPathOf } from "./home.ts";
import { orcaCommands } from "./successor.ts";
import { PROTOCOL_VERSION } from "../wire/limits.ts";
import type { Build, Environment } from "../wire/shapes.ts";
import { type ClientInfo, type Link, initialize, stopDaemon } from "../client/link.ts";
import { connectionOver } from "./framing.ts";

const START_DEADLINE_MS = 60_000;
const ANSWER_DEADLINE_MS = 20_000;
const RETRY_MS = 10;

export interface LocalOptions {
  install: Install;
  env: Partial<Environment>;
  /** The socket of a running daemon, in place of the home's own. Its token lies beside it. */
  socket?: string;
}

export const daemonScript = (install: Install): string =>
  join(install.packageRoot, "bin", "orca-daemon.cjs");

export const daemonArguments = (install: Install): string[] => [
  daemonScript(install),
  "--on-demand",
];

function readToken(path: string): string {
  try {
    return readFileSync(path, "utf8").trim();
  } catch (error) {
    throw new OrcaError(connectionTexts.tokenUnreadable({ path, code: String(codeOf(error)) }));
  }
}

function openSocket(path: string): Promise<Socket | undefined> {
  return new Promise((resolve, reject) => {
    const socket = connect(path, () => resolve(socket));
    socket.once("error", (error) => {
      const isAbsent = ["ENOENT", "ENOTDIR", "ECONNREFUSED", "ECONNRESET", "EAGAIN"].includes(
        String(codeOf(error)),
      );
      if (isAbsent) resolve(undefined);
      else reject(new OrcaError(connectionTexts.unreachableAt({ path, cause: error.message })));
    });
  });
}

/**
 * Connects to the daemon if one runs, whatever its version. When the versions do not match,
 * the link serves only `daemon/status` and `daemon/stop`.
 */
export async function findDaemon(
  options: Omit<LocalOptions, "install">,
  client: ClientInfo,
): Promise<Link | undefined> {
  const home = orcaHomeOf(options.env);
  const socket = await openSocket(options.socket ?? (await socketPathOf(home, "daemon")));
  if (!socket) return undefined;
  const connection = connectionOver(socket);
  let isStuck = false;
  const deadline = setTimeout(() => {
    isStuck = true;
    connection.close();
  }, ANSWER_DEADLINE_MS);
  try {
    const tokenPath = options.socket?.endsWith(join("run", "daemon.sock"))
      ? join(options.socket, "..", "token")
      : homePaths(home).token;
    return { connection, hello: await initialize(connection, client, readToken(tokenPath)) };
  } catch (error) {
    if (codeOf(error) === ErrorCode.unsupportedVersion) {
      const daemon = await connection.request("daemon/status", {});
      return { connection, hello: { protocolVersion: 0, daemon, capabilities: { methods: [] } } };
    }
    connection.close();
    if (isStuck) {
      throw new OrcaError(connectionTexts.stuck({ seconds: ANSWER_DEADLINE_MS / 1000 }));
    }
    if (codeOf(error) === ErrorCode.disconnected) return undefined;
    throw error;
  } finally {
    clearTimeout(deadline);
  }
}

interface EarlyEnd {
  code: number | null;
  signal: NodeJS.Signals | null;
  complaint: string;
}

/** Starts a process that outlives this one. Resolves at its first output, or with how it ended. */
export async function startDetached(
  [file = "", ...args]: string[],
  place: { cwd: string; env: Partial<Environment> },
): Promise<EarlyEnd | undefined> {
  const { spawn } = await import("node:child_process");
  const child = spawn(file, args, {
    ...place,
    detached: true,
    windowsHide: true,
    stdio: ["ignore", "pipe", "pipe"],
  });
  let complaint = "";
  child.stderr.on("data", (chunk: Buffer) => (complaint += chunk.toString()));
  try {
    return await new Promise((resolve, reject) => {
      child.stdout.once("data", () => resolve(undefined));
      child.once("error", reject);
      child.once("close", (code, signal) => resolve({ code, signal, complaint: complaint.trim() }));
    });
  } finally {
    child.stdout.destroy();
    child.stderr.destroy();
    child.unref();
  }
}

/** Resolves when the daemon listens, or has left the home to another; rejects with its last words. */
async function spawnDaemon({ install, env }: LocalOptions): Promise<boolean> {
  const commands = orcaCommands(env);
  const own = { ORCA_HOME: orcaHomeOf(env), ORCA_COMMANDS: commands.join(delimiter) };
  const place = { cwd: install.packageRoot, env: { ...serviceEnvironment(env), ...own } };
  if (!existsSync(daemonScript(install))) {
    // An upgrade has removed this client's install, and may not have finished the new one yet.
    const [command] = commands;
    if (!command) return false;
    return (await startDetached([command, "daemon", "start"], { ...place, cwd: "/" }))?.code === 0;
  }
  const end = await startDetached([process.execPath, ...daemonArguments(install)], place);
  if (!end) return true;
  const { code, signal, complaint } = end;
  if (code === 0 || signal === "SIGKILL") return false;
  throw new OrcaError(complaint || connectionTexts.endedAtStart({ cause: signal ?? String(code) }));
}

export function isNewerBuild(ours: Build, theirs: Build): boolean {
  if (ours.id === theirs.id) return false;
  const order = ours.version.localeCompare(theirs.version, "en", { numeric: true });
  return order === 0 ? ours.builtAt > theirs.builtAt : order > 0;
}

/** Connects to a daemon that is at least as new as this client. */
export async function reachDaemon(options: LocalOptions, client: ClientInfo): Promise<Link> {
  let [nextSpawnAt, spawnGapMs] = [0, 250];
  // After a downgrade, a long-lived client is newer than any daemon that its install can start.
  let mayReplace = !options.socket;
  for (const deadline = Date.now() + START_DEADLINE_MS; Date.now() < deadline;) {
    const link = await findDaemon(options, client);
    if (link && mayReplace && isNewerBuild(options.install.build, link.hello.daemon.build)) {
      await stopDaemon(link, { handover: true });
      nextSpawnAt = 0;
    } else if (link?.hello.protocolVersion === PROTOCOL_VERSION) {
      return link;
    } else if (link) {
      link.connection.close();
      const { version } = link.hello.daemon;
      throw new OrcaError(connectionTexts.otherProtocol({ version }));
    } else if (options.socket) {
      throw new OrcaError(
        connectionTexts.nobodyListens({ path: options.socket }),
        ErrorCode.disconnected,
      );
    } else if (Date.now() >= nextSpawnAt) {
      if (await spawnDaemon(options)) mayReplace = false;
      nextSpawnAt = Date.now() + (spawnGapMs *= 2);
    } else {
      await sleep(RETRY_MS);
    }
  }
  throw new OrcaError(connectionTexts.didNotStart(), ErrorCode.disconnected);
}
