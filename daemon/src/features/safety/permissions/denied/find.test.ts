import {
  chownSync,
  rmdirSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { expect } from "chai";
import { hideDenied } from "../denied.ts";
import { deniedPaths } from "./find.ts";

describe("the paths that deny rules cover", () => {
  let root, workspace;
  const setupOf = (...patterns) => ({
    workspace,
    env: { HOME: join(root, "home") },
    config: {
      home: join(root, "home/.orca"),
      permissions: {
        rules: patterns.map((pattern) => ({ tool: "read_file", pattern, decision: "deny" })),
      },
    },
  });
  const found = async (...patterns) =>
    (await deniedPaths(setupOf(...patterns))).map((path) => relative(workspace, path));

  before(() => {
    root = realpathSync(mkdtempSync(join(tmpdir(), "orca-denied-")));
    workspace = join(root, "repo");
    const many = Array.from({ length: 70 }, (_, at) => `many/${at % 2}/${at}.bin`);
    const names = "a.key src/b.key src/c.ts src/logs/d pay/e pay/f/g .git/logs/h ../home/diary/i";
    for (const name of [...names.split(" "), ...many]) {
      mkdirSync(dirname(join(workspace, name)), { recursive: true });
      writeFileSync(join(workspace, name), "");
    }
    symlinkSync("../home/diary", join(workspace, "link"));
  });
  after(() => rmSync(root, { recursive: true }));

  it("are a whole folder that its owner has closed, and could open again", async () => {
    const [closed, getuid] = [join(workspace, "closed"), process.getuid.bind(process)];
    const owner = getuid() || 65_534;
    mkdirSync(closed, { mode: 0o100 });
    chownSync(closed, owner, -1);
    process.getuid = () => owner;
    try {
      expect(await found("*.key")).to.deep.equal(["a.key", "closed", "src/b.key"]);
    } finally {
      process.getuid = getuid;
      rmdirSync(closed);
    }
  });

  it("are the folder of a file whose name is not UTF-8", async () => {
    mkdirSync(join(workspace, "odd"));
    writeFileSync(Buffer.from(join(workspace, "odd/caf\xe9.pin"), "latin1"), "");
    expect(await found("*.pin")).to.deep.equal(["odd"]);
  });

  it("are the parent of a folder whose name is not UTF-8, if a denied file is in that", async () => {
    const inner = join(workspace, "outer/caf\xe9/deep");
    mkdirSync(Buffer.from(inner, "latin1"), { recursive: true });
    expect(await found("*.tan")).to.deep.equal([]);
    writeFileSync(Buffer.from(join(inner, "a.tan"), "latin1"), "");
    expect(await found("*.tan")).to.deep.equal(["outer"]);
  });

  for (const [patterns, paths] of [
    ["*.key", "a.key src/b.key"],
    ["**/*.{key,ts}", "a.key src/b.key src/c.ts"],
    ["*/[b].key", "src/b.key"],
    ["src/@(b|c).*", "src/b.key src/c.ts"],
    ["logs", "src/logs"],
    ["./pay/", "pay"],
    ["pay/** g", "pay"],
    ["pay/*", "pay/e pay/f"],
    ["*.bin", "many"],
    ["link", "../home/diary"],
    ["~/d*/i", "../home/diary/i"],
    ["../home/diary/**", "../home/diary"],
  ]) {
    it(`are ${paths} for ${patterns}`, async () => {
      expect(await found(...patterns.split(" "))).to.deep.equal(paths.split(" "));
    });
  }

  it("are none for a missing file", async () => {
    expect(await found("gone/**", "gone.txt")).to.deep.equal([]);
  });

  it("take the parts of a boundary that lie in them, and never the whole workspace", async () => {
    const [open, inner] = [[workspace], [join(workspace, "pay/f")]];
    const boundary = { writable: open, temp: [], frozen: inner, hidden: [], exposed: inner };
    const { hidden, frozen, exposed } = await hideDenied(setupOf("pay"), boundary);
    expect([hidden, frozen]).to.deep.equal([[join(workspace, "pay")], []]);
    expect(exposed).not.to.include(inner[0]);
    expect(await hideDenied(setupOf(), boundary)).to.equal(boundary);
    const refusal = await hideDenied(setupOf(`${root}/**`), boundary).catch(String);
    expect(refusal).to.include("covers the whole workspace");
  });
});
