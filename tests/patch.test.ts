import { createCipheriv } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { deflateRawSync, gzipSync } from "node:zlib";
import { expect } from "chai";
import { MAX_FRAME_BYTES } from "#protocol";
import { bash, call, inOrder, rejection } from "./support/script.ts";
import { createWorld, orcaBin, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const SECRET = "tok_9f8e7d6c5b4a39281706";

async function after(replies, options) {
  const w = await createWorld({ script: inOrder(...replies), ...options });
  await w.ok(["exec", "--yolo", "go"]);
  return w;
}

/** Saves the exact bytes of `orca diff`, and returns what it warned of. */
async function savePatch(w) {
  const { code, err } = await w.run(["-c", '"$0" diff > ../patch', orcaBin], { command: "sh" });
  expect(code, err).to.equal(0);
  return err;
}

function expectRoundTrip(w) {
  const tree = () => (w.git("add", "-A"), w.git("write-tree"));
  const end = tree();
  w.git("apply", "--whitespace=nowarn", "--reverse", "../patch");
  expect(tree()).to.equal(w.git("rev-parse", "HEAD^{tree}"));
  w.git("apply", "--whitespace=nowarn", "../patch");
  expect(tree()).to.equal(end);
}

describe("the patch that orca diff prints", () => {
  it("has just the lines that changed in a large file", async () => {
    const table = (length, gap) =>
      Array.from({ length }, (_, n) => `${n},${n % gap ? "done" : "open"}\n`).join("");
    const w = await after([bash("sed -i s/open/shut/ *.csv")], {
      files: { "dense.csv": table(300_000, 3), "sparse.csv": table(22_000, 20) },
    });
    await savePatch(w);
    expect(w.read("../patch").match(/^[+-]\d/gm)).to.have.length(202_200);
    expectRoundTrip(w);
    const { files } = await w.json(["diff"]);
    expect(files.map(({ added, hunks }) => [added, hunks.length])).to.deep.equal([
      [100_000, 1],
      [1100, 1100],
    ]);
  });

  it("comes out whole when it is larger than a frame", async () => {
    const noise = createCipheriv("aes-128-ctr", Buffer.alloc(16), Buffer.alloc(16));
    const w = await after([bash("sed -i s/a/b/ line.txt; echo >> noise.bin")], {
      files: {
        "line.txt": "a".repeat(12 * 2 ** 20),
        "noise.bin": noise.update(Buffer.alloc(4 * 2 ** 20)),
      },
    });
    await savePatch(w);
    expect(w.read("../patch").length).to.be.above(MAX_FRAME_BYTES);
    expectRoundTrip(w);

    const client = await w.client();
    const { id: sessionId } = await client.request("session/find", { cwd: w.cwd });
    const ask = (cursor) => client.request("changes/patch", { sessionId, env: w.env, cursor });
    const { nextCursor } = await ask();
    await ask(nextCursor);
    expect((await rejection(ask(nextCursor))).message).to.include("from its start");
  });

  it("names binary files by the repository's hash, and other clients get a remark", async () => {
    const w = await createWorld({
      git: false,
      files: { "a.bin": "\0one" },
      script: inOrder(bash("printf two >> a.bin")),
    });
    w.git("init", "-q", "--object-format=sha256");
    w.git("add", "-A");
    w.git("commit", "-qm", "start");
    await w.ok(["exec", "go"]);
    await savePatch(w);
    expectRoundTrip(w);
    const [{ header, hunks }] = (await w.json(["diff"])).files;
    expect([header.split("\n").at(-2), hunks]).to.deep.equal([
      "Binary or large file: 4 bytes become 7 bytes",
      [],
    ]);
  });

  it("carries no known secret, in whatever form, and the rest of it applies", async () => {
    const zipHeader = Buffer.alloc(30);
    zipHeader.write("PK\u0003\u0004");
    zipHeader.writeUInt16LE(8, 8);
    const unmaskable = {
      "dump.bin": `${"\0".repeat(2 ** 18 - 5)}${SECRET}`,
      "late.log": Buffer.concat([Buffer.alloc(9000, "a\n"), Buffer.from(SECRET, "utf16le")]),
      "wide.txt": Buffer.from(`\uFEFFkey ${SECRET}\n`, "utf16le").swap16(),
      "env.gz": gzipSync(SECRET.repeat(9)),
      "env.zip": Buffer.concat([zipHeader, deflateRawSync(SECRET.repeat(9)), zipHeader]),
    };
    const w = await after([bash("rm old/*; echo more >> README.md; printf '\\0' > new.bin")], {
      files: {
        ".env": `API_TOKEN=${SECRET}\n`,
        "old/latin.txt": Buffer.from(`caf\xe9 ${SECRET}\n`, "latin1"),
        ...Object.fromEntries(
          Object.entries(unmaskable).map(([name, all]) => [`old/${name}`, all]),
        ),
      },
    });
    const warnings = await savePatch(w);
    const patch = w.read("../patch", "latin1");
    expect(patch.replaceAll("\0", "")).to.include("-caf\xe9 [orca").and.not.include(SECRET);
    expect(patch.match(/GIT binary patch/g)).to.have.length(1);
    expect(warnings).to.include("Secrets are masked in old/latin.txt");
    for (const name of Object.keys(unmaskable))
      expect(warnings).to.include(`old/${name} is only a comment`);
    w.git("apply", "--reverse", "--exclude=old/latin.txt", "../patch");
    expect([w.read("README.md"), w.has("new.bin")]).to.deep.equal(["sample\n", false]);
  });

  it("has as comments what git cannot apply, or has no snapshot of", async () => {
    const prune = () => {
      rmSync(join(w.orcaHome, "snapshots"), { recursive: true });
      return call("write_file", { path: "../out.txt", content: "outside\n" });
    };
    const w = await createWorld({
      script: inOrder(bash("echo lost > lost.txt; chmod 600 README.md"), prune, bash("touch new")),
    });
    await w.ok(["exec", "--yolo", "go"]);
    expect(await savePatch(w))
      .to.match(/out\.txt is only a comment/)
      .and.match(/lost\.txt is only a comment.*gone or damaged/);
    expect(w.read("../patch")).to.include("\n# +outside\n").and.include("\n# new mode 100600\n");
    w.git("apply", "--reverse", "../patch");
    expect(w.git("status", "--porcelain")).to.equal("?? lost.txt\n");
  });
});
