import { execFileSync, spawnSync } from "node:child_process";
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  readdirSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect } from "chai";
import { buildSync } from "esbuild";
import { get, newLink } from "./support/page.ts";
import { bash, call, gate, inOrder, say, until } from "./support/script.ts";
import { createWorld, packageRoot } from "./support/world.ts";

const manifest = JSON.parse(readFileSync(join(packageRoot, "package.json"), "utf8"));
const node = { command: process.execPath };

describe("the package", function () {
  this.timeout(180_000);
  let packed, tarball;

  before(() => {
    packed = mkdtempSync(join(tmpdir(), "orca-pack"));
    execFileSync(process.execPath, ["scripts/declare-types.cjs"], { cwd: packageRoot });
    const args = [
      "pack",
      "--silent",
      "--offline",
      "--no-update-notifier",
      "--pack-destination",
      packed,
    ];
    tarball = join(
      packed,
      execFileSync("npm", args, { cwd: packageRoot, encoding: "utf8" }).trim(),
    );
  });
  after(() => rmSync(packed, { recursive: true }));

  /** Lays it out as npm would above the test's repository, with no development dependency in reach. */
  function install(w, extra = []) {
    const modules = join(w.root, "node_modules");
    const folder = join(modules, "orca");
    mkdirSync(folder, { recursive: true });
    execFileSync("tar", ["-xzf", tarball, "-C", folder, "--strip-components=1"]);
    for (const name of [...Object.keys(manifest.dependencies), ...extra]) {
      mkdirSync(dirname(join(modules, name)), { recursive: true });
      symlinkSync(join(packageRoot, "node_modules", name), join(modules, name));
    }
    return { folder, command: join(folder, manifest.bin.orca) };
  }

  it("runs a command on a terminal when installed from its tarball", async () => {
    const w = await createWorld({
      script: inOrder(bash("echo got-$((6*7))", { terminal: "pty" })),
    });
    const { folder, command } = install(w);
    expect(
      readdirSync(folder, { recursive: true }).filter((name) =>
        /\.(test\.ts|cache)$/.test(String(name)),
      ),
    ).to.deep.equal([]);
    await w.ok(["exec", "--yolo", "go"], { command });
    expect(w.results()[0]).to.contain("got-42");
  });

  it("builds itself at its first runs when installed from git, which has no bundles", async () => {
    const w = await createWorld();
    const { folder, command } = install(w);
    rmSync(join(folder, "dist"), { recursive: true });
    const runs = [1, 2].map(() => w.ok(["exec", "hi"], { command }));
    expect(await Promise.all(runs)).to.deep.equal(["done\n", "done\n"]);
    const { port } = await newLink(w, [], { command });
    const files = String((await get(port, "/")).body).match(/assets\/[^"]+/g);
    for (const file of [...files, "sw.js"])
      expect((await get(port, `/${file}`)).status, file).to.equal(200);
  });

  it("starts with a code cache that it cannot read, and clears away stale ones", async () => {
    const w = await createWorld();
    const { folder, command } = install(w);
    const dist = join(folder, "dist");
    const { id } = JSON.parse(w.read(join(dist, "build.json")));
    const cache = `cli.${id}.cache`;
    // Unlike a file without permissions, this stops root too.
    symlinkSync(dist, join(dist, cache));
    w.write(join(dist, "cli.earlier.cache"), "");
    expect(await w.ok(["--version"], { command })).to.include(manifest.version);
    expect(readdirSync(dist).filter((name) => name.includes(".cache"))).to.deep.equal([cache]);
    expect(w.read(join(dist, cache))).to.not.equal("");
  });

  it("keeps the daemon's code cache through a crash and the check of the store", async () => {
    const w = await createWorld();
    const { folder, command } = install(w);
    const { id } = JSON.parse(w.read(join(folder, "dist/build.json")));
    const savedAt = () => statSync(join(folder, `dist/daemon.${id}.cache`)).mtimeMs;
    await w.ok(["daemon", "start"], { command });
    const first = savedAt();
    await w.killDaemon();
    await w.ok(["sessions", "list"], { command });
    expect(savedAt()).to.equal(first);
  });

  it("has none of the scripts that break a global install from git", () => {
    const triggers = ["build", "prepare", "prepack", "preinstall", "install", "postinstall"];
    expect(manifest.scripts).to.not.have.any.keys(triggers);
    expect(manifest).to.not.have.property("workspaces");
  });

  it("runs the SDK's example, through a crash of the daemon", async () => {
    const read = call("read_file", { path: "README.md" });
    const w = await createWorld({ script: inOrder(() => gate(), read, say("A sample.")) });
    cpSync(join(install(w).folder, "examples/run-session.mjs"), w.path("example.mjs"));
    const run = w.run(["example.mjs", "What is this?"], node);
    await until(() => w.steps().length || run.seen.err, "the request");
    await w.killDaemon();
    expect(await run).to.deep.equal({ code: 0, out: "A sample.\n", err: "read_file\n" });
  });

  it("gives each of two runs at once in one session its own answer", async () => {
    const w = await createWorld({ script: inOrder(say("first"), say("second")) });
    install(w);
    w.write(
      "two.mjs",
      `import { connect } from "orca";
      const orca = await connect();
      const id = await orca.createSession();
      const results = await Promise.all([orca.run(id, "a"), orca.run(id, "b")]);
      console.log(results.map(({ answer }) => answer).join());
      orca.close();`,
    );
    expect(await w.ok(["two.mjs"], node)).to.equal("first,second\n");
  });

  const sayHi = `import { connect } from "orca";
    connect(JSON.parse(process.argv[2] ?? "{}")).then(async (orca) => {
      const { sessions } = await orca.client.request("session/list", {});
      console.log(sessions.length, (await orca.run(await orca.createSession(), "hi")).answer);
      orca.close();
    }, (error) => console.log(error.message));`;

  it("has an SDK that builds itself when installed from git", async () => {
    const w = await createWorld();
    rmSync(join(install(w).folder, "dist"), { recursive: true });
    w.write("hi.mjs", sayHi);
    expect(await w.ok(["hi.mjs"], node)).to.equal("0 done\n");
  });

  for (const [format, outfile] of [
    ["cjs", "out.cjs"],
    ["esm", "out.mjs"],
  ] as const) {
    it(`has an SDK that works from inside a bundle in ${format}, wherever Orca is`, async () => {
      const w = await createWorld();
      const { folder } = install(w);
      w.write("hi.mjs", sayHi);
      const entryPoints = ["hi.mjs"];
      const options = { entryPoints, outfile, format, bundle: true, platform: "node" } as const;
      expect(buildSync({ ...options, absWorkingDir: w.cwd }).warnings).to.deep.equal([]);
      const run = (PATH, ...args) => w.ok([outfile, ...args], { ...node, env: { PATH } });
      const bin = join(w.root, "bin");

      expect(await run(bin), "beside the bundle").to.equal("0 done\n");
      await w.ok(["daemon", "stop"]);
      rmSync(folder, { recursive: true });
      expect(await run(bin), "nowhere").to.contain("put `orca` on the PATH");
      mkdirSync(bin, { recursive: true });
      symlinkSync(join(packageRoot, manifest.bin.orca), join(bin, "orca"));
      expect(await run(bin), "on the PATH").to.equal("1 done\n");
      expect(await run(""), "running already").to.equal("2 done\n");
      const remote = JSON.stringify({ remote: w.model.url.replace("http", "ws"), token: "t" });
      expect(await run("", remote), "over WebSocket").to.contain("Unexpected server response");
    });
  }

  it("has type declarations that accept right calls and refuse wrong ones", async () => {
    const w = await createWorld();
    install(w, ["@types/node"]);
    w.write(
      "use.mts",
      `import { connect, ErrorCode, type TurnResult } from "orca";
      const orca = await connect();
      const result: TurnResult = await orca.run(await orca.createSession({ mode: "plan" }), "hi");
      const { sessions } = await orca.client.request("session/list", { limit: ErrorCode.refused });
      console.log(result.answer.length, sessions[0].title.length);
      // @ts-expect-error
      await orca.createSession({ mode: "turbo" });
      // @ts-expect-error
      await orca.client.request("session/attach", {});`,
    );
    const tsc = join(packageRoot, "node_modules/typescript/bin/tsc");
    const flags = "--noEmit --strict --skipLibCheck --module nodenext --types node".split(" ");
    const { status, stdout } = spawnSync(process.execPath, [tsc, ...flags, "use.mts"], {
      cwd: w.cwd,
    });
    expect([status, String(stdout)]).to.deep.equal([0, ""]);
  });
});
