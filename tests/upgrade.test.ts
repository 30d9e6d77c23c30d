import { cpSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { awaitFile, pidsOf, untilRunning } from "./support/commands.ts";
import { kill, needsLinux } from "./support/processes.ts";
import { bash, call, gate, inOrder, say, until } from "./support/script.ts";
import { createWorld, orcaBin, packageRoot } from "./support/world.ts";

function install(root) {
  for (const part of ["bin", "dist", "daemon/launcher", "package.json"]) {
    const filter = (path) => !path.endsWith(".cache");
    cpSync(join(packageRoot, part), join(root, part), { recursive: true, filter });
  }
  symlinkSync(join(packageRoot, "node_modules"), join(root, "node_modules"));
}

/** How package managers put a version's folder on the PATH. */
const pointers = {
  link: (command, entry) => symlinkSync(entry, command),
  shim: (command, entry) =>
    writeFileSync(command, `#!/bin/sh\nexec node "${entry}" "$@"\n`, { mode: 0o755 }),
};

async function installedWorld(point, ...replies) {
  const w = await createWorld({ script: inOrder(...replies), config: "auto_memory = false" });
  const [old, folder] = [join(w.root, "old"), join(w.root, "bin")];
  const command = join(folder, "orca");
  install(old);
  mkdirSync(folder);
  point(command, join(old, "bin/orca.cjs"));
  w.env.PATH = `${folder}:${w.env.PATH}`;
  const remove = () => rmSync(old, { recursive: true });
  const upgrade = () => {
    rmSync(command);
    point(command, orcaBin);
    remove();
  };
  return { w, old, command, remove, upgrade };
}

describe("an upgrade that removes the old install", () => {
  beforeEach(function () {
    needsLinux(this);
  });

  for (const [kind, point] of Object.entries(pointers)) {
    it(`leaves a run its programs, parsers, workers and terminals, behind a ${kind}`, async () => {
      const held = gate();
      const { w, command, upgrade } = await installedWorld(
        point,
        bash(awaitFile("never"), { yield_time_ms: 0, lifetime: "workspace" }),
        () => held.then(() => call("grep", { pattern: "sample" })),
        bash("test -t 0 && echo tty-$((6*7))", { terminal: "pty", yield_time_ms: 30_000 }),
        call("code_outline", { path: "large.py" }),
        say("finished"),
      );
      w.write("large.py", "def found():\n    pass\n".repeat(2000));
      const run = w.run(["exec", "go"], { command });
      await until(() => w.steps().length === 2, "the second request");
      upgrade();
      held.open();
      const { code, out, err } = await run;
      expect([code, out.trim()], err).to.deep.equal([0, "finished"]);
      const [, found, typed, outline] = w.results();
      expect(found).to.contain("README.md");
      expect(typed).to.contain("tty-42");
      expect(outline).to.contain("1-2 def found()");
      expect(w.steps()).to.have.length(5);
      const tasks = await w.json(["task", "list"]);
      expect(tasks.map(({ status }) => status)).to.deep.equal(["running"]);
    });
  }

  it("is waited for, when the new one comes later in the same place", async () => {
    const held = gate();
    const { w, old, command, remove } = await installedWorld(pointers.link, () =>
      held.then(() => bash("echo built-$((6*7))")),
    );
    const id = (await w.ok(["exec", "--detach", "go"], { command })).trim();
    await until(() => w.steps().length, "the request");
    remove();
    held.open();
    const log = join(w.orcaHome, "logs/daemon.log");
    await until(() => w.read(log).includes("removed or replaced"), "the daemon to notice");
    install(old);
    await w.ok(["wait", id]);
    expect(w.results()[0]).to.contain("built-42");
  });

  it("does not keep the task host from replacing a daemon that dies", async () => {
    const { w, command, upgrade } = await installedWorld(
      pointers.link,
      bash(`touch began; ${awaitFile("go")}; echo finished`),
    );
    await w.ok(["exec", "--detach", "go"], { command });
    await until(() => w.has("began"), "the command");
    const [daemon] = pidsOf(w, /orca-daemon/);
    kill(daemon, "SIGSTOP");
    upgrade();
    kill(daemon);
    w.write("go", "");
    await until(() => w.steps().length === 2, "the next request");
    expect(w.results()[0]).to.contain("finished");
  });

  it("moves an idle daemon to the new one", async () => {
    const { w, command, upgrade } = await installedWorld(pointers.link);
    await w.ok(["daemon", "start"], { command });
    upgrade();
    await untilRunning(w, /old\/bin\/orca-daemon/, 0);
    await untilRunning(w, /orca-daemon/, 1);
  });
});
