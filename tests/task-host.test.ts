import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect } from "chai";
import { socketPathOf } from "#protocol";
import { Channel } from "../daemon/src/commands/channel.ts";
import { HostChildren } from "../daemon/src/commands/host-children.ts";
import { TaskHost } from "../daemon/src/commands/task-host.ts";
import { afterTest } from "./support/cleanup.ts";
import { pidsOf } from "./support/commands.ts";
import { kill } from "./support/processes.ts";
import { rejection, until } from "./support/script.ts";
import { createWorld, packageRoot } from "./support/world.ts";

/** Plays the daemon's part against the built task host. */
async function hostedWorld() {
  const world = await createWorld({ git: false });
  const build = JSON.parse(readFileSync(join(packageRoot, "dist/build.json"), "utf8"));
  mkdirSync(join(world.orcaHome, "run"));
  writeFileSync(join(world.orcaHome, "run/token"), "a token\n");
  const options = {
    install: { packageRoot, build },
    home: world.orcaHome,
    token: "a token",
    env: { HOME: world.home },
  };
  const host = new TaskHost(options);
  let stopped;
  afterTest(() => stopped ?? host.stop({ handover: false }));
  const children = new HostChildren(host);
  const place = { cwd: world.cwd, env: { PATH: world.env.PATH, HOME: world.home } };
  return {
    world,
    host,
    handOver: () => (stopped = host.stop({ handover: true })),
    run: (spec) => children.run({ ...place, ...spec }),
    open: (spec) => children.open({ ...place, ...spec }),
  };
}

describe("the task host's children", () => {
  it("get their input and only their own environment, and can open their streams by name", async () => {
    const { run } = await hostedWorld();
    const script = "cat /dev/stdin > /dev/stdout; env | grep -c ORCA > /dev/stderr; exit 3";
    const { stdout, stderr, exitCode } = await run({ script, stdin: "héllo" });
    expect([String(stdout), String(stderr), exitCode]).to.deep.equal(["héllo", "0\n", 3]);
  });

  it("name the cause when they cannot start", async () => {
    const { run } = await hostedWorld();
    const missing = await rejection(run({ argv: ["no-such-program"] }));
    expect(missing.message).to.include("no-such-program");
    expect(missing.data).to.equal("ENOENT");
    expect((await rejection(run({ argv: ["true"], cwd: "/no/such" }))).message).to.include(
      "/no/such",
    );
  });

  it("end when they exit, though something that they left holds their output", async () => {
    const { run } = await hostedWorld();
    expect(String((await run({ script: "sleep 300 & echo left" })).stdout)).to.equal("left\n");
  });

  it("are stopped with their whole tree at a deadline, or when their output is full", async () => {
    const { run, world } = await hostedWorld();
    const late = await run({ script: "trap '' TERM; sleep 301 & sleep 302", timeoutMs: 300 });
    expect(late.timedOut).to.equal(true);
    await until(() => pidsOf(world, /^sleep/).length === 0, "the tree to end");
    const full = await run({ argv: ["yes"], maxOutputBytes: 1000, stopWhenFull: true });
    expect([full.stdout.length, full.truncated]).to.deep.equal([1000, true]);
  });

  it("carry megabytes both ways unchanged", async () => {
    const child = await (await hostedWorld()).open({ argv: ["cat"] });
    const sent = "0123456789é\n".repeat(400_000);
    child.stdin.end(sent);
    expect((await text(child.stdout)) === sent).to.equal(true);
    expect(await child.exited).to.deep.equal({ exitCode: 0, signal: null });
  });

  it("are started only for one who has shown the home's token", async () => {
    const { run, world } = await hostedWorld();
    await run({ argv: ["true"] });
    const stranger = new Channel(connect(await socketPathOf(world.orcaHome, "host")), {});
    afterTest(() => stranger.close());
    const hello = stranger.call("hello", { token: "a guess", daemonArgv: [] });
    expect((await rejection(hello)).message).to.equal("Wrong token.");
    const program = { id: "a", argv: ["/bin/sh", "-c", ": > made"], cwd: world.cwd, env: {} };
    expect((await rejection(stranger.call("startChild", program))).message).to.include("not serve");
    expect(world.has("made")).to.equal(false);
  });

  it("end with no exit code when the host dies, and the next one gets a new host", async () => {
    const { run, open, world } = await hostedWorld();
    const child = await open({ argv: ["cat"] });
    kill(pidsOf(world, /orca-host/)[0]);
    expect(await child.exited).to.deep.equal({ exitCode: null, signal: null });
    expect((await run({ argv: ["true"] })).exitCode).to.equal(0);
  });
});

describe("the task host's memory", () => {
  it("loses an environment that a dead daemon did not get to release", async () => {
    const { host, handOver, world } = await hostedWorld();
    await host.keep("finished", world.env);
    await handOver();
    await world.ok(["exec", "hi"]);
    // While it holds an environment, it outlives the daemon and starts another.
    await world.killDaemon();
    await until(() => pidsOf(world, /orca-host/).length === 0, "the host to exit");
  });
});
