// Both Linux backends, for real. Run as root, it also tries each as an ordinary user.
import { execFileSync, fork, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  readdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:net";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { expect } from "chai";
import { spawn as spawnInTerminal } from "node-pty";
import { afterTest } from "./support/cleanup.ts";
import { pathWithout } from "./support/path-without.ts";
import { needsProgram, skipBecause } from "./support/processes.ts";
import { until } from "./support/script.ts";
import { packageRoot } from "./support/world.ts";

const NOBODY = 65534;
const ownUid = process.getuid?.();
const users =
  ownUid === 0 ? { root: 0, "an ordinary user": NOBODY } : { "an ordinary user": ownUid };
const combinations = ["bubblewrap", "Landlock"].flatMap((backend) =>
  Object.entries(process.platform === "linux" ? users : {}).map(([user, uid]) => ({
    backend,
    user,
    uid,
  })),
);

for (const { backend, user, uid } of combinations) {
  describe(`${backend}, as ${user}`, () => {
    const identity = uid === ownUid ? {} : { uid, gid: uid };
    const withBubblewrap = backend === "bubblewrap" ? it : () => {};
    let planner, root, home, repo, env;

    const path = (name) => join(root, name);
    function put(name, content = "") {
      mkdirSync(dirname(path(name)), { recursive: true });
      writeFileSync(path(name), content);
      execFileSync("chown", ["-R", `${uid}`, path(name.split("/")[0])]);
    }
    const bare = (script) =>
      execFileSync("sh", ["-ec", script], {
        cwd: repo,
        env,
        encoding: "utf8",
        stdio: "pipe",
        ...identity,
      });

    async function launchOf(
      script,
      { mode = "auto-edit", workspace = repo, sandbox = {}, more = {} } = {},
    ) {
      const site = {
        workspace,
        env: { ...env, ...more },
        config: { home: join(home, ".orca"), sandbox },
      };
      planner.send({ site, mode, script });
      const [{ detail, launch }] = await once(planner, "message");
      expect(detail).to.match(new RegExp(`^${backend}:`));
      return launch;
    }
    async function start(script, options = {}) {
      const { argv, env } = await launchOf(script, options);
      const cwd = options.cwd ?? options.workspace ?? repo;
      const child = spawn(argv[0], argv.slice(1), { cwd, env, detached: true, ...identity });
      const result = { child, out: "", ended: once(child, "close") };
      for (const stream of [child.stdout, child.stderr])
        stream.on("data", (text) => (result.out += text));
      afterTest(
        () => child.exitCode ?? child.signalCode ?? process.kill(-Number(child.pid), "SIGKILL"),
      );
      return result;
    }
    async function run(script, options?) {
      const result = await start(script, options);
      const [code] = await result.ended;
      return { code, out: result.out };
    }
    async function ok(script, options?) {
      const { code, out } = await run(script, options);
      expect(code, out).to.equal(0);
      return out;
    }
    async function listen(address) {
      const server = createServer((socket) => socket.end("reached"));
      await once(
        server.listen({ ...address, readableAll: !!address.path, writableAll: !!address.path }),
        "listening",
      );
      afterTest(() => void server.close());
      return server.address();
    }
    const dial = (address) =>
      `node -e 'net.connect(${JSON.stringify(address)}).pipe(process.stdout)'`;

    before(function () {
      if (backend === "bubblewrap") needsProgram(this, "bwrap");
      // Landlock's launcher is a program in node_modules.
      else if (spawnSync("test", ["-x", packageRoot], { cwd: "/", ...identity }).status !== 0)
        skipBecause(this, "the clone is in a folder that is closed to other users");
      // Outside the temp folders, which are writable, and where another user can reach it.
      const parent = ownUid === 0 ? "/var/cache" : join(homedir(), ".cache");
      mkdirSync(parent, { recursive: true });
      root = mkdtempSync(join(parent, "orca-sandbox-"));
      [home, repo] = [path("home"), path("repo")];
      const PATH = backend === "Landlock" ? pathWithout("bwrap", path("bin")) : process.env.PATH;
      env = { HOME: home, PATH, npm_config_update_notifier: "false" };
      put("home/.gitconfig", "[user]\nname = test\nemail = test@example.com\n");
      put("home/.ssh/id_test", "private-material");
      put("home/.netrc", "private-material");
      put("home/.orca/run/token", "private-material");
      put("home/.orca/skills/a.md", "a skill");
      put("repo/sub/a");
      put("repo/.orca/config.toml");
      symlinkSync(join(home, ".ssh"), join(home, "keys"));
      execFileSync("chown", [`${uid}`, root]);
      bare("git init -q && git add -A && git commit -qm start");
      planner = fork(new URL("support/sandbox-as.ts", import.meta.url), [`${uid}`], {
        execArgv: ["--import", "tsx"],
      });
    });
    after(() => {
      planner?.kill();
      if (root) rmSync(root, { recursive: true, force: true });
    });

    it("writes in the workspace and temp, and nowhere else", async () => {
      await run(
        "touch inside ../outside ~/outside ~/.ssh/outside; ln -s .. up; touch up/outside; rm up",
      );
      const made = ["repo/inside", "outside", "home/outside", "home/.ssh/outside"].filter((name) =>
        existsSync(path(name)),
      );
      expect(made).to.deep.equal(["repo/inside"]);
      const file = (await ok("mktemp")).trim();
      await ok(`rm ${file}`);
    });

    it("hides credentials, the Orca home and other processes' variables, but not skills", async () => {
      const other = spawn("sleep", ["30"], {
        env: { ...env, TOKEN: "private-material" },
        ...identity,
      });
      afterTest(() => void other.kill());
      const { out } = await run(
        `cat ~/.ssh/id_test ~/keys/id_test ~/.netrc ~/.orca/run/token /proc/${other.pid}/environ ~/.orca/skills/a.md`,
      );
      expect(out).to.include("a skill").and.not.include("private-material");
    });

    it("follows the user's writable and hidden lists", async () => {
      put("extra/a");
      put("diary/a", "private-material");
      const sandbox = { writable: [path("extra")], hidden: [path("diary")] };
      const { out } = await run("touch ../extra/b; cat ../diary/a", { sandbox });
      expect(out).not.to.include("private-material");
      expect(readdirSync(path("extra"))).to.deep.equal(["a", "b"]);
    });

    it("starts though a file beside a hidden one has just gone", async () => {
      put("home/a passing file");
      const { argv, env } = await launchOf("cat ~/.netrc; echo '--ro' started");
      rmSync(path("home/a passing file"));
      const options = { cwd: repo, env, stdio: "pipe", ...identity } as const;
      expect(execFileSync(argv[0], argv.slice(1), options).toString()).to.equal("--ro started\n");
    });

    it("changes nothing in plan mode", async () => {
      const { out } = await run("touch planned; git log --format=%s", { mode: "plan" });
      expect(out).to.include("start");
      expect(existsSync(path("repo/planned"))).to.equal(false);
    });

    it("commits from a subfolder, and from a worktree in the Orca home", async () => {
      await ok("echo 1 > a && git commit -qam one", { cwd: join(repo, "sub") });
      const workspace = join(home, ".orca/worktrees/w");
      bare(`git worktree add -q -b side ${workspace}`);
      await ok("echo 2 > sub/a && git commit -qam two", { workspace });
      expect(bare("git log --format=%s side")).to.equal("two\none\nstart\n");
    });

    it("opens no other repository for a forged .git file", async () => {
      put("forged/.git", `gitdir: ${repo}/.git\n`);
      await run(`touch ${repo}/.git/forged`, { workspace: path("forged") });
      expect(existsSync(path("repo/.git/forged"))).to.equal(false);
    });

    it("installs a package with npm, through its cache", async () => {
      put("dep/package/package.json", '{"name": "dep", "version": "1.0.0"}');
      put("repo/package.json", "{}");
      bare("tar -C ../dep --owner=7 -czf dep.tgz package");
      await ok("npm install --offline --no-audit ./dep.tgz && tar xzf dep.tgz && rm -r package");
      expect(readFileSync(path("repo/node_modules/dep/package.json"), "utf8")).to.include("1.0.0");
      expect(readdirSync(path("home/.npm"))).to.include("_cacache");
    });

    it("leaves a command its own locale", async () => {
      await ok('[ -z "${LC_ALL+set}" ]');
      await ok('[ "$LC_ALL" = C.UTF-8 ]', { more: { LC_ALL: "C.UTF-8" } });
    });

    it("opens Gradle's caches, and not its settings, to a project that has its wrapper", async () => {
      put("repo/android/gradlew");
      await run("touch ~/.gradle/caches/a ~/.gradle/init.gradle");
      const made = ["caches/a", "init.gradle"].filter((name) =>
        existsSync(path(`home/.gradle/${name}`)),
      );
      expect(made).to.deep.equal(["caches/a"]);
    });

    it("lets one command reach another's server, which gets to clean up", async () => {
      const serve =
        'process.on("SIGTERM", () => setTimeout(() => { console.log("closed"); process.exit() }, 50)); net.createServer((s) => s.end("served")).listen(0, "127.0.0.1", function () { console.log(String(this.address().port)) })';
      const server = await start(`exec node -e '${serve}'`);
      const port = Number(await until(() => server.out, "the port"));
      expect(await ok(dial({ host: "127.0.0.1", port }))).to.equal("served");
      process.kill(-Number(server.child.pid), "SIGTERM");
      await server.ended;
      expect(server.out).to.include("closed");
    });

    it("gives Ctrl+C in a terminal to the command", async () => {
      const { argv, env } = await launchOf(
        "trap 'echo caught; exit 7' INT; echo ready > /dev/tty; while :; do sleep 0.1; done",
      );
      const terminal = spawnInTerminal(argv[0], argv.slice(1), { cwd: repo, env, ...identity });
      let screen = "";
      terminal.onData((text) => (screen += text));
      const ended = new Promise((resolve) => terminal.onExit(resolve));
      await until(() => screen.includes("ready"), "the prompt");
      terminal.write("\x03");
      expect(await ended).to.include({ exitCode: 7 });
    });

    withBubblewrap("keeps git's hooks and config, and .orca, as they are", async () => {
      const config = readFileSync(path("repo/.git/config"), "utf8");
      await run(
        "echo x > .git/hooks/pre-commit; git config a.b c; echo x > .orca/config.toml; mv .git moved; mv .orca moved",
      );
      expect(readFileSync(path("repo/.git/config"), "utf8")).to.equal(config);
      expect(readFileSync(path("repo/.orca/config.toml"), "utf8")).to.equal("");
      expect(
        ["repo/.git/hooks/pre-commit", "repo/moved"].filter((name) => existsSync(path(name))),
      ).to.deep.equal([]);
    });

    withBubblewrap("hides the Docker, D-Bus and tmux sockets, and leaves others", async () => {
      const [docker, bus, tmux, own] = ["d", "b", "t", "o"].map(path);
      for (const socket of [docker, bus, tmux, own]) await listen({ path: socket });
      const more = {
        DOCKER_HOST: `unix://${docker}`,
        DBUS_SESSION_BUS_ADDRESS: `unix:path=${bus},guid=1`,
        TMUX: `${tmux},1,0`,
      };
      for (const socket of [docker, bus, tmux])
        expect((await run(dial(socket), { more })).out).not.to.include("reached");
      expect(await ok(dial(own), { more })).to.equal("reached");
    });

    withBubblewrap("cuts the network in plan mode, or when told to", async () => {
      const { port } = await listen({ host: "127.0.0.1", port: 0 });
      const script = dial({ host: "127.0.0.1", port });
      expect(await ok(script)).to.equal("reached");
      for (const options of [{ mode: "plan" }, { sandbox: { network: false } }]) {
        expect((await run(script, options)).out).to.include("ECONNREFUSED");
      }
    });
  });
}
