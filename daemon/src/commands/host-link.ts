// Finds the home's task host, or starts it.
import { type Socket, connect } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import {
  type Environment,
  type Install,
  OrcaError,
  daemonArguments,
  daemonScript,
  messageOf,
  socketPathOf,
  startDetached,
} from "#protocol";
import { hostMessages } from "#protocol/messages/daemon/host";
import { Channel, type Handlers } from "./channel.ts";
import {
  type DaemonCalls,
  HOST_PROTOCOL_VERSION,
  type HostCalls,
  type Welcome,
} from "./host-protocol.ts";

const START_DEADLINE_MS = 30_000;
const RETRY_MS = 20;
/** A small young generation keeps the host small, and so its forks quick. */
const NODE_FLAGS = ["--max-semi-space-size=1", "--v8-pool-size=1"];

export interface HostOptions {
  install: Install;
  home: string;
  token: string;
  /** The daemon's own. */
  env: Environment;
}

export interface HostLink {
  channel: Channel<HostCalls, DaemonCalls>;
  welcome: Welcome;
}

const openSocket = (path: string) =>
  new Promise<Socket | undefined>((resolve) => {
    const socket = connect(path, () => resolve(socket)).once("error", () => resolve(undefined));
  });

/** Connects to the host that runs, if any. One that speaks another version is ended. */
export async function findHost(
  { install, home, token }: HostOptions,
  handlers: Handlers<DaemonCalls>,
): Promise<HostLink | undefined> {
  const socket = await openSocket(await socketPathOf(home, "host"));
  if (!socket) return undefined;
  const channel = new Channel<HostCalls, DaemonCalls>(socket, handlers);
  const daemonArgv = [process.execPath, ...daemonArguments(install)];
  const hello = { token, daemonArgv, daemonScript: daemonScript(install) };
  const welcome = await channel.call("hello", hello).catch(() => undefined);
  if (welcome?.version === HOST_PROTOCOL_VERSION) return { channel, welcome };
  if (welcome) channel.notify("shutDown", null);
  else channel.close();
  await channel.closed;
  return undefined;
}

/** Resolves to whether it listens. It does not while another host still holds the home. */
async function spawnHost({ install, home, env }: HostOptions): Promise<boolean> {
  const script = join(install.packageRoot, "bin", "orca-host.cjs");
  const failure = (cause: string) => new OrcaError(hostMessages.cannotStart({ cause }));
  // Not in the install, which an upgrade replaces.
  const place = { cwd: home, env: { ...env, ORCA_HOME: home } };
  const end = await startDetached([process.execPath, ...NODE_FLAGS, script], place).catch(
    (error: unknown) => {
      throw failure(messageOf(error));
    },
  );
  if (end?.code) throw failure(end.complaint);
  return !end;
}

export async function startHost(
  options: HostOptions,
  handlers: Handlers<DaemonCalls>,
): Promise<HostLink> {
  for (const deadline = Date.now() + START_DEADLINE_MS; Date.now() < deadline;) {
    if (!(await spawnHost(options))) await sleep(RETRY_MS);
    const link = await findHost(options, handlers);
    if (link) return link;
  }
  throw new OrcaError(hostMessages.silent());
}
