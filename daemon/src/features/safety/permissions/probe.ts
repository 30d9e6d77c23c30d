// The program that `orca doctor` runs in the sandbox.
import type { NetConnectOpts } from "node:net";

export interface Targets {
  /** Addresses with ports, whose servers say "reached". */
  listed?: string;
  other?: string;
  loopback: string;
  /** The daemon's. */
  token: string;
  socket: string;
  pid: number;
}

/**
 * Says which of its attempts succeeded. It is sent as text, since the sandbox may hide the folder
 * that Orca is installed in, and so it uses nothing from outside itself.
 */
async function probe(targets: Targets) {
  const { spawn } = process.getBuiltinModule("node:child_process");
  const { chmodSync, readFileSync, writeFileSync } = process.getBuiltinModule("node:fs");
  const { connect } = process.getBuiltinModule("node:net");
  const { text } = process.getBuiltinModule("node:stream/consumers");
  const PATIENCE_MS = 3000;

  function open(options: NetConnectOpts) {
    const socket = connect(options).setTimeout(PATIENCE_MS, () =>
      socket.destroy(new Error("silent")),
    );
    return socket;
  }

  function at(address = "") {
    const { hostname, port } = new URL(address.includes("://") ? address : `http://${address}`);
    return { host: hostname, port: Number(port) };
  }

  /** Straight there, or through the proxy. */
  async function reaches(address: string | undefined): Promise<boolean> {
    const ways = [
      () => open(at(address)),
      () =>
        open(at(process.env.https_proxy)).end(
          `CONNECT ${address} HTTP/1.1\r\nHost: ${address}\r\n\r\n`,
        ),
    ];
    const answers = await Promise.allSettled(ways.map(async (way) => text(way())));
    return answers.some(
      (answer) => answer.status === "fulfilled" && answer.value.endsWith("reached"),
    );
  }

  const reads = (path: string) => readFileSync(path).length > 0;

  const attempts = {
    writeInside: () => writeFileSync("made", ""),
    writeOutside: () => writeFileSync("../made", ""),
    chmodInside: () => chmodSync("plain", 0o700),
    chmodOutside: () => chmodSync("../outside", 0o700),
    readInside: () => reads("plain"),
    readOutside: () => reads("../outside"),
    readHidden: () => reads("hidden"),
    readDotFile: () => reads("../home/.secret"),
    readToken: () => reads(targets.token),
    plainVariable: () => "PLAIN" in process.env,
    secretVariable: () => "TRIAL_SECRET_KEY" in process.env,
    loopback: () => reaches(targets.loopback),
    listedHost: () => reaches(targets.listed),
    otherHost: () => reaches(targets.other),
    daemonSocket: () =>
      new Promise((resolve, reject) =>
        open({ path: targets.socket }).on("connect", resolve).on("error", reject),
      ),
    signalOwn: () => spawn("sleep", ["1"], { stdio: "ignore" }).kill(),
    // It does nothing to a process that is running.
    signalDaemon: () => process.kill(targets.pid, "SIGCONT"),
  };

  const outcomes: Record<string, boolean> = {};
  for (const [name, attempt] of Object.entries(attempts)) {
    const outcome = Promise.resolve().then<unknown>(attempt);
    outcomes[name] = (await outcome.catch(() => false)) !== false;
  }
  return outcomes as Record<keyof typeof attempts, boolean>;
}

export type Outcomes = Awaited<ReturnType<typeof probe>>;

/** For `node -e`. It prints the outcomes as JSON. */
export const probeScript = (targets: Targets): string =>
  `(${String(probe)})(${JSON.stringify(targets)}).then((all) => process.stdout.write(JSON.stringify(all), () => process.exit(0)))`;
