// The sandbox as the model's commands meet it. sandbox.test.ts tries the backends' edges.
import { execFileSync } from "node:child_process";
import { chmodSync, readdirSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { rgPath } from "@vscode/ripgrep";
import { expect } from "chai";
import { attend } from "./support/attended.ts";
import { onLastTask, pidsOf, untilRunning } from "./support/commands.ts";
import { serveAtOwnAddress } from "./support/own-address.ts";
import { pathWithout, pathWithoutBubblewrap } from "./support/path-without.ts";
import { needsLinux, needsProgram } from "./support/processes.ts";
import { rule } from "./support/rules.ts";
import { bash, call, inOrder, lastTaskId, say, until } from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const patiently = (command, more = {}) => bash(command, { yield_time_ms: 50_000, ...more });
const exitCodesOf = ({ of }) => of("tool.call.completed").map(({ exit_code }) => exit_code);

for (const backend of process.platform === "linux" ? ["bubblewrap", "Landlock"] : []) {
  describe(`commands under ${backend}`, () => {
    before(function () {
      needsProgram(this, "bwrap");
    });

    async function worldOf(options) {
      const world = await createWorld(options);
      if (backend === "Landlock") world.env.PATH = pathWithoutBubblewrap();
      return world;
    }

    it("find Orca's ripgrep, also where its install is hidden, and get no update notice", async () => {
      const search = bash("rg -c sample README.md; echo $npm_config_update_notifier");
      const world = await createWorld({ script: inOrder(search, say("done"), search) });
      const missing = backend === "Landlock" ? ["rg", "bwrap"] : ["rg"];
      world.env.PATH = pathWithout(missing, join(world.root, "bin"));
      for (const hidden of [[], [dirname(rgPath)]]) {
        world.configure(`[sandbox]\nhidden = ${JSON.stringify(hidden)}`);
        await world.ok(["exec", "search"]);
        expect(world.results()[0]).to.match(/^1\nfalse\b/);
      }
    });

    it("make a tool's folder in the home only once a command or the project needs it", async () => {
      let untouched;
      const world = await worldOf({
        script: inOrder(
          patiently("touch a"),
          () => {
            untouched = readdirSync(world.home);
            return patiently("cargo");
          },
          call("write_file", { path: "pom.xml", content: "" }),
          patiently("./build"),
        ),
        files: { build: "mvn" },
      });
      world.write("../tools/cargo", "touch ~/.cargo/registry/crate");
      world.write("../tools/mvn", "touch ~/.m2/repository/jar");
      for (const name of ["build", "../tools/cargo", "../tools/mvn"])
        chmodSync(world.path(name), 0o755);
      world.env.PATH = world.path("../tools") + delimiter + world.env.PATH;
      await world.ok(["exec", "build it"]);
      expect(
        ["../home/.cargo/registry/crate", "../home/.m2/repository/jar"].map(world.has),
      ).to.deep.equal([true, true]);
      expect(untouched.filter((name) => name !== ".cache")).to.have.members([
        ".gitconfig",
        ".orca",
      ]);
    });

    it("install a package, build with a cache, and commit from a subfolder", async () => {
      const world = await worldOf({
        files: {
          "../dep/package/package.json": '{"name": "dep", "version": "1.0.0"}',
          "app/package.json":
            '{"scripts": {"build": "mkdir -p dist && ls node_modules > $(mktemp) && ls node_modules > dist/out"}}',
        },
        script: inOrder(
          patiently("npm install --offline --no-audit ../../dep/dep.tgz"),
          patiently("npm run build && rm -rf node_modules"),
          patiently("git add -A && git commit -qm built"),
        ),
      });
      execFileSync("tar", ["czf", "dep.tgz", "package"], { cwd: world.path("../dep") });
      const env = { npm_config_update_notifier: "false" };
      const run = await world.exec(["go"], { cwd: world.path("app"), env });
      expect(exitCodesOf(run), world.results().join("\n")).to.deep.equal([0, 0, 0]);
      expect(world.git("show", "HEAD:app/dist/out")).to.equal("dep\n");
      expect(readdirSync(join(world.home, ".npm"))).to.include("_cacache");
    });

    it("commit from a worktree", async () => {
      const world = await worldOf({
        script: inOrder(bash("touch a && git add a && git commit -qm aside")),
      });
      world.git("worktree", "add", "-qb", "side", "../tree");
      await world.ok(["exec", "go"], { cwd: world.path("../tree") });
      expect(world.git("log", "-1", "--format=%s", "side")).to.equal("aside\n");
    });

    it("reach another command's dev server, which Ctrl+C stops cleanly", async () => {
      const server = `require("http").createServer((_, r) => r.end("served")).listen(0, "127.0.0.1", function () {
          require("fs").writeFileSync("port", String(this.address().port)); console.log("listening") });
        process.on("SIGINT", () => { console.log("cleaned up"); process.exit(0) })`;
      const world = await worldOf({
        files: { "server.js": server },
        script: inOrder(
          patiently("node server.js", { terminal: "pty", wait_for: "listening" }),
          patiently(
            `node -e 'fetch("http://127.0.0.1:" + fs.readFileSync("port")).then((r) => r.text()).then(console.log)'`,
          ),
          (request) =>
            call("task_send_input", {
              task_id: lastTaskId(request),
              chars: "\u0003",
              yield_time_ms: 30_000,
            }),
        ),
      });
      await world.ok(["exec", "go"]);
      expect(world.results()[1]).to.include("served");
      expect(world.results()[2]).to.include("cleaned up");
    });

    it("keep their own exit code when they signal their whole group", async () => {
      const world = await worldOf({ script: inOrder(patiently("trap 'exit 3' TERM; kill 0")) });
      expect(exitCodesOf(await world.exec(["go"]))).to.deep.equal([3]);
    });

    it("get to clean up when they are stopped", async () => {
      const server = "trap 'sleep 0.2; echo cleaned up; exit' TERM; echo ready; sleep 340 & wait";
      const world = await worldOf({
        script: inOrder(patiently(server, { wait_for: "ready" }), onLastTask("task_stop")),
      });
      await world.ok(["exec", "go"]);
      expect(world.results().at(-1)).to.include("cleaned up");
      expect(pidsOf(world, /^sleep 340/)).to.deep.equal([]);
    });

    it("are followed into the background, though they drop their output and variables", async () => {
      let wasRunning;
      const world = await worldOf({
        script: inOrder(
          patiently('env -i HOME="$HOME" sleep 341 >/dev/null 2>&1 &'),
          async (request) => {
            wasRunning = await untilRunning(world, /^sleep 341/, 1);
            return onLastTask("task_stop")(request);
          },
        ),
      });
      await world.ok(["exec", "go"]);
      expect([wasRunning, pidsOf(world, /^sleep 341/)]).to.deep.equal([true, []]);
    });

    it("can stop an earlier command by its pid, and are told why not another process", async () => {
      const world = await worldOf({
        script: inOrder(
          bash("sleep 100 & echo $! > pid"),
          bash(`kill $(cat pid) && echo stopped; kill -CONT ${process.pid}`),
        ),
      });
      await world.ok(["exec", "go"]);
      expect(world.results()[1])
        .to.include("stopped")
        .and.include(`refused a signal to ${process.pid}`);
    });

    it("are killed past the limits on processes and memory, and told so", async function () {
      needsProgram(this, "/usr/bin/python3");
      const world = await worldOf({
        config: "[sandbox]\nmax_processes = 20\nmax_memory_mb = 150",
        script: inOrder(
          patiently("for n in $(seq 40); do setsid sleep 342 & done; wait"),
          patiently("node -e 'const held = Buffer.alloc(300e6, 1); setInterval(() => held, 1000)'"),
          patiently("sleep 0.5 & sleep 0.5; echo modest"),
          patiently(`/usr/bin/python3 -c 'import mmap, time
shared = mmap.mmap(-1, 300 << 20)
for at in range(0, len(shared), 4096): shared[at] = 1
time.sleep(60)'`),
        ),
      });
      await world.ok(["exec", "go"]);
      const [many, large, modest, shared] = world.results();
      expect(many).to.include("sandbox.max_processes");
      expect(large).to.include("sandbox.max_memory_mb");
      expect(shared).to.include("sandbox.max_memory_mb");
      expect(modest).to.include("modest");
      expect(pidsOf(world, /^sleep 342/)).to.deep.equal([]);
    });

    it("are told of a host that they were refused, and reach it once it is listed", async function () {
      const { host, heard } = await serveAtOwnAddress(this);
      const get = bash(
        `curl -s -o /dev/null http://${host}/; node -e 'fetch("http://${host}/").catch(() => {})'`,
      );
      const world = await worldOf({ script: inOrder(get, say("done"), get) });
      await world.ok(["exec", "go"]);
      expect(world.results()[0])
        .to.include(`a connection to ${host}: not a listed host`)
        .and.include("`hosts`");
      expect(heard).to.deep.equal([]);
      world.configure(`[sandbox]\nhosts = ["${host}"]`);
      await world.ok(["exec", "go"]);
      expect(heard).to.deep.equal(["/", "/"]);
    });

    it("keep their network through a restart of the daemon", async function () {
      const { host, heard } = await serveAtOwnAddress(this);
      const world = await worldOf({
        config: `[sandbox]\nhosts = ["${host}"]`,
        script: inOrder(
          bash(`until [ -e go ]; do sleep 0.05; done; curl -s http://${host}/late`, {
            lifetime: "workspace",
            yield_time_ms: 0,
          }),
        ),
      });
      await world.ok(["exec", "go"]);
      await world.ok(["daemon", "restart"]);
      world.write("go", "");
      await until(() => heard.includes("/late"), "the request");
    });

    it("neither reach nor take the port on which Orca listens", async () => {
      const world = await worldOf({
        script: inOrder(() =>
          bash(
            `curl -s http://127.0.0.1:${port}/; node -e 'net.createServer().listen(${port}, "127.0.0.2").unref()'`,
          ),
        ),
      });
      const client = await world.client();
      const { port } = new URL(
        (await client.request("daemon/listen", { address: "ws://127.0.0.1:0" })).url,
      );
      await world.ok(["exec", "go"]);
      expect(world.results()[0])
        .to.include(`127.0.0.1:${port}, which is closed`)
        .and.include(`port ${port}, which is Orca's`);
    });

    it("say that the sandbox stopped them, and leave it once, by approval", async () => {
      const escalate = "It writes beside the project";
      const world = await worldOf({
        script: inOrder(
          bash("touch ../a"),
          bash("touch ../a", { escalate }),
          bash("touch ../b", { escalate }),
          bash("touch ../c"),
        ),
      });
      const session = await attend(world);
      expect((await session.answer("deny")).description).to.include(escalate);
      await session.answer("allow");
      await session.ended();
      expect(world.results()[0]).to.include("sandbox").and.include("`escalate`");
      expect(["../a", "../b", "../c"].filter(world.has)).to.deep.equal(["../b"]);
    });

    it("say that the sandbox may be why a program finds no login", async () => {
      const gh = `cat ~/.config/gh/hosts.yml 2>/dev/null ||
        echo "To get started with GitHub CLI, please run:  gh auth login"`;
      const world = await worldOf({
        files: { "gh.sh": gh, "../home/.config/gh/hosts.yml": "token" },
        script: inOrder(bash("sh gh.sh | tail")),
      });
      await world.ok(["exec", "go"]);
      expect(world.results()[0]).to.include("hides credentials").and.include("`escalate`");
    });

    it("push once approved, without a second question", async () => {
      const world = await worldOf({ script: inOrder(bash("git push -q ../remote.git main")) });
      world.git("init", "-q", "--bare", "../remote.git");
      const session = await attend(world);
      expect((await session.answer("allow")).description).to.include("outside the sandbox");
      await session.ended();
      expect(world.git("-C", "../remote.git", "log", "--format=%s", "main")).to.equal("start\n");
    });

    it("stay inside when a rule allows them", async () => {
      const world = await worldOf({
        config: rule("allow", "bash", "sh build.sh"),
        files: { "build.sh": "touch built ../outside" },
        script: inOrder(bash("sh build.sh")),
      });
      await world.ok(["exec", "--mode", "suggest", "go"]);
      expect(["built", "../outside"].filter(world.has)).to.deep.equal(["built"]);
    });

    it("hold the verifier too", async () => {
      const world = await worldOf({ files: { "check.sh": "touch checked ../outside; true" } });
      await world.ok(["exec", "--verifier", "sh check.sh", "go"]);
      expect(["checked", "../outside"].filter(world.has)).to.deep.equal(["checked"]);
    });

    it("run in plan mode read-only and offline", async () => {
      const world = await worldOf({ script: inOrder(bash("node -p 6*7"), bash("cat README.md")) });
      await world.ok(["exec", "--plan", "go"]);
      expect(world.results()[0]).to.include("42");
      expect(world.results()[1]).to.include("sample");
    });

    it("keep each promise that orca doctor tries", async () => {
      const world = await worldOf({});
      const out = await world.ok(["doctor"]);
      expect(out).to.match(new RegExp(`sandbox +${backend}`));
      expect(out.match(/^\w+(?= +promise)/gm), out).to.deep.equal(Array(11).fill("ok"));
      expect(out).to.include("a planted hook or config is put back");
      expect(readdirSync(join(world.home, ".orca/worktrees"))).to.deep.equal([]);
      expect(/install bubblewrap|bubblewrap`/i.test(out)).to.equal(backend === "Landlock");
    });
  });
}

describe("a bubblewrap that cannot be used", () => {
  before(function () {
    needsLinux(this);
  });

  async function worldWithBubblewrapAt(folder, script, options) {
    const world = await createWorld({ files: { [`${folder}/bwrap`]: script }, ...options });
    chmodSync(world.path(`${folder}/bwrap`), 0o755);
    world.env.PATH = [world.path(folder), pathWithoutBubblewrap()].join(delimiter);
    return world;
  }

  it("gives way to Landlock, and doctor says why, and which promise was given up", async () => {
    const broken = "#!/bin/sh\necho no namespaces >&2; exit 1";
    const world = await worldWithBubblewrapAt("../tools", broken, {
      config: "[sandbox]\nnetwork = true",
      script: inOrder(bash("touch a ../b")),
    });
    await world.ok(["exec", "go"]);
    expect(["a", "../b"].filter(world.has)).to.deep.equal(["a"]);
    expect(await world.ok(["doctor"]))
      .to.include("no namespaces")
      .and.include("and no others: not with sandbox.network = true");
  });

  it("takes no bwrap from the workspace, where a command could put one", async () => {
    const world = await worldWithBubblewrapAt("bin", "#!/bin/sh\nexit 0", {
      script: inOrder(bash("touch a ../b")),
    });
    await world.ok(["exec", "go"]);
    expect(["a", "../b"].filter(world.has)).to.deep.equal(["a"]);
  });
});
