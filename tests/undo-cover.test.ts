// The rule: what a call destroys without asking, an undo brings back. All of it in the default mode.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readdirSync } from "node:fs";
import { expect } from "chai";
import { afterTest } from "./support/cleanup.ts";
import { pathWithoutBubblewrap } from "./support/path-without.ts";
import { needsProgram, skipBecause } from "./support/processes.ts";
import { bash, call, gate, inOrder, lastTaskId, say, until } from "./support/script.ts";
import { treeOf } from "./support/tree.ts";
import { createWorld, needsOwnDaemon, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const sh = (w, script) =>
  execFileSync("bash", ["-ec", script], {
    cwd: w.cwd,
    env: w.env,
    encoding: "utf8",
    stdio: "pipe",
  });
const statusesOf = ({ of }) => of("tool.call.completed").map(({ status }) => status);
/** About 1 MB. The long paths make git's index large enough that the mirror asks git about them. */
const MANY = `mkdir many; for n in $(seq 260); do seq $((n * 8)) > many/$n.txt; done
  deep=many/$(printf '%0200d/' 1 2 3 4); mkdir -p $deep; for n in $(seq 60); do echo $n > $deep$n; done`;
/** Files of the index's own second are looked at one by one, which is the easier case. */
const COMMIT_LATER = "sleep 1; git add -A; git commit -qm many";

/** Runs a turn, and expects an undo to bring back what `look` showed, and a redo what the turn left. */
async function expectRoundTrip(
  w,
  look = "find . -name .git -prune -o -type f -print0 | sort -z | xargs -0r cksum",
) {
  const start = sh(w, look);
  await w.ok(["exec", "go"]);
  const end = sh(w, `${look} || true`);
  expect(end).not.to.equal(start);
  await w.ok(["undo"]);
  expect(sh(w, look)).to.equal(start);
  await w.ok(["redo"]);
  expect(sh(w, `${look} || true`)).to.equal(end);
}

for (const backend of process.platform === "linux" ? ["bubblewrap", "Landlock"] : []) {
  describe(`undo under ${backend}`, () => {
    before(function () {
      needsProgram(this, "bwrap");
    });

    async function worldOf(options) {
      const w = await createWorld(options);
      if (backend === "Landlock") w.env.PATH = pathWithoutBubblewrap();
      return w;
    }

    it("brings back ignored, large and output files, and keeps them out of the diff", async () => {
      const script = inOrder(bash("echo > dev.db; rm -rf out; rm film; sh tidy.sh"));
      const files = { ".gitignore": "*.db\nout/\nuploads/\n", "tidy.sh": "rm -r uploads/many" };
      const w = await worldOf({ script, files });
      sh(
        w,
        `head -c 3M /dev/urandom > dev.db; head -c 20M /dev/urandom > film; mkdir out uploads; echo 0.93 > out/r; cd uploads; ${MANY}`,
      );
      await expectRoundTrip(w);
      const { files: shown, ignored } = await w.json(["diff"]);
      expect(shown.map(({ path }) => path)).to.deep.equal(["dev.db", "film"]);
      expect(ignored).to.deep.equal(["out/", "uploads/"]);
    });

    it("keeps a command from what is past the budget", async () => {
      const script = inOrder(bash("touch small; echo lost > data/big"), bash("rm -rf data"));
      const w = await worldOf({ script, config: "[storage]\nmirrors_mib = 4" });
      sh(w, "mkdir data; head -c 5M /dev/urandom > data/big");
      const before = sh(w, "cksum data/big");
      const run = await w.exec(["go"]);
      expect(sh(w, "cksum data/big")).to.equal(before);
      expect(run.err).to.include("Undo cannot save data/big");
      expect(w.steps()[1].text).to.include("Undo cannot save data/big");
      expect([w.has("small"), ...statusesOf(run)]).to.deep.equal([true, "failed", "denied"]);
    });
  });
}

describe("undo of the files that git holds", () => {
  it("copies none of them, and brings them back when the repository has gone too", async () => {
    needsOwnDaemon();
    const w = await createWorld({
      script: inOrder(bash("sh wipe.sh")),
      files: { "wipe.sh": "rm -rf .git many large" },
    });
    sh(w, `${MANY}; seq 900000 > large; chmod 600 many/7.txt; ${COMMIT_LATER}; git gc -q`);
    const start = treeOf(w.cwd);
    await w.ok(["exec", "go"]);
    expect(Number(sh(w, "cat ~/.orca/mirrors/*/pack | wc -c"))).to.be.below(500_000);
    await w.ok(["undo"]);
    expect(treeOf(w.cwd)).to.deep.equal(start);
    expect(sh(w, "git fsck --no-dangling; git status --porcelain; git log --format=%s")).to.equal(
      "many\nstart\n",
    );
  });

  for (const format of ["sha1", "sha256"]) {
    it(`tells them from their neighbours after a restart, with ids of ${format}`, async () => {
      needsOwnDaemon();
      const w = await createWorld({
        script: inOrder(bash("touch first"), say("done"), bash("sh wipe.sh")),
        files: { "wipe.sh": "rm -rf many" },
      });
      sh(
        w,
        `rm -rf .git; git init -q --object-format=${format}; ${MANY}; mkdir many/3; seq 9 > many/3/f
        ln -s 1.txt many/2.link; chmod 640 many/8.txt; ${COMMIT_LATER}
        echo dirty >> many/50.txt; echo new > many/6.new`,
      );
      await w.ok(["exec", "go"]);
      await w.ok(["daemon", "stop"]);
      const start = treeOf(w.cwd);
      await w.ok(["exec", "--continue", "again"]);
      expect(w.has("many")).to.equal(false);
      expect(Number(sh(w, "cat ~/.orca/mirrors/*/pack | wc -c"))).to.be.below(500_000);
      await w.ok(["undo"]);
      expect(treeOf(w.cwd)).to.deep.equal(start);
    });
  }

  for (const [what, setUp] of Object.entries({
    "an attribute": "echo '*.txt text=auto' > .gitattributes",
    "core.autocrlf": "git config core.autocrlf true",
    "a filter that keeps the size":
      "echo '*.txt filter=swap' > .gitattributes; git config filter.swap.clean 'tr 12 21'",
  })) {
    it(`brings back their own bytes, where ${what} makes the blob differ`, async () => {
      const w = await createWorld({ script: inOrder(bash("rm many/*0.txt")) });
      sh(w, `${setUp}; ${MANY}; sed -i 's/$/\\r/' many/*00.txt; ${COMMIT_LATER}`);
      await expectRoundTrip(w);
    });
  }
});

describe("undo of files whose line ends git converted under a setting that has gone", () => {
  it("brings back their own bytes", async () => {
    const w = await createWorld({ script: inOrder(bash("rm many/*0.txt")) });
    sh(
      w,
      `${MANY}; sed -i 's/$/\\r/' many/*00.txt; git config core.autocrlf true; ${COMMIT_LATER}
      git config --unset core.autocrlf`,
    );
    await expectRoundTrip(w);
  });
});

describe("a delete or a reset", () => {
  const files = { ".gitignore": "*.local\ndist/\n", "src/a.js": "a\n", "lib/b.js": "b\n" };

  it("runs unasked over what is committed, built or the session's own", async () => {
    const commands = [
      "mkdir t; echo x > t/x.local; echo y > t/y",
      "rm -rf t",
      "echo oops >> src/a.js; git add -A",
      "git reset --hard",
      "touch stray",
      "git clean -fdx",
      "rm -r s*c",
    ];
    const w = await createWorld({
      files: { ...files, "dist/app.js": "" },
      script: inOrder(...commands.map((each) => bash(each))),
    });
    await expectRoundTrip(w);
    expect(readdirSync(w.cwd)).to.have.members([".git", ".gitignore", "README.md", "lib"]);
  });

  it("asks over the user's own work, wherever it lies, and over .git", async () => {
    const harmless = bash("true");
    const commands = [
      "git checkout .",
      "git reset --hard",
      "git clean -fd",
      "rm -rf src",
      "rm -rf lib",
      "rm -rf moved",
      "rm -rf .git",
      "rm -rf *",
      "mv src gone; rm -rf gone",
    ];
    const edit = call("edit", { path: "src/a.js", old_text: "a\n", new_text: "agent\n" });
    const script = inOrder(
      edit,
      bash("mkdir moved; mv notes.txt moved"),
      ...commands.flatMap((each) => [bash(each), harmless]),
    );
    const w = await createWorld({ files, script });
    sh(w, "echo mine >> src/a.js; echo mine > lib/x.local; echo mine > notes.txt");
    const { of } = await w.exec(["go"]);
    expect(of("approval.requested").map(({ target }) => target)).to.deep.equal(commands);
  });

  it("asks without git, unless the session made all of it", async () => {
    const script = inOrder(bash("mkdir t; touch t/x"), bash("rm -r t"), bash("rm -r src"));
    const w = await createWorld({ files, script, git: false });
    expect(statusesOf(await w.exec(["go"]))).to.deep.equal(["completed", "completed", "denied"]);
  });
});

describe("undo of a command that went on in the background", () => {
  const slow = bash("until [ -e ../go ]; do sleep 0.05; done; rm README.md; sleep 600", {
    yield_time_ms: 50,
  });
  const once = (world, reply) => async (request) => {
    world().write("../go", "");
    await until(() => !world().has("README.md"), "the command");
    return reply(request);
  };

  it("covers one that the model stopped", async () => {
    const stop = (request) => call("task_stop", { task_id: lastTaskId(request) });
    const w = await createWorld({
      script: inOrder(
        slow,
        once(() => w, stop),
      ),
    });
    await expectRoundTrip(w);
  });

  it("covers one whose turn was interrupted, and leaves the turn before", async () => {
    const w = await createWorld({
      script: inOrder(
        bash("touch first"),
        say("one"),
        slow,
        once(() => w, gate),
      ),
    });
    await w.ok(["exec", "one"]);
    await w.ok(["exec", "--continue", "--detach", "two"]);
    await until(() => !w.has("README.md"), "the command");
    await w.ok(["stop"]);
    await w.ok(["undo"]);
    expect([w.has("README.md"), w.has("first")]).to.deep.equal([true, true]);
  });

  it("covers one that ran to its turn's end only when asked to", async () => {
    const w = await createWorld({
      script: inOrder(
        slow,
        once(
          () => w,
          () => say("done"),
        ),
      ),
    });
    await w.ok(["exec", "go"]);
    expect((await w.run(["undo"])).err).to.include("--background");
    await w.ok(["undo", "--background"]);
    expect(w.has("README.md")).to.equal(true);
  });
});

describe("undo of a SQLite database", () => {
  // Ends as a crash would, so the log stays as it does beside a running server.
  const leavingLog = (sql) => `sqlite3 data/app.db '.dbconfig no_ckpt_on_close on' '${sql}'`;
  const checked = (w) =>
    sh(
      w,
      "cp -r data ../copy; sqlite3 ../copy/app.db 'pragma integrity_check' 'select * from t'; rm -r ../copy",
    );

  async function worldAfter(command) {
    const w = await createWorld({
      files: { ".gitignore": "data/\n" },
      script: inOrder(bash(command)),
    });
    sh(
      w,
      "mkdir data; sqlite3 data/app.db 'pragma journal_mode=wal; create table t(a); insert into t values(1)'",
    );
    await w.ok(["exec", "go"]);
    return w;
  }

  before(function () {
    needsProgram(this, "sqlite3");
  });

  it("never puts old pages under a newer log", async () => {
    const w = await worldAfter("touch made; sqlite3 data/app.db 'create table u(a)'");
    sh(w, leavingLog("create table v(a); insert into t values(2)"));
    const { conflicts } = await w.json(["undo"]);
    expect([w.has("made"), checked(w)]).to.deep.equal([false, "ok\n1\n2\n"]);
    expect(conflicts.join()).to.include("data/app.db is one database with data/app.db-wal");
    expect(sh(w, "sqlite3 data/app.db 'select count(*) from u'")).to.equal("0\n");
  });

  it("brings back a wiped database that has been used since, when told to overwrite", async () => {
    const w = await worldAfter("sqlite3 data/app.db 'delete from t'");
    sh(
      w,
      `sqlite3 data/app.db 'insert into t values(2)'; ${leavingLog("insert into t values(3)")}`,
    );
    expect((await w.run(["undo"])).err).to.include("redo, then undo with --overwrite");
    await w.ok(["redo"]);
    await w.ok(["undo", "--overwrite"]);
    expect(checked(w)).to.equal("ok\n1\n");
    await w.ok(["redo"]);
    expect(checked(w)).to.equal("ok\n2\n3\n");
  });

  it("takes back a database and its log together", async () => {
    const w = await worldAfter(
      `sqlite3 data/app.db 'delete from t'; ${leavingLog("insert into t values(2)")}`,
    );
    await w.ok(["undo"]);
    expect(checked(w)).to.equal("ok\n1\n");
    await w.ok(["redo"]);
    expect(checked(w)).to.equal("ok\n2\n");
  });
});

describe("undo on a disk that is nearly full", () => {
  it("lets a command destroy only what there is room to keep", async function () {
    needsOwnDaemon();
    needsProgram(this, "bwrap");
    const w = await createWorld({ script: inOrder(bash("rm -f *.db")) });
    if (
      spawnSync("mount", ["-t", "tmpfs", "-o", "size=30M,mode=700", "small", w.orcaHome]).status !==
      0
    )
      skipBecause(this, "Mounting needs root");
    afterTest(() => (w.reboot(), execFileSync("umount", ["-l", w.orcaHome])));
    w.configure("");
    sh(w, "for n in $(seq 40); do head -c 500K /dev/urandom > $n.db; done");
    const start = sh(w, "cksum *.db");
    expect((await w.exec(["go"])).err).to.include("the free disk space");
    expect(sh(w, "cksum *.db")).not.to.equal(start);
    await w.ok(["undo"]);
    expect(sh(w, "cksum *.db")).to.equal(start);
  });
});

describe("undo on a file system that ignores case", () => {
  it("takes back a rename that changed only the case", async function () {
    for (const program of ["mkfs.exfat", "mount.exfat-fuse"]) needsProgram(this, program);
    const w = await createWorld({
      git: false,
      script: inOrder(bash("mv notes.txt Notes.txt; mv src Src")),
    });
    const [image, mounted] = [w.path("../disk"), w.path("../mounted")];
    mkdirSync(mounted);
    sh(w, "truncate -s 16M ../disk; mkfs.exfat ../disk");
    if (spawnSync("mount", ["-t", "exfat-fuse", "-o", "loop", image, mounted]).status !== 0)
      skipBecause(this, "Mounting needs root, FUSE and a loop device");
    afterTest(() => (w.reboot(), execFileSync("umount", ["-l", mounted])));
    w.cwd = mounted;
    sh(w, "echo notes > notes.txt; mkdir src; echo a > src/a.js");
    await expectRoundTrip(w);
  });
});
