import {
  cpSync,
  readFileSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { kill, needsLinux, processesWithHome } from "./support/processes.ts";
import {
  bash,
  call,
  expectOnlyGrowth,
  gate,
  inOrder,
  rejection,
  say,
  until,
} from "./support/script.ts";
import { createWorld, orcaBin, packageRoot } from "./support/world.ts";

const waiting = bash("echo x >> runs; until [ -e go ]; do sleep 0.05; done; echo built-$((6*7))", {
  yield_time_ms: 60_000,
});
const status = (w, options) => w.json(["daemon", "status"], options);
const daemonsOf = (w) =>
  processesWithHome(w.home).filter(({ command }) => command.includes("orca-daemon.cjs"));
const detach = async (w, ...flags) => (await w.ok(["exec", "--detach", ...flags, "go"])).trim();

/** Another install of this build, which says that it is `version`. Returns its `orca`. */
function installAs(w, version) {
  const root = join(w.root, `orca-${version}`);
  for (const part of ["bin", "dist", "package.json"])
    cpSync(join(packageRoot, part), join(root, part), {
      recursive: true,
      filter: (path) => !path.includes(".cache", packageRoot.length),
    });
  symlinkSync(join(packageRoot, "node_modules"), join(root, "node_modules"));
  w.write(join(root, "dist/build.json"), JSON.stringify({ version, id: version, builtAt: 1 }));
  return join(root, "bin/orca.cjs");
}

describe("one daemon for each home", () => {
  it("is not started by status, and leaves no process when it is stopped", async () => {
    const w = await createWorld();
    const { code, out } = await w.run(["daemon", "status", "--json"]);
    expect([code, JSON.parse(out), daemonsOf(w)]).to.deep.equal([1, { running: false }, []]);
    await w.ok(["exec", "hi"]);
    expect(await w.ok(["daemon", "logs"])).to.contain('"msg":"listening"');
    await w.ok(["daemon", "stop"]);
    await until(() => processesWithHome(w.home).length === 0, "every process to end");
  });

  it("is shared by clients that start at once, also over a dead one's socket and lock", async () => {
    const w = await createWorld();
    for (let round = 0; round < 2; round++) {
      const seen = await Promise.all(Array.from({ length: 6 }, () => w.json(["status"])));
      const pids = new Set(seen.map(({ daemon }) => daemon.pid));
      expect(pids.size).to.equal(1);
      await until(() => daemonsOf(w).length <= 1, "the others to leave");
      kill(seen[0].daemon.pid);
    }
  });

  it("is found in a home whose path is too long for a socket, whatever TMPDIR says", async () => {
    const w = await createWorld({ script: inOrder(bash("echo ran")) });
    w.env.ORCA_HOME = w.orcaHome = join(w.home, "a long name ".repeat(15), "ü");
    w.configure("");
    await w.ok(["exec", "--yolo", "hi"]);
    expect(w.results()[0]).to.contain("ran");
    const { pid } = await status(w);
    expect(await status(w, { env: { TMPDIR: w.cwd } })).to.include({ pid });
    await w.ok(["daemon", "stop"]);
  });

  it("takes a ~ in ORCA_HOME that no shell has expanded", async () => {
    const w = await createWorld();
    await w.ok(["daemon", "start"]);
    const { pid } = await status(w);
    expect(await status(w, { env: { ORCA_HOME: "~/.orca" } })).to.include({ pid });
  });

  for (const [how, remove] of Object.entries({
    deleted: (home) => rmSync(home, { recursive: true, maxRetries: 5 }),
    moved: (home) => renameSync(home, `${home}.old`),
  })) {
    it(`ends with its work when the home is ${how}, and spares the next home's daemon`, async () => {
      const w = await createWorld({ script: inOrder(waiting) });
      await detach(w, "--yolo");
      await until(() => w.has("runs"), "the command");
      const old = processesWithHome(w.home).map(({ pid }) => pid);
      const { pid: orphan } = await status(w);
      kill(orphan, "SIGSTOP");
      remove(w.orcaHome);
      w.configure("");
      await w.ok(["exec", "--yolo", "--verifier", "true", "hi"]);
      const { pid } = await status(w);
      kill(orphan, "SIGCONT");
      await until(
        () => processesWithHome(w.home).every((left) => !old.includes(left.pid)),
        "the old processes to end",
      );
      expect(await status(w)).to.include({ pid });
      expect(w.read(join(w.orcaHome, "run/daemon.lock.1"))).to.contain(pid);
      expect(w.read(join(w.orcaHome, "run/host.lock.1"))).to.not.equal("");
    });
  }

  it("refuses a home that another host is using, and says how to take it back", async () => {
    const w = await createWorld();
    const lock = join(w.orcaHome, "run/daemon.lock.1");
    w.write(lock, JSON.stringify({ pid: 1, started: "then", host: "other-machine" }));
    const { code, err } = await w.run(["exec", "hi"]);
    expect(code).to.equal(1);
    expect(err).to.contain("in use on the host other-machine").and.contain(lock);
    expect(readdirSync(w.orcaHome)).to.not.include("store");
  });

  it("starts after a crash, though the machine had another name then", async function () {
    needsLinux(this);
    const w = await createWorld();
    await w.ok(["exec", "--yolo", "remember me"]);
    w.reboot();
    for (const name of ["daemon", "host"]) {
      const lock = join(w.orcaHome, `run/${name}.lock.1`);
      w.write(lock, JSON.stringify({ ...JSON.parse(w.read(lock)), host: "former-name" }));
    }
    await w.ok(["exec", "--continue", "go on"]);
    expect(w.steps().at(-1).text).to.contain("remember me");
  });

  it("is reported when it hangs, rather than waited for without end", async () => {
    const w = await createWorld();
    await w.ok(["daemon", "start"]);
    const { pid } = await status(w);
    kill(pid, "SIGSTOP");
    const { code, err } = await w.run(["exec", "hi"]);
    expect([code, err]).to.match(/^1,orca: The daemon has not answered/);
    expect(await w.ok(["daemon", "logs"])).to.contain(`"pid":${pid}`);
    kill(pid);
    await w.ok(["exec", "hi"]);
  });

  it("gives a way back when its token has been deleted", async () => {
    const w = await createWorld({ script: inOrder(bash("echo ran")) });
    await w.ok(["daemon", "start"]);
    const { pid } = await status(w);
    rmSync(join(w.orcaHome, "run/token"));
    expect((await w.run(["status"])).err).to.contain("its token cannot be read");
    kill(pid, "SIGTERM");
    await until(
      async () => (await w.run(["daemon", "status"])).out.includes("No daemon"),
      "the exit",
    );
    await w.ok(["exec", "--yolo", "hi"]);
    expect(w.results()[0]).to.contain("ran");
  });

  it("keeps nothing of the terminal that started it", async function () {
    needsLinux(this);
    const w = await createWorld();
    await w.ok(["daemon", "start"], { env: { PRIVATE: "1" } });
    const environment = readFileSync(`/proc/${(await status(w)).pid}/environ`, "utf8");
    expect(environment)
      .to.contain("HOME=")
      .and.not.match(/PRIVATE|API_KEY/);
  });

  it("gives each session its own terminal's umask", async () => {
    const script = inOrder(
      call("write_file", { path: "new/deep/written", content: "" }),
      bash("touch piped"),
      bash("touch typed", { terminal: "pty", yield_time_ms: 60_000 }),
    );
    const w = await createWorld({ script });
    const lines = 'umask 077; "$0" daemon start; umask 002; "$0" exec go';
    await w.ok(["-c", lines, orcaBin], { command: "sh" });
    const modes = ["new", "new/deep", "new/deep/written", "piped", "typed"].map((name) =>
      (statSync(w.path(name)).mode & 0o777).toString(8),
    );
    expect(modes).to.deep.equal(["775", "775", "664", "664", "664"]);
  });

  it("wants --force to stop while work runs, and then cancels it", async () => {
    const w = await createWorld({ script: () => gate() });
    const id = await detach(w);
    const refused = await w.run(["daemon", "stop"]);
    expect([refused.code, refused.err]).to.match(/^1,.*--force/);
    await w.ok(["daemon", "stop", "--force"]);
    expect((await w.run(["wait", id])).code).to.equal(130);
  });

  it("exits when it is idle, but not under a turn", async () => {
    const held = gate();
    const w = await createWorld({ script: inOrder(() => held.then(() => say("Late."))) });
    // Half an hour passes for the daemon at each SIGUSR2.
    w.write(
      "clock.cjs",
      `const real = setTimeout;
      globalThis.setTimeout = (run, ms, ...rest) => {
        if (ms === 30 * 60_000) process.on("SIGUSR2", () => (run(), console.log("passed")));
        return real(run, ms, ...rest);
      };`,
    );
    const args = ["-r", "./clock.cjs", join(packageRoot, "bin/orca-daemon.cjs"), "--on-demand"];
    const daemon = w.run(args, { command: process.execPath });
    await until(() => daemon.seen.out.includes("listens"), "the daemon");
    const id = await detach(w);
    daemon.child.kill("SIGUSR2");
    await until(() => daemon.seen.out.includes("passed"), "half an hour");
    held.open();
    expect(await w.ok(["wait", id])).to.equal("Late.\n");
    expect(await status(w)).to.include({ pid: daemon.child.pid });
    await until(() => !daemon.child.kill("SIGUSR2"), "the exit");
    expect((await daemon).code).to.equal(0);
  });
});

describe("replacing the daemon", () => {
  for (const [how, replace] of Object.entries({
    "a newer client": (w) => w.ok(["status"], { command: installAs(w, "99.0.0") }),
    "`daemon restart`": (w) => w.ok(["daemon", "restart"]),
    "kill -9": (w) => w.killDaemon(),
  })) {
    it(`by ${how} in the middle of a command loses nothing, and runs it once`, async () => {
      const w = await createWorld({ script: inOrder(waiting, say("Finished.")) });
      const run = w.run(["exec", "--yolo", "build"]);
      await until(() => w.has("runs"), "the command");
      const before = await status(w);
      await replace(w);
      w.write("go", "");
      expect(await run).to.include({ code: 0, out: "Finished.\n" });
      expect([w.read("runs"), w.results()[0]]).to.match(/^x\n,.*built-42/s);
      expectOnlyGrowth(w.steps());
      const after = await status(w);
      expect(after.pid).to.not.equal(before.pid);
      expect(after.version).to.equal(how === "a newer client" ? "99.0.0" : before.version);
    });
  }

  it("is not finished by a client that was closed while it waited for the next daemon", async () => {
    const w = await createWorld();
    const client = await w.client();
    const isWaiting = new Promise((resolve) => client.onLinkChange(resolve));
    await client.request("daemon/stop", { handover: true });
    await isWaiting;
    client.close();
    expect((await rejection(client.hello())).message).to.equal("The client was closed.");
    expect((await w.run(["daemon", "status"])).out).to.include("No daemon");
  });

  it("is never done by an older client", async () => {
    const w = await createWorld();
    await w.ok(["daemon", "start"]);
    const { pid } = await status(w);
    await w.ok(["exec", "hi"], { command: installAs(w, "0.0.1") });
    expect(await status(w)).to.include({ pid });
  });

  it("is done just once by a client whose install has been downgraded under it", async () => {
    const w = await createWorld({ script: inOrder(waiting, say("Finished.")) });
    const command = installAs(w, "99.0.0");
    const run = w.run(["exec", "--yolo", "build"], { command });
    await until(() => w.has("runs"), "the command");
    const { pid } = await status(w);
    const older = { version: "0.0.1", id: "older", builtAt: 1 };
    w.write(join(command, "../../dist/build.json"), JSON.stringify(older));
    kill(pid);
    w.write("go", "");
    expect(await run).to.include({ code: 0, out: "Finished.\n" });
    const log = await w.ok(["daemon", "logs"]);
    expect(log.split('"msg":"stopping"').length - 1).to.be.at.most(1);
    expect(await status(w)).to.include({ version: "0.0.1" });
  });

  it("is done by the task host when a crash finds no client attached", async () => {
    const w = await createWorld({
      script: inOrder(waiting, call("write_file", { path: "a", content: "" })),
    });
    await detach(w, "--yolo");
    await until(() => w.has("runs"), "the command");
    await w.killDaemon();
    w.write("go", "");
    await until(() => w.has("a"), "the next step");
  });

  it("leaves a turn interrupted after a reboot; resuming it does not repeat its command", async () => {
    const w = await createWorld({ script: inOrder(waiting, say("Carried on.")) });
    const id = await detach(w, "--yolo");
    await until(() => w.has("runs"), "the command");
    w.reboot();
    expect((await w.json(["sessions", "list"]))[0].status).to.equal("interrupted");
    expect((await w.run(["wait", id])).err).to.contain(`orca exec resume ${id}`);
    const { code, of } = await w.exec(["resume", id]);
    expect([code, of("tool.call.completed")[0].status, w.read("runs")]).to.deep.equal([
      0,
      "indeterminate",
      "x\n",
    ]);
  });
});
