import { cpSync, readFileSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { awaitFile, pidsOf, untilRunning } from "./support/commands.ts";
import { kill, needsLinux, processesWithHome } from "./support/processes.ts";
import { bash, inOrder, say, until } from "./support/script.ts";
import { createWorld, packageRoot } from "./support/world.ts";

const counted = `echo run >> runs; ${awaitFile("go")}; echo finished; exit 5`;
const patient = { yield_time_ms: 120_000 };
const [HOST, DAEMON] = [/orca-host/, /orca-daemon/];

/** A copy of the install that takes itself for a later build. */
function newerInstall(w) {
  const root = join(w.root, "newer");
  for (const part of ["bin", "dist", "package.json"])
    cpSync(join(packageRoot, part), join(root, part), { recursive: true });
  symlinkSync(join(packageRoot, "node_modules"), join(root, "node_modules"));
  const path = join(root, "dist/build.json");
  const build = JSON.parse(readFileSync(path, "utf8"));
  writeFileSync(path, JSON.stringify({ ...build, id: "newer", builtAt: build.builtAt + 1 }));
  return join(root, "bin/orca.cjs");
}

async function detachedCommand(script = counted) {
  const w = await createWorld({ script: inOrder(bash(script, patient)) });
  const id = (await w.ok(["exec", "--yolo", "--detach", "go"])).trim();
  await until(() => w.has("runs") && w.read("runs"), "the command");
  return { w, id };
}

describe("a command, when Orca's processes end", () => {
  it("runs once through a crash of the daemon, which the task host starts again", async () => {
    const { w } = await detachedCommand();
    kill(pidsOf(w, DAEMON)[0]);
    w.write("go", "");
    await until(() => w.steps().length === 2, "the next request");
    expect(w.results()).to.deep.equal(["finished\n[Exit code 5.]"]);
    expect(w.read("runs")).to.equal("run\n");
    expect(w.steps()[1].text).to.not.include("has ended");
  });

  it("has its end told by the next daemon, when it was in the background", async () => {
    const w = await createWorld({
      script: inOrder(bash(counted, { yield_time_ms: 0, lifetime: "workspace" }), say("left")),
    });
    const { session_id: id } = (await w.exec(["--yolo", "go"])).end;
    await w.killDaemon();
    w.write("go", "");
    await until(async () => (await w.json(["task", "list"])).length === 0, "its end");
    await w.ok(["exec", "resume", id, "and?"]);
    expect(
      w
        .steps()
        .at(-1)
        .text.match(/finished\\n\[Exit code 5/g),
    ).to.have.length(1);
  });

  it("is indeterminate, stopped and not run again when the task host dies", async () => {
    const { w, id } = await detachedCommand("echo so far; echo run >> runs; sleep 310");
    const { output } = await until(async () => {
      const task = (await w.json(["task", "list"])).find(({ type }) => type === "command");
      return task && w.json(["task", "show", task.id]);
    }, "its task");
    kill(pidsOf(w, HOST)[0]);
    await w.ok(["wait", id]);
    expect(w.results()[0]).to.include(output).and.include("unknown");
    expect((await w.json(["task", "list", id])).map(({ status }) => status)).to.include(
      "indeterminate",
    );
    await untilRunning(w, /^sleep 310/, 0);
    expect(w.read("runs")).to.equal("run\n");
  });

  for (const flags of [[], ["--yolo"]]) {
    it(`is stopped, however young, when the daemon and the task host both die ${flags.join("")}`, async function () {
      needsLinux(this);
      const script = `setsid sleep 312 & env -i HOME="$HOME" sleep 313 & touch began; wait`;
      const w = await createWorld({ script: inOrder(bash(script, patient)) });
      await w.ok(["exec", ...flags, "--detach", "go"]);
      const orca = await until(
        () => w.has("began") && pidsOf(w, /orca-(host|daemon)/),
        "its start",
      );
      for (const signal of ["SIGSTOP", "SIGKILL"]) for (const pid of orca) kill(pid, signal);
      await w.ok(["daemon", "start"]);
      await untilRunning(w, /sleep 31[23]/, 0);
      await until(() => readdirSync(join(w.orcaHome, "run/processes")).length === 0, "no record");
    });
  }

  it("is not run again after a reboot", async () => {
    const { w, id } = await detachedCommand();
    w.reboot();
    await w.ok(["exec", "--yolo", "resume", id]);
    expect(w.results()[0]).to.include("unknown");
    expect(w.read("runs")).to.equal("run\n");
  });

  it("lives through an upgrade, whose task host takes over once the old one is empty", async () => {
    const { w, id } = await detachedCommand();
    const command = newerInstall(w);
    const [oldHost] = pidsOf(w, HOST);
    await w.ok(["status"], { command });
    expect(pidsOf(w, HOST)).to.deep.equal([oldHost]);
    w.write("go", "");
    await w.ok(["wait", id], { command });
    expect(w.results()).to.deep.equal(["finished\n[Exit code 5.]"]);
    await untilRunning(w, /newer.*orca-host/, 1);
    await untilRunning(w, HOST, 1);
  });

  it("ends with the task host on daemon stop --force", async () => {
    const { w } = await detachedCommand();
    await w.ok(["daemon", "stop", "--force"]);
    await until(() => processesWithHome(w.home).length === 0, "every process to end");
  });

  it("leaves no task host when a daemon with no work is killed", async () => {
    const w = await createWorld({ script: inOrder(bash("true")) });
    await w.ok(["exec", "--yolo", "go"]);
    await w.killDaemon();
    await until(() => processesWithHome(w.home).length === 0, "every process to end");
  });
});
