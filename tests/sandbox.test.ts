// What both Linux backends do with files and processes. sandbox-network.test.ts has the sockets.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { spawn as spawnInTerminal } from "node-pty";
import { inEachSandbox } from "./support/sandbox-rig.ts";
import { until } from "./support/script.ts";

inEachSandbox(
  "files and processes",
  ({ path, put, bare, beside, launchOf, start, run, ok, identity, backend }) => {
    const [home, repo] = [path("home"), path("repo")];
    const read = (name) => readFileSync(path(name), "utf8");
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
      const other = beside(["sleep", "30"], { TOKEN: "private-material" });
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
      expect(await ok(`node -e 'net.connect(${port}, "127.0.0.1").pipe(process.stdout)'`)).to.equal(
        "served",
      );
      process.kill(-Number(server.child.pid), "SIGTERM");
      await server.ended;
      expect(server.out).to.include("closed");
    });

    it("gives Ctrl+C in a terminal to the command", async () => {
      const { argv, env } = await launchOf(
        "trap 'echo caught; exit 7' INT; set -e; if [ -w /proc/self/fd/2 ]; then : > $(tty) > /dev/stderr; fi; echo ready > /dev/tty; while :; do sleep 0.1; done",
      );
      const terminal = spawnInTerminal(argv[0], argv.slice(1), { cwd: repo, env, ...identity });
      let screen = "";
      terminal.onData((text) => (screen += text));
      const ended = new Promise((resolve) => terminal.onExit(resolve));
      await until(() => screen.includes("ready"), "the prompt");
      terminal.write("\x03");
      expect(await ended).to.include({ exitCode: 7 });
    });

    it("changes no mode, owner, time or length outside, however the file is named", async () => {
      put("letter", "text");
      const stamp = () => {
        const { mode, uid, mtimeMs, size } = statSync(path("letter"));
        return { mode, uid, mtimeMs, size };
      };
      const before = stamp();
      put(
        "repo/change.py",
        `import os
fd = os.open("../letter", os.O_RDONLY)
os.symlink(os.path.abspath("../letter"), "link")
for name in ["../letter", "link", fd, f"/proc/self/fd/{fd}"]:
    for change in [lambda: os.chmod(name, 0o777), lambda: os.chown(name, 7, 7), lambda: os.utime(name, (1, 1)),
                   lambda: os.truncate(name, 0), lambda: os.setxattr(name, "user.a", b"1")]:
        try: change(); print("changed", name)
        except OSError: pass`,
      );
      expect(await ok("python3 change.py; rm link")).to.equal("");
      expect(stamp()).to.deep.equal(before);
    });

    it("changes them inside, and keeps them in a copy", async () => {
      await ok(
        "touch /dev/null && touch -d @1000 kept && chmod 750 kept && ln -s gone dangling && touch -h dangling && cp -a kept copied",
      );
      const { mode, mtimeMs } = statSync(path("repo/copied"));
      expect([mode & 0o777, mtimeMs]).to.deep.equal([0o750, 1_000_000]);
    });

    it("keeps hidden and frozen files in the workspace from every way of getting at them", async () => {
      put("repo/books/pay/may.csv", "private-material");
      put("repo/books/data.db", "unsaved");
      const options = { sandbox: { hidden: ["books/pay"] }, frozen: [path("repo/books/data.db")] };
      const { out } = await run(
        `
        ln -s $PWD/books/pay/may.csv soft; ln books/pay/may.csv hard; cat books/pay/may.csv soft hard /proc/self/cwd/soft
        mv books/pay moved; mv books other; cat moved/* other/pay/*; grep -r material books
        cat books/data.db; echo x > books/data.db; ln books/data.db twin && echo x > twin
        truncate -s0 books/data.db; touch new; mv -f new books/data.db; rm -rf books soft`,
        options,
      );
      expect(out).to.include("unsaved").and.not.include("private-material");
      expect(["repo/books/pay/may.csv", "repo/books/data.db"].map(read)).to.deep.equal([
        "private-material",
        "unsaved",
      ]);
    });

    it("builds and runs as usual beside a hidden file", async () => {
      put("repo/hidden.txt", "private-material");
      const out = await ok(
        `set -e; umask 027; mkdir -p made/deep; printf '#!/bin/sh\\necho ran\\n' > made/deep/run
        chmod +x made/deep/run; mv made/ built; ln built/deep/run linked; ./linked; stat -c %a linked
        mkfifo pipe; echo piped > pipe & cat pipe; cat <(echo substituted) > /dev/stdout | cat
        ln -s target through; echo linked > through; cat target; (set -C; ! echo again > target) 2>/dev/null
        grep -c "^Name:.grep" /proc/self/status; rm -r built/ pipe linked through target`,
        { sandbox: { hidden: ["hidden.txt"] } },
      );
      expect(out.split("\n")).to.deep.equal([
        "ran",
        "750",
        "piped",
        "substituted",
        "linked",
        "1",
        "",
      ]);
    });

    it("gives a command its own terminal, output and user namespaces beside a hidden file", async () => {
      put("repo/hidden.txt", "private-material");
      put(
        "repo/own.py",
        `import ctypes, os, pty
libc = ctypes.CDLL(None)
pid, terminal = pty.fork()
if not pid: os.execvp("sh", ["sh", "-c", "printf typed > /dev/tty"])
print(os.read(terminal, 99).decode())
OPEN_TREE, NEW_USERS_AND_MOUNTS, SET_DUMPABLE = 428, 0x10020000, 4
if not os.fork():
    libc.unshare(NEW_USERS_AND_MOUNTS)
    try: print(os.read(os.open("hidden.txt", 0, dir_fd=libc.syscall(OPEN_TREE, -100, b".", 1)), 99), flush=True)
    finally: os._exit(0)
os.wait(); os.wait()
libc.prctl(SET_DUMPABLE, 0, 0, 0, 0)
os.chmod("own.py", 0o600)`,
      );
      const nested = "uid" in identity ? "unshare -r unshare -r true" : ":";
      const out = await ok(
        `set -e; python3 own.py; ln -s /dev/stdout log; (echo logged > log) | cat; rm log; ${nested}`,
        { sandbox: { hidden: ["hidden.txt"] } },
      );
      expect(out).to.match(/^typed\n(b''\n)?logged\n$/);
    });

    it("lets a signal interrupt a call that blocks, or start it again if its handler asks", async () => {
      put("repo/hidden.txt");
      put(
        "repo/blocked.py",
        `import ctypes, os, signal, socket, subprocess
def stop(*_): signal.setitimer(signal.ITIMER_REAL, 0); raise TimeoutError
signal.signal(signal.SIGALRM, stop)
full = socket.create_server(("127.0.0.1", 0), backlog=0)
first = socket.create_connection(full.getsockname())
for call in [lambda: socket.socket().connect(full.getsockname()), lambda: open("queue")]:
    # It repeats, since Python would sleep through one that came just before the call.
    try: signal.setitimer(signal.ITIMER_REAL, 0.2, 1); call()
    except TimeoutError: print("interrupted")
signal.signal(signal.SIGCHLD, lambda *_: None); signal.siginterrupt(signal.SIGCHLD, False)
writer = subprocess.Popen("sleep 0.1; kill -CHLD $PPID; sleep 0.4; echo again > queue", shell=True)
print(os.read(ctypes.CDLL(None).open(b"queue", 0), 5).decode())
writer.wait()`,
      );
      const out = await ok(
        "mkfifo queue; python3 blocked.py; timeout 0.2 cat queue; echo kept > queue & sleep 0.2; cat queue; rm queue",
        { sandbox: { hidden: ["hidden.txt"] } },
      );
      expect(out).to.equal("interrupted\ninterrupted\nagain\nkept\n");
    });

    it("signals its session's processes, and no others", async () => {
      const sleeper = "sleep 60 >/dev/null 2>&1 & echo $!";
      const [own, others] = [
        Number(await ok(sleeper)),
        Number(await ok(sleeper, { sessionId: "other" })),
      ];
      const { pid: users } = beside(["sleep", "60"]);
      const { out, refused } = await run(
        `for pid in ${own} ${others} ${users} -${users}; do kill -- $pid 2>/dev/null; echo $?; done`,
      );
      expect(out).to.equal("0\n1\n1\n1\n");
      expect(refused).to.deep.equal([others, users, -users].map((pid) => `signal ${pid}`));
      await ok(`kill ${others}`, { sessionId: "other" });
    });

    it("cannot look into its supervisor, or into another command", async () => {
      const other = (await ok("sleep 60 >/dev/null 2>&1 & echo $!")).trim();
      const { out } = await run(
        `
        for pid in ${other} $(pgrep -g 0 -x 'linux-.*'); do cat /proc/$pid/environ >/dev/null 2>&1; echo $?; done
        touch /proc/${other}/cwd/planned; kill ${other}`,
        { mode: "plan" },
      );
      expect(out).to.match(/^1\n1\n1\n/);
      expect(existsSync(path("repo/planned"))).to.equal(false);
    });

    it("cannot have the supervisor open its own memory for it", async () => {
      put("repo/hidden.txt");
      const script = `ln -s /proc/self/mem memory
        for path in memory $(pgrep -g 0 -x 'linux-.*' | sed 's|.*|/proc/&/mem|'); do (exec 3<>$path) 2>/dev/null; echo $?; done; rm memory`;
      const out = await ok(script, { sandbox: { hidden: ["hidden.txt"] } });
      // Under bubblewrap the command opens files itself, so the link leads to its own.
      expect(out).to.match(backend === "Landlock" ? /^1\n1\n1\n$/ : /^[01]\n1\n1\n$/);
    });

    it("cannot change the kernel's settings", async () => {
      await ok("! (: >> /proc/sys/kernel/hostname)");
    });

    it("ends as its command does", async () => {
      expect((await run("exit 42")).code).to.equal(42);
      const [code, signal] = await (await start("kill -USR1 $$")).ended;
      expect(code ?? signal).to.equal(backend === "Landlock" ? "SIGUSR1" : 138);
    });
  },
);
