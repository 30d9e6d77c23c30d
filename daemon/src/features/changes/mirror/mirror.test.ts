import {
  appendFileSync,
  mkdirSync,
  mkdtempSync,
  renameSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect } from "chai";
import { Mirror } from "./mirror.ts";

describe("a workspace's mirror", () => {
  let scratch;
  const at = (name) => join(scratch, "work", name);
  const write = (name, content = "x") => {
    mkdirSync(dirname(at(name)), { recursive: true });
    writeFileSync(at(name), content);
  };
  const open = (isHome = false) =>
    new Mirror({ root: at(""), orcaHome: at("orca"), isHome }, join(scratch, "mirror"));
  const scanned = async (isHome = false) => {
    const mirror = open(isHome);
    expect(await mirror.scan()).to.deep.equal([]);
    mirror.save();
    return mirror;
  };
  const changed = async (mirror) => (await mirror.scan()).map(({ path }) => path).sort();

  beforeEach(() => (scratch = mkdtempSync(join(tmpdir(), "orca-mirror-"))));
  afterEach(() => rmSync(scratch, { recursive: true }));

  it("sees each of many rewrites that keep the size and the time", async () => {
    write("a", "00");
    const mirror = await scanned();
    for (let round = 10; round < 60; round++) {
      write("a", String(round));
      utimesSync(at("a"), 1, 1);
      const [{ after }] = await mirror.scan();
      expect(String(mirror.read(after))).to.equal(String(round));
    }
  });

  it("covers small ignored files and nested repositories, and no dependencies or builds", async () => {
    write(".gitignore", ".env\ndist/\n.vscode/\n");
    const covered = [".env", ".vscode/launch.json", "build/make.sh", "nested/a"];
    const left = [".git/HEAD", "dist/a", "nested/.git/HEAD", "node_modules/a", "orca/store"];
    for (const name of [...covered, ...left]) write(name);
    const mirror = await scanned();
    for (const name of [...covered, ...left]) write(name, "changed");
    expect(await changed(mirror)).to.deep.equal(covered);
  });

  it("does not take the files of a folder that becomes covered for new ones", async () => {
    write(".git/HEAD");
    write(".gitignore", "dist/\n");
    write("dist/mine");
    const mirror = await scanned();
    write(".gitignore", "");
    write("dist/other");
    expect(await changed(mirror)).to.deep.equal([".gitignore", "dist"]);
  });

  it("does not look through a link that has taken a folder's place", async () => {
    write("a/f");
    const mirror = await scanned();
    renameSync(at("a"), at("b"));
    symlinkSync("b", at("a"));
    expect(await changed(mirror)).to.deep.equal(["a", "a/f", "b", "b/f"]);
  });

  it("leaves out the hidden folders of a home", async () => {
    for (const name of [".ssh/id_rsa", ".bashrc", "notes/a"]) write(name);
    const mirror = await scanned(true);
    for (const name of [".ssh/id_rsa", ".bashrc", "notes/a"]) write(name, "changed");
    expect(await changed(mirror)).to.deep.equal([".bashrc", "notes/a"]);
  });

  it("carries on from disk, and begins afresh when its index is torn", async () => {
    write("a", "old");
    await scanned();
    write("a", "new");
    const reopened = open();
    const [{ before }] = await reopened.scan();
    expect(String(reopened.read(before))).to.equal("old");
    appendFileSync(join(scratch, "mirror/index"), '[["a",{"mo');
    expect(open().hasBaseline).to.equal(false);
  });

  it("finds the few changes in a tree that is large enough for threads", async () => {
    for (let file = 0; file < 4200; file++) write(`d${file % 20}/f${file}`);
    const mirror = await scanned();
    write("d1/f1", "y");
    write("d19/new");
    rmSync(at("d19/f4199"));
    expect(await changed(mirror)).to.deep.equal(["d1/f1", "d19/f4199", "d19/new"]);
    for (const name of ["d19/new", "d2/f2"]) {
      write(name, "again");
      expect(await changed(mirror)).to.deep.equal([name]);
    }
  });
});
