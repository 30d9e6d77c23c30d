import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "chai";
import fc from "fast-check";
import { runsOf } from "../../../../../../tests/support/property-runs.ts";
import { bytesIn } from "../blobs.ts";
import { Git } from "../git/run.ts";
import { Mirror } from "./mirror.ts";

const children = {
  async run({ argv: [program, ...args], cwd, env, stdin }) {
    const { status, stdout, stderr } = spawnSync(program, args, { cwd, env, input: stdin });
    return { exitCode: status, stdout, stderr };
  },
};
const idOf = (bytes) =>
  createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("base64url");

describe("the mirror of a large checkout", () => {
  const FOLDERS = ["", "a/", "a/b/", "a-b/", "a/é/", "c/d/e/"];
  const FILES = ["f", "g", "b.txt"];
  let scratch, env, mirror;
  const at = (name) => join(scratch, "work", name);
  const git = (...args) => execFileSync("git", args, { cwd: at(""), env, stdio: "pipe" });
  const write = (name, content) => {
    fs.mkdirSync(dirname(at(name)), { recursive: true });
    fs.writeFileSync(at(name), content);
  };

  /** Git compares whole seconds, so files of its index's own second are all exceptions. */
  async function settleIndex() {
    await sleep(1020 - (Date.now() % 1000));
    git("update-index", "--force-write-index");
  }

  /** As a new daemon would. */
  async function reopen({ isQuiet = true } = {}) {
    mirror?.close();
    const area = { root: at(""), gitDir: at(".git"), commonDir: at(".git"), isHome: false };
    mirror = new Mirror(area, join(scratch, "mirror"), new Git(children, env, at("")), () => 1e9);
    const differences = await mirror.scan({ isQuiet });
    mirror.save();
    return differences;
  }

  const outsideGit = (names: Iterable<string>) =>
    [...names].filter((name) => name !== ".git").sort();
  const onDisk = (folder = at("")) =>
    outsideGit(fs.readdirSync(folder)).flatMap((name) => {
      const path = join(folder, name);
      const stats = fs.lstatSync(path);
      if (stats.isDirectory()) return [`${path} ${stats.mode}`, ...onDisk(path)];
      const bytes = stats.isFile() ? fs.readFileSync(path) : fs.readlinkSync(path, "buffer");
      return `${path} ${stats.mode} ${idOf(bytes)}`;
    });
  async function inMirror(folder = at("")) {
    const [entries, lines] = [mirror.tree.entriesIn(folder), []];
    for (const name of outsideGit(entries.keys())) {
      const [path, entry] = [join(folder, name), entries.get(name)];
      const place = mirror.contents.placeOf(entry);
      const id = place ? idOf(await bytesIn(place)) : entry.source.slice(1);
      if (entry.source === "+") lines.push(`${path} ${entry.mode}`, ...(await inMirror(path)));
      else lines.push(`${path} ${entry.mode} ${id}`);
    }
    return lines;
  }
  const isSeeded = () => fs.existsSync(join(scratch, "mirror/tracked"));

  beforeEach(function () {
    if (process.platform !== "linux") this.skip();
    scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "orca-seed-")));
    env = { PATH: process.env.PATH, HOME: scratch };
    fs.writeFileSync(join(scratch, ".gitconfig"), "[user]\nname=t\nemail=t@example.com\n");
    for (let file = 0; file < 220; file++) write(`filler/${String(file).padEnd(250, "x")}`, "");
    for (const folder of FOLDERS) for (const name of FILES) write(folder + name, `${name}\n`);
    git("init", "-q");
  });
  afterEach(() => {
    mirror?.close();
    mirror = undefined;
    if (scratch) fs.rmSync(scratch, { recursive: true });
  });

  it("holds just what is on disk, whatever git and the user did while no daemon watched", async () => {
    git("add", "-A");
    git("commit", "-qm", "start");
    await settleIndex();
    const operations = {
      write: (path, other) => write(path, other),
      sameSize: (path) => write(path, "?".repeat(fs.statSync(at(path)).size)),
      remove: (path) => fs.rmSync(at(path), { recursive: true }),
      move: (path, other) => fs.renameSync(at(path), at(other)),
      mkdir: (path) => fs.mkdirSync(at(path), { recursive: true }),
      chmod: (path) => fs.chmodSync(at(path), 0o750),
      program: (path) => fs.chmodSync(at(path), 0o755),
      symlink: (path, other) => fs.symlinkSync(other, at(path)),
      add: (path) => git("add", "-A", path),
      intend: (path) => git("add", "-N", path),
      untrack: (path) => git("rm", "-rq", "--cached", path),
      assume: (path) => git("update-index", "--assume-unchanged", path),
      restore: (path) => git("checkout", "HEAD", "--", path),
    };
    const folder = fc.constantFrom(...FOLDERS);
    const name = fc.oneof(
      fc.tuple(folder, fc.constantFrom(...FILES, "new")).map((parts) => parts.join("")),
      folder.filter(Boolean).map((each) => each.slice(0, -1)),
    );
    const step = fc.array(fc.tuple(fc.constantFrom(...Object.keys(operations)), name, name));
    await fc.assert(
      fc.asyncProperty(
        step,
        fc.constantFrom("quiet", "quiet", "loud", "watched"),
        async (list, how) => {
          for (const [operation, ...paths] of list) {
            try {
              operations[operation](...paths);
            } catch {
              // Many make no sense for the tree as it stands.
            }
          }
          if (how === "watched" && mirror) {
            await mirror.scan();
            mirror.save();
          } else await reopen({ isQuiet: how === "quiet" });
          expect(await inMirror()).to.deep.equal(onDisk());
        },
      ),
      { seed: 1, numRuns: runsOf(30), endOnFailure: true },
    );
    expect(isSeeded()).to.equal(true);
  });

  it("knows what git does not: modes, line ends and second names, and runs no filter", async () => {
    fs.chmodSync(at("a/f"), 0o600);
    fs.chmodSync(at("a/g"), 0o755);
    fs.linkSync(at("a-b/f"), join(scratch, "outside"));
    write("c/.gitattributes", "* text=auto\n");
    write("c/d/e/f", "one\r\ntwo\r\n");
    write("a/b/.gitattributes", "f filter=upper\n");
    git("add", "-A");
    git("config", "core.fileMode", "false");
    fs.chmodSync(at("f"), 0o755);
    await settleIndex();
    await reopen();
    expect(isSeeded()).to.equal(true);
    expect(await inMirror()).to.deep.equal(onDisk());
    expect(mirror.tree.get(at("c/d/e/g")).source).to.equal(`g${idOf("g\n")}`);
    fs.writeFileSync(join(scratch, "outside"), "through its other name");
    expect((await mirror.scan()).map(({ path }) => path)).to.deep.equal([at("a-b/f")]);

    git("config", "filter.upper.clean", `touch ${scratch}/ran; tr a-z A-Z`);
    write("a/b/f", "x\n");
    fs.utimesSync(at("a/b/f"), 4e9, 4e9);
    git("add", "a/b/f");
    await settleIndex();
    fs.rmSync(join(scratch, "ran"));
    await reopen();
    expect(await inMirror()).to.deep.equal(onDisk());
    expect(fs.existsSync(join(scratch, "ran"))).to.equal(false);
  });

  it("copies nothing again after a restart, and then finds just what a command changed", async () => {
    git("add", "-A");
    write("a/notes", "untracked");
    write("out/result", "ignored or not");
    await settleIndex();
    await reopen();
    const sources = () => ["a/notes", "out/result"].map((name) => mirror.tree.get(at(name)).source);
    const before = sources();
    await reopen();
    expect(sources()).to.deep.equal(before);
    fs.rmSync(at("a/é/f"));
    const differences = (await reopen({ isQuiet: false })).filter(
      ({ path }) => !path.includes("/.git/"),
    );
    expect(differences.map(({ path, before: { source } }) => [path, source])).to.deep.equal([
      [at("a/é/f"), `g${idOf("f\n")}`],
    ]);
  });

  for (const [what, prepare] of Object.entries({
    "an encoding that keeps the size": () => {
      write("a/.gitattributes", "f working-tree-encoding=UTF-16LE\n");
      write("a/f", Buffer.from("日本語ab\n", "utf16le"));
    },
    "objects that lie elsewhere": () => {
      fs.renameSync(at(".git/objects"), join(scratch, "objects"));
      fs.symlinkSync(join(scratch, "objects"), at(".git/objects"));
    },
  })) {
    it(`makes its own copy in the face of ${what}`, async () => {
      prepare();
      git("add", "-A");
      await settleIndex();
      await reopen();
      const place = mirror.contents.placeOf(mirror.tree.get(at("a/f")));
      expect(await bytesIn(place)).to.deep.equal(fs.readFileSync(at("a/f")));
    });
  }

  it("counts a folder as unsaved for a tracked name that is not UTF-8", async () => {
    fs.writeFileSync(Buffer.concat([Buffer.from(at("a/")), Buffer.of(0xe9)]), "x");
    git("add", "-A");
    await reopen();
    expect([...mirror.unsaved]).to.deep.equal([at("a")]);
  });
});
