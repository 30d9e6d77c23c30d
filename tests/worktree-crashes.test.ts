import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { kill, needsLinux, processesWithHome } from "./support/processes.ts";
import { call, inOrder, until } from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const sh = (w, script, cwd = w.cwd) =>
  execFileSync("bash", ["-ec", script], { cwd, env: w.env, encoding: "utf8", stdio: "pipe" });
const create = (w, ...args) => w.json(["worktree", "create", ...args]);
const status = (w, cwd) => sh(w, "git --no-optional-locks status --porcelain", cwd);
const namesIn = (folder) => (existsSync(folder) ? readdirSync(folder) : []);

/** All that an operation may leave behind, outside the checkouts' files. */
const traces = (w) => ({
  git: sh(w, "git for-each-ref; git worktree list; git config --local -l"),
  litter: sh(w, "find .git -name '*.lock' -o -name '*.orca' -o -name 'MERGE_*'"),
  gitDirs: namesIn(w.path(".git/worktrees")),
  folders: namesIn(join(w.orcaHome, "worktrees")).map((name) =>
    namesIn(join(w.orcaHome, "worktrees", name)),
  ),
  operations: namesIn(join(w.orcaHome, "operations")),
});

/** Every file of the checkout, with its kind, mode and content. */
const tree = (w) =>
  sh(
    w,
    `find . -name .git -prune -o -printf '%p %y %m %l\\n' | sort
    find . -name .git -prune -o -type f -exec cksum {} + | sort`,
  );

/** A world whose git, filter and set-up each stop at the point that `cutOff` names. */
async function stoppableWorld({ files, ...options } = {}) {
  const w = await createWorld({
    files: {
      ".gitignore": "*.log\n",
      ".gitattributes": "m.bin filter=slow\n",
      "m.bin": "old\n",
      ...files,
    },
    ...options,
  });
  const programs = {
    point: `[ -e ~/point ] || exit 0
      case "$*" in $(cat ~/point)) rm ~/point; until [ -e ~/go ]; do sleep 0.05; done;; esac`,
    git: `point "before $*"; ${sh(w, "command -v git").trim()} "$@"; code=$?; point "after $*"; exit $code`,
  };
  for (const [name, script] of Object.entries(programs)) {
    w.write(`../bin/${name}`, `#!/bin/sh\n${script}\n`);
    chmodSync(w.path(`../bin/${name}`), 0o755);
  }
  w.env.PATH = `${w.path("../bin")}:${w.env.PATH}`;
  w.git("config", "filter.slow.smudge", "point filter; cat");
  return w;
}

const deaths = {
  daemon: (w) => w.killDaemon(),
  machine: (w) => w.reboot(),
  /** Nothing is left that would stop git. */
  "daemon and host"(w) {
    const ours = processesWithHome(w.home).filter(({ command }) =>
      /orca-(daemon|host)/.test(command),
    );
    expect(ours).to.have.length(2);
    for (const signal of ["SIGSTOP", "SIGKILL"]) for (const { pid } of ours) kill(pid, signal);
  },
  git(w) {
    for (const { pid, command } of processesWithHome(w.home))
      if (command.includes("bin/git -c")) kill(pid);
  },
};

async function reach(w, point, args) {
  w.write(join(w.home, "point"), point);
  const run = w.run(args);
  await until(() => !w.has(join(w.home, "point")), `the point ${point}`);
  return { run };
}

async function cutOff(w, point, death, ...args) {
  const { run } = await reach(w, point, ["worktree", ...args]);
  await deaths[death](w);
  expect((await run).code).not.to.equal(0);
}

/** Any request starts the next daemon. */
async function restart(w) {
  await w.ok(["sessions", "list"]);
  await until(() => namesIn(join(w.orcaHome, "operations")).length === 0, "the recovery");
}

describe("a worktree's operation that is cut off", () => {
  beforeEach(function () {
    needsLinux(this);
  });

  describe("creation", () => {
    // It goes on writing ignored output to its last moment.
    const busy = "(until [ -e ~/go ]; do date > out.log; done) &";
    const config = `[worktrees]\nsetup = "echo half > made.txt; sleep 0.3; ${busy} point set-up"\n`;

    for (const [point, death] of [
      ["after * update-ref *", "machine"],
      ["filter", "daemon"],
      ["filter", "machine"],
      ["filter", "daemon and host"],
      ["filter", "git"],
      ["after * worktree add *", "machine"],
      ["set-up", "daemon"],
      ["set-up", "machine"],
    ])
      it(`leaves nothing when the ${death} dies at: ${point}`, async () => {
        const w = await stoppableWorld({ config });
        await w.ok(["trust", "add"]);
        const before = traces(w);
        await cutOff(w, point, death, "create", "fix/x");
        await restart(w);
        expect(traces(w)).to.deep.equal(before);
        w.write(join(w.home, "go"), "");
        expect(w.has(join((await create(w, "fix/x")).path, "made.txt"))).to.equal(true);
      });

    it("keeps a branch that was there, and one that the user made after the crash", async () => {
      const w = await stoppableWorld();
      w.git("branch", "older");
      await cutOff(w, "filter", "machine", "create", "older");
      await cutOff(w, "before * update-ref *", "machine", "create", "later");
      w.git("branch", "later");
      await restart(w);
      expect(w.git("branch")).to.equal("  later\n* main\n  older\n");
    });

    it("keeps a worktree in which the user has worked since", async () => {
      const w = await stoppableWorld({ config });
      await w.ok(["trust", "add"]);
      await cutOff(w, "set-up", "machine", "create", "x");
      const [, path] = /^(\S+) .*\[x\]$/m.exec(w.git("worktree", "list"));
      w.write(join(path, "notes.txt"), "mine");
      await restart(w);
      expect((await w.json(["worktree", "show", "x"])).uncommitted).to.include("?? notes.txt");
      expect((await w.run(["exec", "hello"])).err).to.include("was cut off");
    });

    it("keeps a worktree in which a terminal was opened before its set-up failed", async () => {
      const w = await stoppableWorld({ config: '[worktrees]\nsetup = "point set-up; false"\n' });
      await w.ok(["trust", "add"]);
      const { run } = await reach(w, "set-up", ["worktree", "create", "x"]);
      const { path } = await w.json(["worktree", "show", "x"]);
      expect((await w.run(["worktree", "launch", "x"])).err).to.include("being set up");
      await w.ok(["terminal", "create"], { cwd: path });
      w.write(join(w.home, "go"), "");
      expect((await run).err).to.include(`stays at ${path}`);
      expect(w.has(path)).to.equal(true);
    });

    it("gives a subagent a whole worktree", async () => {
      const delegate = call("subagent", { description: "d", prompt: "p", isolation: "worktree" });
      const w = await stoppableWorld({ files: { "z.txt": "z" }, script: inOrder(delegate) });
      const { run } = await reach(w, "filter", ["exec", "go"]);
      await w.killDaemon();
      expect((await run).code).to.equal(0);
      const [, made, ...others] = await w.json(["worktree", "list"]);
      expect([others, status(w, made.path), w.read(join(made.path, "z.txt"))]).to.deep.equal([
        [],
        "",
        "z",
      ]);
    });
  });

  describe("merge", () => {
    /** The branch makes every kind of change, on both sides of the file at which a checkout stops. */
    async function worldWithWork({ diverged = false } = {}) {
      const names = ["a.txt", "b-file", "c-folder/f", "d-gone/f", "e.sh", "f.txt", "z.txt"];
      const w = await stoppableWorld({
        files: Object.fromEntries(names.map((name) => [name, `old ${name}\n`])),
      });
      symlinkSync("a.txt", w.path("g-link"));
      sh(w, "git add -A; git commit -qm link");
      const { path } = await create(w, "work");
      sh(
        w,
        `rm -r b-file c-folder d-gone; mkdir -p b-file h/deep; chmod +x e.sh; ln -sf z.txt g-link
        for name in a.txt b-file/f c-folder 'h/deep/"é n' m.bin z.txt; do echo new > "$name"; done
        seq 9000 > f.txt; git add -A; git commit -qm work`,
        path,
      );
      if (diverged) sh(w, "echo > other.txt; git add -A; git commit -qm other");
      else sh(w, "echo staged > README.md; git add -A; echo unsaved > README.md");
      w.write("untracked.txt", "mine");
      return w;
    }

    for (const [point, death, diverged] of [
      ["before * --ff-only *", "machine"],
      ["filter", "daemon"],
      ["filter", "machine", true],
      ["filter", "daemon and host"],
      ["filter", "git"],
    ])
      it(`is taken back when the ${death} dies at: ${point}`, async () => {
        const w = await worldWithWork({ diverged });
        const before = [traces(w), tree(w), status(w)];
        await cutOff(w, point, death, "merge", "work");
        await restart(w);
        expect([traces(w), tree(w), status(w)]).to.deep.equal(before);
        expect(
          processesWithHome(w.home)
            .map(({ command }) => command)
            .join(),
        ).not.to.include("point");
        await w.ok(["worktree", "merge", "work"]);
        expect([w.read("z.txt"), status(w)]).to.deep.equal(["new\n", before[2]]);
      });

    for (const meanwhile of ["true", "rm .git/index.lock; git status"])
      it(`is finished once the branch has moved, though the user ran: ${meanwhile}`, async () => {
        const w = await worldWithWork();
        const before = status(w);
        await cutOff(w, "after * --ff-only *", "machine", "merge", "work");
        sh(w, meanwhile);
        await restart(w);
        expect([w.read("z.txt"), status(w), traces(w).litter]).to.deep.equal(["new\n", before, ""]);
      });

    it("keeps what the user has edited or staged since, and not a half-written file", async () => {
      const w = await worldWithWork();
      await cutOff(w, "filter", "machine", "merge", "work");
      sh(
        w,
        `truncate -s 16384 f.txt; touch .git/refs/heads/main.lock
        echo more >> a.txt; echo mine > z.txt; echo mine > h/note; rm .git/index.lock; git add e.sh`,
      );
      await restart(w);
      expect(status(w)).to.equal(
        "MM README.md\n M a.txt\nM  e.sh\n M z.txt\n?? h/\n?? untracked.txt\n",
      );
      expect([
        w.read("a.txt"),
        w.read("z.txt"),
        namesIn(w.path("h")),
        traces(w).litter,
      ]).to.deep.equal(["new\nmore\n", "mine\n", ["note"], ""]);
    });

    it("survives a second crash, in the rollback", async () => {
      const w = await worldWithWork();
      const before = [traces(w), tree(w), status(w)];
      await cutOff(w, "filter", "machine", "merge", "work");
      const { run } = await reach(w, "after * hash-object *", ["worktree", "list"]);
      w.reboot();
      await run;
      await restart(w);
      expect([traces(w), tree(w), status(w)]).to.deep.equal(before);
    });

    it("is taken back when a filter fails, and leaves another git's lock alone", async () => {
      const w = await worldWithWork();
      sh(
        w,
        "git config filter.slow.smudge false; git config filter.slow.clean cat; git config filter.slow.required true",
      );
      const before = [traces(w), tree(w), status(w)];
      expect((await w.run(["worktree", "merge", "work"])).err).to.include("smudge filter");
      expect([traces(w), tree(w), status(w)]).to.deep.equal(before);
      w.write(".git/index.lock", "");
      expect((await w.run(["worktree", "merge", "work"])).err).to.include("Another git process");
      expect([w.has(".git/index.lock"), tree(w)]).to.deep.equal([true, before[1]]);
    });

    it("makes the commit of --commit wholly or not at all", async () => {
      const w = await stoppableWorld();
      const { path } = await create(w, "work");
      w.write(join(path, "new.txt"), "new");
      for (const [point, left] of [
        ["after * add --all", "?? new.txt\n"],
        ["after * commit -q *", ""],
      ]) {
        await cutOff(w, point, "machine", "merge", "work", "--commit", "Add");
        await restart(w);
        expect([status(w, path), traces(w).litter]).to.deep.equal([left, ""]);
      }
      await w.ok(["worktree", "merge", "work"]);
      expect(w.read("new.txt")).to.equal("new");
    });
  });

  describe("removal", () => {
    for (const [point, death] of [
      ["before * refs/heads/x^{commit}", "daemon"],
      ["before * update-ref *", "machine"],
      ["after * update-ref *", "machine"],
    ])
      it(`is finished when the ${death} dies at: ${point}`, async () => {
        const w = await stoppableWorld();
        const before = traces(w);
        await create(w, "x");
        await cutOff(w, point, death, "remove", "x");
        await restart(w);
        expect(traces(w)).to.deep.equal(before);
      });

    it("keeps the commits of a detached HEAD, and a branch that has moved since", async () => {
      const w = await stoppableWorld();
      const [loose] = [await create(w, "loose"), await create(w, "moved")];
      sh(w, "git switch -q --detach; echo work > work.txt", loose.path);
      await cutOff(w, "before * update-ref *", "machine", "remove", `id:${loose.id}`, "--force");
      await cutOff(w, "before * refs/heads/moved^{commit}", "machine", "remove", "moved");
      sh(w, "git commit -q --allow-empty -m later; git branch -f moved");
      await restart(w);
      expect(sh(w, "git show $(git branch --list 'orca/*'):work.txt")).to.equal("work\n");
      expect([w.git("branch", "--list", "moved"), traces(w).folders]).to.deep.equal([
        "  moved\n",
        [],
      ]);
    });
  });
});
