// What the app's port serves, and to whom.
import { once } from "node:events";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect } from "chai";
import { WebSocket } from "ws";
import { afterTest } from "./support/cleanup.ts";
import { awaitFile, pidsOf } from "./support/commands.ts";
import { get, installWithPlainPage, newLink, newStorage, openPage } from "./support/page.ts";
import { pathWithout } from "./support/path-without.ts";
import { kill, needsLinux, needsProgram } from "./support/processes.ts";
import { conversation, hello } from "./support/raw-client.ts";
import { bash, inOrder, rejection, until } from "./support/script.ts";
import { createWorld } from "./support/world.ts";

/** The status with which the WebSocket is answered. */
function upgradeStatus(port, headers) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}`, { headers }).on("error", () => {});
  afterTest(() => socket.terminate());
  return new Promise((resolve) => {
    socket.on("open", () => resolve(101));
    socket.on("unexpected-response", (_request, { statusCode }) => resolve(statusCode));
  });
}

describe("the app's port", () => {
  it("serves the built page and nothing else, compressed, cached and under a strict policy", async () => {
    const w = await createWorld();
    const { command, web } = installWithPlainPage(w);
    const { port } = await newLink(w, [], { command });
    const { status, headers, body } = await get(port, "/?from=launcher");
    expect([status, String(body)]).to.deep.equal([200, w.read(join(web, "index.html"))]);
    expect(headers).to.include({
      "cache-control": "no-cache",
      "x-content-type-options": "nosniff",
    });
    expect(headers).to.not.have.property("set-cookie");
    expect(headers["content-security-policy"].split("; ")).to.include.members([
      "default-src 'none'",
      "script-src 'self'",
      "connect-src 'self'",
      "frame-ancestors 'none'",
    ]);
    expect((await get(port, "/", { "if-none-match": headers.etag })).status).to.equal(304);

    const script = await get(port, "/assets/main-A1.js", { "accept-encoding": "gzip, br" });
    expect(script.headers["cache-control"]).to.include("immutable");
    expect(String(gunzipSync(script.body))).to.equal(w.read(join(web, "assets/main-A1.js")));

    const others = [
      "/../build.json",
      "/assets/../../build.json",
      "/%2e%2e/build.json",
      "/..\\build.json",
      "/assets",
      "/missing.js",
      "//",
    ];
    for (const path of others) expect((await get(port, path)).status, path).to.equal(404);
    expect((await get(port, "/", {}, "POST")).status).to.equal(404);
  });

  it("answers only to loopback's names and the user's own app.hosts, and to no other origin", async () => {
    const files = { ".orca/config.toml": '[app]\nhosts = ["project.test"]' };
    const w = await createWorld({ files, config: '[app]\nhosts = ["Laptop.tail.test"]' });
    await w.ok(["trust", "add"]);
    const { port, origin } = await newLink(w);
    const cases = [
      [{ origin }, true],
      [{ host: "localhost:9000", origin: "http://localhost:9000" }, true],
      [{ host: "laptop.tail.test", origin: "https://laptop.tail.test" }, true],
      [{ host: "laptop.tail.test:443", origin: "https://laptop.tail.test" }, true],
      [{ host: "laptop.tail.test", origin: "https://laptop.tail.test:3000" }, false],
      [{ origin: "http://127.0.0.1:3000" }, false],
      [{ origin: "null" }, false],
      [{ host: `other.test:${port}`, origin: `http://other.test:${port}` }, false],
      [{ host: "project.test" }, false],
    ];
    for (const [headers, isWelcome] of cases) {
      const seen = [
        await upgradeStatus(port, headers),
        (await get(port, "/", headers)).status !== 403,
      ];
      expect(seen, JSON.stringify(headers)).to.deep.equal([isWelcome ? 101 : 403, isWelcome]);
    }
    expect(await w.ok(["web", "--host", "laptop.tail.test"])).to.match(
      /^https:\/\/laptop\.tail\.test\/#\/new\?/,
    );
    expect((await w.run(["web", "--host", "project.test"])).err).to.include("not in app.hosts");
  });

  it("takes no credential of the daemon's other doors, and lets no page open one", async () => {
    const w = await createWorld();
    const link = await newLink(w);
    const { ticket } = await (await w.client()).request("daemon/ticket", {});
    const storage = newStorage();
    storage.setItem("orca.secret", (await w.ok(["daemon", "token"])).trim());
    expect((await rejection(openPage({ ...link, ticket }, storage))).code).to.equal(1001);

    const socket = new WebSocket(link.origin);
    afterTest(() => socket.terminate());
    await once(socket, "open");
    const stranger = conversation((line) => socket.send(line));
    socket.on("message", stranger.receive);
    expect((await stranger.ask("session/list")).error.code).to.equal(1001);
    expect((await stranger.ask("initialize", hello())).error.code).to.equal(1001);

    const page = await openPage(link);
    for (const asking of [
      () => page.request("app/open", { cwd: w.cwd }),
      () => page.request("daemon/listen", { address: "0" }),
    ])
      expect((await rejection(asking())).message).to.include(
        "Only a client on the daemon's machine",
      );
  });

  const PROBE = `const net = require("node:net"), port = Number(process.argv[2]);
const outcome = (thing, event) => new Promise((done) => thing.on(event, () => done("open")).on("error", (error) => done(error.code)));
(async () => {
  console.log("connect", await outcome(net.connect(port, "127.0.0.1"), "connect"));
  for (const host of ["127.0.0.1", "0.0.0.0"]) console.log("listen", await outcome(net.createServer().listen(port, host), "listening"));
  console.log("elsewhere", await outcome(net.createServer().listen(0, "127.0.0.1"), "listening"));
  process.exit();
})();`;

  for (const backend of ["bubblewrap", "Landlock"]) {
    it(`is closed to a command under ${backend}, with and without a daemon, as are the app's files`, async function () {
      needsLinux(this);
      needsProgram(this, "bwrap");
      let port;
      const probe = (name) => `node probe.cjs ${port} > ${name}.part 2>&1; mv ${name}.part ${name}`;
      const script = inOrder(() =>
        bash(`sh files.sh > files 2>&1; ${probe("up")}; ${awaitFile("go")}; ${probe("down")}`, {
          yield_time_ms: 50_000,
        }),
      );
      const w = await createWorld({
        script,
        files: { "probe.cjs": PROBE, "files.sh": 'cat "$HOME"/.orca/app/*' },
      });
      if (backend === "Landlock") w.env.PATH = pathWithout("bwrap", join(w.root, "bin"));
      const { command } = installWithPlainPage(w);
      ({ port } = new URL(await w.ok(["web"], { command, env: { BROWSER: "true" } })));
      await w.ok(["exec", "--detach", "probe"], { command });
      await until(() => w.has("up"), "the first probe");

      // No daemon can start from here on.
      w.write(join(command, "../orca-daemon.cjs"), "process.exit(1);");
      for (const pid of pidsOf(w, /orca-daemon/)) kill(pid);
      await until(
        () =>
          get(port, "/").then(
            () => false,
            () => true,
          ),
        "the port to close",
      );
      w.write("go", "");
      await until(() => w.has("down"), "the second probe");
      for (const name of ["up", "down"])
        expect(w.read(name), name).to.equal(
          "connect ENETUNREACH\nlisten EADDRINUSE\nlisten EADDRINUSE\nelsewhere open\n",
        );
      expect(w.read("files")).to.not.match(new RegExp(`ticket|^${port}$`, "m"));
    });
  }
});
