import {
  chmodSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  readdirSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "chai";
import { Blobs } from "./blobs.ts";
import { Restorer } from "./restore.ts";

const NOBODY = 65534;
const isRoot = process.getuid?.() === 0;

describe("restoring as an ordinary user", () => {
  let root, folder, blobs;

  beforeEach(() => {
    if (isRoot) process.seteuid(NOBODY);
    root = realpathSync(mkdtempSync(join(tmpdir(), "orca-restore-")));
    folder = join(root, "folder");
    blobs = new Blobs(root, "session");
    mkdirSync(folder);
    writeFileSync(join(folder, "file"), "old");
  });

  afterEach(() => {
    chmodSync(folder, 0o700);
    rmSync(root, { recursive: true });
    if (isRoot) process.seteuid(0);
  });

  async function doAndUndo(paths, change) {
    const capture = (path) => blobs.capture(join(root, path));
    const befores = await Promise.all(paths.map(capture));
    await blobs.save(befores);
    change();
    const afters = await Promise.all(paths.map(capture));
    const edits = paths.map((path, at) => ({ path, before: befores[at], after: afters[at] }));
    const restorer = new Restorer(root, blobs);
    await restorer.carryOut((await restorer.plan(edits)).writes);
  }

  it("removes a file from a folder that was then made read-only", async () => {
    await doAndUndo(["folder", "folder/new"], () => {
      writeFileSync(join(folder, "new"), "");
      chmodSync(folder, 0o555);
    });
    expect(readdirSync(folder)).to.deep.equal(["file"]);
  });

  it("brings back a file in a read-only folder, which stays read-only", async () => {
    chmodSync(folder, 0o555);
    await doAndUndo(["folder/file"], () => writeFileSync(join(folder, "file"), "new"));
    expect(readFileSync(join(folder, "file"), "utf8")).to.equal("old");
    expect(statSync(folder).mode & 0o777).to.equal(0o555);
  });
});
