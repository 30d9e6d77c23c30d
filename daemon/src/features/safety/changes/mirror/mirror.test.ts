import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { expect } from "chai";
import fc from "fast-check";
import { bytesIn } from "../blobs.ts";
import { Mirror } from "./mirror.ts";
import { runsOf } from "../../../../../../tests/support/property-runs.ts";

const noGit = { env: {}, read: () => Promise.resolve(undefined) };

describe("a workspace's mirror", () => {
  let scratch, mirrors;
  const at = (name) => join(scratch, "work", name);
  const write = (name, content = "x") => {
    fs.mkdirSync(dirname(at(name)), { recursive: true });
    fs.writeFileSync(at(name), content);
  };
  function open({ isHome = false, folder = "mirror", budget = 2 ** 30 } = {}) {
    const area = { root: at(""), orcaHome: at("orca"), isHome };
    mirrors.push(new Mirror(area, join(scratch, folder), noGit, () => budget));
    return mirrors.at(-1);
  }
  async function scanned(options) {
    const mirror = open(options);
    expect(await mirror.scan()).to.deep.equal([]);
    mirror.save();
    return mirror;
  }
  const textOf = async ({ contents }, entry) => {
    const place = entry && contents.placeOf(entry);
    return entry && `${entry.mode} ${place ? String(await bytesIn(place)) : entry.source}`;
  };
  /** By name, the mode and content before and after, where those differ. */
  async function changes(mirror) {
    const found = {};
    for (const { path, before, after } of await mirror.scan()) {
      const sides = [await textOf(mirror, before), await textOf(mirror, after)];
      if (sides[0] !== sides[1]) found[relative(at(""), path)] = sides;
    }
    mirror.save();
    return found;
  }
  const changed = async (mirror) => Object.keys(await changes(mirror)).sort();

  beforeEach(() => {
    scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "orca-mirror-")));
    mirrors = [];
    fs.mkdirSync(at(""));
  });
  afterEach(() => {
    for (const mirror of mirrors) mirror.close();
    fs.rmSync(scratch, { recursive: true });
  });

  it("sees each of many rewrites that keep the size and the time", async () => {
    write("a", "00");
    const mirror = await scanned();
    for (let round = 10; round < 60; round++) {
      write("a", String(round));
      fs.utimesSync(at("a"), 1, 1);
      expect((await changes(mirror)).a[1]).to.match(RegExp(` ${round}$`));
    }
  });

  it("finds with its watcher just what a look at every file finds", async () => {
    const name = fc
      .array(fc.constantFrom("a", "b", "work"), { minLength: 1, maxLength: 3 })
      .map((parts) => parts.join("/"));
    const operations = {
      write: (path, other) => write(path, other),
      append: (path) => fs.appendFileSync(at(path), "+"),
      remove: (path) => fs.rmSync(at(path), { recursive: true }),
      move: (path, other) => fs.renameSync(at(path), at(other)),
      mkdir: (path) => fs.mkdirSync(at(path), { recursive: true }),
      chmod: (path) => fs.lstatSync(at(path)).isSymbolicLink() || fs.chmodSync(at(path), 0o750),
      link: (path, other) => fs.linkSync(at(path), at(other)),
      symlink: (path, other) => fs.symlinkSync(other, at(path)),
      renew: () => (fs.rmSync(at(""), { recursive: true }), fs.mkdirSync(at(""))),
    };
    const step = fc.array(
      fc.tuple(fc.constantFrom(...Object.keys(operations), "write", "write", "move"), name, name),
      { maxLength: 8 },
    );
    const watched = await scanned();
    await scanned({ folder: "swept" });
    await fc.assert(
      fc.asyncProperty(step, async (list) => {
        for (const [operation, ...paths] of list) {
          try {
            operations[operation](...paths);
          } catch {
            // Many of them make no sense where they land.
          }
        }
        // One that has just been opened has heard nothing, and so looks at everything.
        const swept = open({ folder: "swept" });
        expect(await changes(watched)).to.deep.equal(await changes(swept));
        swept.close();
      }),
      { seed: 16, numRuns: runsOf(250), endOnFailure: true },
    );
  });

  it("looks at everything when more happens at once than the system can report", async () => {
    write("quiet/last");
    write("busy/0");
    for (let file = 0; file < 500; file++) write(`large/${file}`, "larger than the others");
    const mirror = await scanned();
    const most = Number(fs.readFileSync("/proc/sys/fs/inotify/max_queued_events", "utf8"));
    for (let event = 0; event < most + 10; event++) fs.appendFileSync(at(`busy/${event % 2}`), "x");
    write("quiet/new");
    expect(await changed(mirror)).to.deep.equal(["busy/0", "busy/1", "quiet/new"]);
  });

  it("sees a write through a name outside it, of which no watcher hears", async () => {
    write("a");
    fs.linkSync(at("a"), at("../outside"));
    const mirror = await scanned();
    fs.writeFileSync(at("../outside"), "changed");
    expect(await changed(mirror)).to.deep.equal(["a"]);
  });

  it("leaves out only what a tool's own marks show that it makes again", async () => {
    const covered = [
      "dist/a",
      "mine/node_modules/a",
      "out/results.csv",
      "package.json",
      "venv/notes",
    ];
    const left = ["node_modules/a", "orca/store", "target/CACHEDIR.TAG", ".venv/pyvenv.cfg"];
    for (const name of [...covered, ...left]) write(name);
    const mirror = await scanned();
    for (const name of [...covered, ...left]) write(name, "changed");
    expect(await changed(mirror)).to.deep.equal(covered);
    write("out/CACHEDIR.TAG");
    await changed(mirror);
    fs.rmSync(at("out"), { recursive: true });
    expect(await changed(mirror)).to.include("out/results.csv");
  });

  it("covers the user's own work in and beside what a tool made", async () => {
    const covered = ["clone/notes", "deps/mine/a.ml", "env/src/mine/a.py"];
    const left = ["_build/a", "env/lib/site-packages/a.dist-info", "plain/lib/a.so"];
    const marks = [
      "clone/.git/HEAD",
      "clone/CACHEDIR.TAG",
      "dune-project",
      "env/conda-meta/a",
      "plain/conda-meta/a",
    ];
    for (const name of [...covered, ...left, ...marks]) write(name);
    const mirror = await scanned();
    for (const name of [...covered, ...left]) write(name, "changed");
    expect(await changed(mirror)).to.deep.equal(covered);
  });

  for (const version of [2, 4]) {
    it(`covers such a folder if an index of version ${version} has anything in it`, async () => {
      const tracked = ["a/deep/patched", "b-c/f", "b.c", "b0/f", "d/f", "é/f"];
      for (const name of tracked) write(name);
      const script = `git init -q && git add -A && git update-index --index-version ${version}`;
      execFileSync("sh", ["-c", script], { cwd: at("") });
      const tags = ["0", "a", "b", "d", "é", "ü"].map((folder) => `${folder}/CACHEDIR.TAG`);
      for (const name of tags) write(name);
      const mirror = await scanned();
      for (const name of tags) write(name, "changed");
      expect((await changed(mirror)).map(dirname)).to.deep.equal(["a", "d", "é"]);
    });
  }

  it("covers the files beside a named pipe", async () => {
    write("run/sub/a");
    write("run/b");
    execFileSync("mkfifo", [at("run/pipe")]);
    const mirror = await scanned();
    fs.rmSync(at("run"), { recursive: true });
    expect(await changed(mirror)).to.deep.equal(["run", "run/b", "run/sub", "run/sub/a"]);
  });

  it("spends its budget on the smallest files, and saves the rest once there is room", async () => {
    const mib = (count) => Buffer.alloc(count * 2 ** 20);
    for (const [name, size] of Object.entries({ huge: 9, large: 3, other: 4, small: 0.5 }))
      write(name, mib(size));
    const mirror = await scanned({ budget: 6 * 2 ** 20 });
    expect([...mirror.unsaved]).to.have.members([at("other"), at("huge")]);
    fs.rmSync(at("large"));
    for (const _ of [1, 2]) await mirror.scan().then(() => mirror.save());
    expect([...mirror.unsaved]).to.deep.equal([at("huge")]);
  });

  it("counts a folder with a name in it that is not UTF-8 as unsaved", async () => {
    write("odd/a");
    const mirror = await scanned();
    fs.writeFileSync(Buffer.concat([Buffer.from(at("odd/")), Buffer.from([0xe9])]), "");
    await mirror.scan();
    expect([...mirror.unsaved]).to.deep.equal([at("odd")]);
  });

  it("does not look through a link that has taken a folder's place", async () => {
    write("a/f");
    const mirror = await scanned();
    fs.renameSync(at("a"), at("b"));
    fs.symlinkSync("b", at("a"));
    expect(await changed(mirror)).to.deep.equal(["a", "a/f", "b", "b/f"]);
  });

  it("leaves out the hidden folders of a home", async () => {
    for (const name of [".ssh/id_rsa", ".bashrc", "notes/a"]) write(name);
    const mirror = await scanned({ isHome: true });
    for (const name of [".ssh/id_rsa", ".bashrc", "notes/a"]) write(name, "changed");
    expect(await changed(mirror)).to.deep.equal([".bashrc", "notes/a"]);
  });

  it("carries on from disk, and begins afresh when its log is torn", async () => {
    write("a", "old");
    await scanned();
    write("a", "new");
    expect((await changes(open())).a[0]).to.match(/ old$/);
    fs.appendFileSync(join(scratch, "mirror/tree"), "torn");
    expect(open().hasBaseline).to.equal(false);
  });

  it("carries on from a mirror of the first format", async () => {
    write("src/a", "new");
    write("dist/unknown");
    const stamp = (name) => {
      const { mode, ino } = fs.lstatSync(at(name));
      return { mode, ino, ctimeMs: 1, mtimeMs: 1, size: 3 };
    };
    const index = [
      ["", stamp("")],
      ["src", stamp("src")],
      ["dist", { ...stamp("dist"), isSkipped: true }],
      ["src/a", { ...stamp("src/a"), digest: "d", offset: 2 }],
    ];
    write("../mirror/pack", "--old");
    write("../mirror/index", `${JSON.stringify(index)}\n`);
    const found = await changes(open());
    expect(found).to.have.keys("src/a");
    expect(found["src/a"][0]).to.match(/ old$/);
  });

  it("finds the few changes in a tree of many batches of folders", async () => {
    for (let folder = 0; folder < 1600; folder++) write(`d${folder}/f`);
    await scanned();
    write("d1/f", "y");
    write("d1599/new");
    fs.rmSync(at("d7"), { recursive: true });
    expect(await changed(open())).to.deep.equal(["d1/f", "d1599/new", "d7", "d7/f"]);
  });
});
