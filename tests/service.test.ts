import { spawnSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { launchdAgent } from "../client-cli/src/service/definitions.ts";
import { needsLinux, needsProgram } from "./support/processes.ts";
import { bash, gate, inOrder, say, until } from "./support/script.ts";
import { createWorld } from "./support/world.ts";

async function inForeground(w, ...flags) {
  const keeper = w.run(["daemon", ...flags]);
  await until(() => keeper.seen.out.includes("listens at"), "the daemon");
  return { child: keeper.child, ended: keeper };
}
const isRunning = async (w) => (await w.run(["daemon", "status"])).code === 0;

describe("orca daemon in the foreground", () => {
  it("refuses a second, and stops at Ctrl+C", async () => {
    const w = await createWorld();
    const { child, ended } = await inForeground(w);
    const second = await w.run(["daemon"]);
    expect([second.code, second.err]).to.match(/^1,orca: A daemon already runs/);
    child.kill("SIGINT");
    expect([(await ended).code, await isRunning(w)]).to.deep.equal([0, false]);
  });

  it("ends when the daemon is stopped from elsewhere", async () => {
    const w = await createWorld();
    const { ended } = await inForeground(w);
    await w.ok(["daemon", "stop"]);
    expect([(await ended).code, await isRunning(w)]).to.deep.equal([0, false]);
  });

  it("does not let Ctrl+C cancel running work", async () => {
    const w = await createWorld({ script: () => gate() });
    const { child, ended } = await inForeground(w);
    await w.ok(["exec", "--detach", "go"]);
    child.kill("SIGINT");
    expect((await ended).err).to.contain("stays in the background");
    expect((await w.json(["sessions", "list"]))[0].status).to.equal("running");
  });

  it("keeps a command running through a service manager's restart", async () => {
    const waiting = bash("echo x >> runs; until [ -e go ]; do sleep 0.05; done; echo built");
    const w = await createWorld({ script: inOrder(waiting, say("Finished.")) });
    const { child, ended } = await inForeground(w, "--adopt");
    const id = (await w.ok(["exec", "--yolo", "--detach", "go"])).trim();
    await until(() => w.has("runs"), "the command");
    child.kill("SIGTERM");
    expect((await ended).code).to.equal(0);
    await inForeground(w, "--adopt");
    w.write("go", "");
    expect([await w.ok(["wait", id]), w.read("runs")]).to.deep.equal(["Finished.\n", "x\n"]);
  });
});

describe("orca daemon install", () => {
  const unitPath = (w) => join(w.home, ".config/systemd/user/orca.service");

  /** Stand-ins that note their arguments, so that no test touches the real service manager. */
  async function withSystemd(context, ending = "") {
    needsLinux(context);
    const w = await createWorld();
    for (const name of ["systemctl", "loginctl"]) {
      w.write(`bin/${name}`, `#!/bin/sh\necho ${name} "$*" >> calls\n${ending}\n`);
      chmodSync(w.path(`bin/${name}`), 0o755);
    }
    w.env.PATH = `${w.path("bin")}:${w.env.PATH}`;
    return w;
  }

  it("writes a unit that holds no key and spares the task host, starts it, and removes it", async function () {
    const w = await withSystemd(this);
    await w.ok(["daemon", "install", "--listen", "7000"], { env: { ORCA_HOME: w.path("100% a") } });
    expect(w.read(unitPath(w)))
      .to.contain('orca.cjs" "daemon" "--adopt" "--listen" "7000"\n')
      .and.contain(`Environment="ORCA_HOME=${w.cwd}/100%% a"\n`)
      .and.contain("KillMode=process\n")
      .and.not.contain("API_KEY");
    expect(w.read("calls")).to.contain("--user restart orca.service\nloginctl enable-linger\n");
    await w.ok(["daemon", "uninstall"]);
    expect(w.has(unitPath(w))).to.equal(false);
  });

  it("defines a unit that systemd accepts, whatever is in its paths", async function () {
    needsProgram(this, "systemd-analyze");
    const w = await createWorld();
    const env = { ORCA_HOME: w.path('100% "a" $b') };
    w.write("orca.service", await w.ok(["daemon", "install", "--dry-run"], { env }));
    const { status, stderr } = spawnSync("systemd-analyze", ["verify", w.path("orca.service")]);
    expect(String(stderr)).to.not.contain("orca.service");
    expect(status).to.equal(0);
  });

  it("passes on why systemd cannot be used", async function () {
    const w = await withSystemd(this, "echo Failed to connect to bus >&2; exit 1");
    const { code, err } = await w.run(["daemon", "install"]);
    expect([code, err]).to.match(/^1,.*daemon-reload` failed: Failed to connect to bus/s);
  });

  it("defines a launchd agent that a property list parser reads back", function () {
    needsProgram(this, "python3");
    const service = { argv: ["/R&D/<node>", "daemon"], env: { HOME: "/Users/a b" } };
    const read =
      "import json,plistlib,sys; print(json.dumps(plistlib.loads(sys.stdin.buffer.read())))";
    const { stdout } = spawnSync("python3", ["-c", read], { input: launchdAgent(service) });
    expect(JSON.parse(String(stdout))).to.deep.include({
      ProgramArguments: service.argv,
      EnvironmentVariables: service.env,
      AbandonProcessGroup: true,
    });
  });
});
