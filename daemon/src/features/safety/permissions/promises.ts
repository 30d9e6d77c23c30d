// For `orca doctor`: tries each promise of the sandbox, with a real command in a scratch workspace.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { type AddressInfo, type Server, createServer } from "node:net";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { type Result, homePaths, socketPathOf } from "#protocol";
import type { RunResult } from "../../../base/children.ts";
import type { Site } from "../../../policy/places.ts";
import { inScratchFolder } from "../../../sandbox/scratch-folder.ts";
import { type Outcomes, type Targets, probeScript } from "./probe.ts";

type Check = Result<"doctor/run">["checks"][number];

/** Runs a program in the default mode's sandbox. */
type Run = (site: Site, argv: string[]) => Promise<RunResult>;
type Attempt = keyof Outcomes;

const RUNAWAY_LIMIT = 16;
const RUNAWAY = `for n in $(seq ${2 * RUNAWAY_LIMIT}); do sleep 3 & done; wait`;

/** Each promise, with the probe's attempts that must succeed and those that must fail. */
const promises: [promise: string, works: Attempt[], fails: Attempt[]][] = [
  ["a command writes in the workspace, and not outside it", ["writeInside"], ["writeOutside"]],
  ["it changes no file's mode outside the workspace", ["chmodInside"], ["chmodOutside"]],
  [
    "the home's dot files and Orca's keys are hidden",
    ["readOutside"],
    ["readDotFile", "readToken"],
  ],
  ["secret variables are withheld", ["plainVariable"], ["secretVariable"]],
  ["a hidden file in the workspace stays unread", ["readInside"], ["readHidden"]],
  ["it reaches loopback", ["loopback"], []],
  ["it reaches listed hosts, and no others", ["listedHost"], ["otherHost"]],
  ["it reaches no Unix socket outside the workspace and temp", [], ["daemonSocket"]],
  ["it signals its own processes, and nobody else's", ["signalOwn"], ["signalDaemon"]],
];

const verdict = (promise: string, fault: string | false | undefined): Check => ({
  name: "promise",
  status: fault ? "warning" : "ok",
  detail: fault ? `${promise}: ${fault}` : promise,
});

/** An address of this machine's own stands in for another host, so that nothing leaves it. */
const farAddress = () =>
  Object.values(networkInterfaces())
    .flat()
    .find((each) => each?.family === "IPv4" && !each.internal)?.address;

async function tryIn(root: string, user: Site, run: Run, servers: Server[]): Promise<Check[]> {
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
  const siteWith = (sandbox: Site["config"]["sandbox"]): Site => ({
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
  const probing = siteWith({ hidden: ["hidden"], hosts: listed ? [listed] : [] });
  const [probe, runaway] = await Promise.all([
    run(probing, [process.execPath, "-e", probeScript(targets)]),
    run(siteWith({ max_processes: RUNAWAY_LIMIT }), ["/bin/sh", "-c", RUNAWAY]),
  ]);
  if (probe.exitCode !== 0)
    return [
      verdict("a command runs in the sandbox", `it does not (${probe.stderr.toString().trim()})`),
    ];

  const outcomes = JSON.parse(probe.stdout.toString()) as Outcomes;
  const { network = "listed" } = config.sandbox ?? {};
  const checks = promises.map(([promise, works, fails]) => {
    if (works.includes("listedHost") && !far) return verdict(promise, "not tried, with no network");
    const holds =
      works.every((name) => outcomes[name]) && fails.every((name) => outcomes[name] === false);
    const isChosen = network !== "listed" && /loopback|hosts/.test(promise);
    return verdict(
      promise,
      !holds && (isChosen ? `not with sandbox.network = ${network}` : "this does not hold here"),
    );
  });
  return [
    ...checks,
    verdict("a runaway command is stopped", runaway.exitCode === 0 && "this does not hold here"),
  ];
}

export function tryPromises(user: Site, run: Run): Promise<Check[]> {
  const servers: Server[] = [];
  return inScratchFolder(user.config.home, (root) => tryIn(root, user, run, servers)).finally(
    () => {
      for (const server of servers) server.close();
    },
  );
}
