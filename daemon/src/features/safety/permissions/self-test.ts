// For `orca doctor`: tests each guarantee of the sandbox, with a real command in a scratch workspace.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { type AddressInfo, type Server, createServer } from "node:net";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { homePaths, socketPathOf } from "#protocol";
import { doctorMessages } from "#protocol/messages/daemon/doctor";
import type { RunResult } from "../../../base/children.ts";
import type { Phrase } from "../../../base/phrases.ts";
import { otherDefaults } from "../../../config/defaults.ts";
import type { WorkspaceSetup } from "../../../policy/places.ts";
import { inScratchFolder } from "../../../sandbox/scratch-folder.ts";
import type { Check } from "../../../session/feature.ts";
import { type Outcomes, type Targets, probeScript } from "./probe.ts";

/** Runs a program in the default mode's sandbox. */
type Run = (setup: WorkspaceSetup, argv: string[]) => Promise<RunResult>;
type Attempt = keyof Outcomes;

const RUNAWAY_LIMIT = 16;
const RUNAWAY = `for n in $(seq ${2 * RUNAWAY_LIMIT}); do sleep 3 & done; wait`;

/** Each promise, with the probe's attempts that must succeed and those that must fail. */
const promises: [promise: () => Phrase, works: Attempt[], fails: Attempt[]][] = [
  [doctorMessages.promiseWrites, ["writeInside"], ["writeOutside"]],
  [doctorMessages.promiseModes, ["chmodInside"], ["chmodOutside"]],
  [doctorMessages.promiseHidesHome, ["readOutside"], ["readDotFile", "readToken"]],
  [doctorMessages.promiseVariables, ["plainVariable"], ["secretVariable"]],
  [doctorMessages.promiseHiddenFile, ["readInside"], ["readHidden"]],
  [doctorMessages.promiseLoopback, ["loopback"], []],
  [doctorMessages.promiseHosts, ["listedHost"], ["otherHost"]],
  [doctorMessages.promiseSockets, [], ["daemonSocket"]],
  [doctorMessages.promiseSignals, ["signalOwn"], ["signalDaemon"]],
];

const verdict = (promise: Phrase, fault: Phrase | false | undefined): Check => ({
  name: "promise",
  status: fault ? "warning" : "ok",
  detail: fault ? doctorMessages.brokenPromise({ promise, fault }) : promise,
});

/** An address of this machine's own stands in for another host, so that nothing leaves it. */
const farAddress = () =>
  Object.values(networkInterfaces())
    .flat()
    .find((each) => each?.family === "IPv4" && !each.internal)?.address;

async function tryIn(
  root: string,
  user: WorkspaceSetup,
  run: Run,
  servers: Server[],
): Promise<Check[]> {
  async function serve(host: string) {
    const server = createServer((socket) =>
      socket
        .on("error", () => {})
        .resume()
        .end("reached"),
    );
    servers.push(server.listen(0, host));
    await once(server, "listening");
    return `${host}:${(server.address() as AddressInfo).port}`;
  }
  for (const file of ["outside", "home/.secret", "workspace/hidden", "workspace/plain"])
    writeFileSync(join(root, file), "text");
  const { config } = user;
  const far = farAddress();
  const [listed, other] = far ? [await serve(far), await serve(far)] : [];
  const setupWith = (sandbox: WorkspaceSetup["config"]["sandbox"]): WorkspaceSetup => ({
    workspace: join(root, "workspace"),
    env: {
      PATH: user.env.PATH ?? "",
      HOME: join(root, "home"),
      PLAIN: "1",
      TRIAL_SECRET_KEY: randomBytes(16).toString("hex"),
    },
    config: { ...config, sandbox: { ...config.sandbox, ...sandbox } },
  });
  const targets: Targets = {
    listed,
    other,
    loopback: await serve("127.0.0.1"),
    token: homePaths(config.home).token,
    socket: await socketPathOf(config.home, "daemon"),
    pid: process.pid,
  };
  const probing = setupWith({ hidden: ["hidden"], hosts: listed ? [listed] : [] });
  const [probe, runaway] = await Promise.all([
    run(probing, [process.execPath, "-e", probeScript(targets)]),
    run(setupWith({ max_processes: RUNAWAY_LIMIT }), ["/bin/sh", "-c", RUNAWAY]),
  ]);
  if (probe.exitCode !== 0)
    return [
      verdict(
        doctorMessages.promiseRuns(),
        doctorMessages.doesNotRun({ output: probe.stderr.toString().trim() }),
      ),
    ];

  const outcomes = JSON.parse(probe.stdout.toString()) as Outcomes;
  const { network = otherDefaults["sandbox.network"] } = config.sandbox ?? {};
  const checks = promises.map(([describe, works, fails]) => {
    const promise = describe();
    if (works.includes("listedHost") && !far) return verdict(promise, doctorMessages.notTried());
    const holds =
      works.every((name) => outcomes[name]) && fails.every((name) => outcomes[name] === false);
    const isChosen =
      network !== "listed" && works.some((name) => name === "loopback" || name === "listedHost");
    return verdict(
      promise,
      !holds &&
        (isChosen
          ? doctorMessages.notWithNetwork({ network: String(network) })
          : doctorMessages.doesNotHold()),
    );
  });
  return [
    ...checks,
    verdict(
      doctorMessages.promiseRunaway(),
      runaway.exitCode === 0 && doctorMessages.doesNotHold(),
    ),
  ];
}

export function testSandbox(user: WorkspaceSetup, run: Run): Promise<Check[]> {
  const servers: Server[] = [];
  return inScratchFolder(user.config.home, (root) => tryIn(root, user, run, servers)).finally(
    () => {
      for (const server of servers) server.close();
    },
  );
}
