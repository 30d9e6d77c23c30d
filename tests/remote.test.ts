import { once } from "node:events";
import { chmodSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { WebSocket } from "ws";
import { afterTest } from "./support/cleanup.ts";
import { conversation, hello } from "./support/raw-client.ts";
import { openTui } from "./support/screen.ts";
import { bash, gate, inOrder, rejection, say, until } from "./support/script.ts";
import { createWorld, orcaBin } from "./support/world.ts";

const SERVER_KEY = "sk-the-servers-own-key";

/** The environment of a client on another machine, whose own key and endpoint must not be used. */
const laptop = (w, more = {}) => ({
  ORCA_HOME: join(w.root, "laptop"),
  ORCA_BASE_URL: `${w.model.url}/laptop`,
  ...more,
});

async function listening(options, address = "0") {
  const w = await createWorld(options);
  const profile = `echo Welcome\nexport DEEPSEEK_API_KEY=${SERVER_KEY} ORCA_BASE_URL=${w.model.url}\n`;
  for (const name of [".profile", ".zprofile"]) w.write(join(w.home, name), profile);
  const keeper = w.run(["daemon", "--listen", address]);
  const [url] = await until(() => /ws:\S+/.exec(keeper.seen.out), "the address");
  const token = (await w.ok(["daemon", "token"])).trim();
  const env = laptop(w, { ORCA_REMOTE_TOKEN: token });
  return {
    w,
    keeper,
    url,
    token,
    env,
    run: (...args) => w.run(["--remote", url, ...args], { env }),
  };
}

async function dial(url, headers = {}) {
  const socket = new WebSocket(url, { headers });
  afterTest(() => socket.terminate());
  await once(socket, "open");
  const talk = conversation((line) => socket.send(JSON.stringify(JSON.parse(line), null, 2)));
  socket.on("message", talk.receive).on("error", () => {});
  return { ...talk, socket, closed: new Promise((resolve) => socket.on("close", resolve)) };
}

describe("a daemon over WebSocket", () => {
  it("listens on loopback, and works with the server's login environment", async () => {
    const { w, url, run } = await listening();
    expect(url).to.match(/^ws:\/\/127\.0\.0\.1:\d+$/);
    expect(await run("exec", "hi")).to.include({ code: 0, out: "done\n" });
    expect(w.steps()[0].headers.authorization).to.equal(`Bearer ${SERVER_KEY}`);
    expect(w.has(join(w.root, "laptop"))).to.equal(false);
  });

  it("ignores an environment that a remote client sends, and lets it open no listener", async () => {
    const { w, url, token } = await listening();
    const client = await dial(url);
    await client.ask("initialize", hello(token));
    const { sessionId } = (await client.ask("session/create", { cwd: w.cwd, env: w.env })).result;
    await client.ask("turn/start", { sessionId, input: [{ type: "text", text: "hi" }] });
    await until(() => w.steps().length, "the request");
    expect(w.steps()[0].headers.authorization).to.equal(`Bearer ${SERVER_KEY}`);
    expect((await client.ask("daemon/listen", { address: "0" })).error.message).to.match(/^Only/);
  });

  it("serves the terminal UI", async () => {
    const { w, url, env } = await listening({ script: inOrder(say("From afar.")) });
    await w.ok(["trust", "add"]);
    const tui = await openTui(w, ["--remote", url], { env });
    tui.send("hi");
    await tui.shows("From afar.");
    expect(w.steps()[0].headers.authorization).to.equal(`Bearer ${SERVER_KEY}`);
  });

  it("has its token kept from the commands of a local session", async () => {
    const w = await createWorld({ script: inOrder(bash('echo "[$ORCA_REMOTE_TOKEN]"')) });
    await w.ok(["exec", "--yolo", "hi"], { env: { ORCA_REMOTE_TOKEN: "short" } });
    expect(w.results()[0]).to.contain("[]");
  });

  it("takes a ticket once, and gives the token for it", async () => {
    const { w, url, token } = await listening();
    const { ticket } = await (await w.client()).request("daemon/ticket", {});
    const [page, late] = [await dial(url), await dial(url)];
    expect((await page.ask("daemon/ticket")).error.code).to.equal(1001);
    expect((await page.ask("initialize", { ...hello(), ticket })).result.token).to.equal(token);
    expect(await page.ask("session/list")).to.have.property("result");
    const { error } = await late.ask("initialize", { ...hello(), ticket });
    expect([error.code, error.message.includes("ticket")]).to.deep.equal([1001, true]);
    await late.closed;
    const again = await dial(url);
    expect((await again.ask("initialize", hello(token))).result).not.to.have.property("token");
  });

  it("does nothing without the token", async () => {
    const { w, url } = await listening();
    const client = await dial(url);
    expect((await client.ask("session/list")).error.code).to.equal(1001);
    expect((await client.ask("initialize", hello("wrong"))).error.code).to.equal(1001);
    await client.closed;
    const talkative = await dial(url);
    talkative.socket.send("x".repeat(2 ** 20), { fin: false });
    await talkative.closed;

    const list = (env) => w.run(["--remote", url, "sessions", "list"], { env });
    expect((await list({})).err).to.contain("ORCA_REMOTE_TOKEN");
    expect((await list({ ORCA_REMOTE_TOKEN: "wrong" })).err).to.contain("missing or wrong");
  });

  it("turns away another site's Origin and an unknown Host", async () => {
    const { url } = await listening();
    const rebound = { host: "site.example", origin: "http://site.example" };
    for (const headers of [{ origin: "https://site.example" }, { origin: "null" }, rebound])
      expect((await rejection(dial(url, headers))).message).to.contain("403");
    await dial(url, { host: "localhost:9", origin: "http://localhost:9" });
  });

  it("keeps its address, and a remote run, across a crash", async () => {
    const { w, run } = await listening({ script: inOrder(() => gate(), say("Back.")) });
    const running = run("exec", "hi");
    await until(() => w.steps().length, "the request");
    await w.killDaemon();
    expect(await running).to.include({ code: 0, out: "Back.\n" });
  });

  it("stops listening when the command that asked for it is killed", async () => {
    const { w, keeper, run } = await listening();
    keeper.child.kill("SIGKILL");
    await keeper;
    await until(
      async () => (await run("status")).err.includes("ECONNREFUSED"),
      "the port to close",
    );
    await w.ok(["daemon", "status"]);
  });

  it("names a port that is in use, and an address that is none", async () => {
    const { w, url } = await listening();
    expect((await w.run(["daemon", "--listen", url])).err).to.contain("the port is in use");
    expect((await w.run(["daemon", "--listen", "http://x"])).err).to.contain("ws://HOST:PORT");
    expect((await w.run(["--remote", "box", "status"])).err).to.contain("ssh://HOST");
  });
});

describe("a daemon over ssh", () => {
  /** A stand-in `ssh` that notes its arguments, and runs the command as the server's account would. */
  async function withSsh(options, body) {
    const w = await createWorld(options);
    const bin = join(w.root, "bin");
    mkdirSync(bin);
    symlinkSync(orcaBin, join(bin, "orca"));
    const account = `HOME="$HOME" PATH="$PATH" DEEPSEEK_API_KEY=${SERVER_KEY} ORCA_BASE_URL=${w.model.url}`;
    const serve = `for last; do :; done; exec env -i ${account} sh -c "$last"`;
    w.write(join(bin, "ssh"), `#!/bin/sh\necho "$*" > "$0.args"\n${body ?? serve}\n`);
    chmodSync(join(bin, "ssh"), 0o755);
    const env = laptop(w, { PATH: `${bin}:${w.env.PATH}` });
    const run = (...args) => w.run(["--remote", "ssh://me@box.invalid:2222", ...args], { env });
    return { w, run, args: () => w.read(join(bin, "ssh.args")) };
  }

  it("runs app-server there, with that account's key, and can stop that daemon", async () => {
    const { w, run, args } = await withSsh();
    expect(await run("exec", "hi")).to.include({ code: 0, out: "done\n" });
    expect(args()).to.contain("-p 2222 -- me@box.invalid orca app-server");
    expect(w.steps()[0].headers.authorization).to.equal(`Bearer ${SERVER_KEY}`);
    expect((await run("daemon", "stop")).code).to.equal(0);
    expect((await w.run(["daemon", "status"])).code).to.equal(1);
  });

  it("finishes a run across a crash of the far daemon", async () => {
    const { w, run } = await withSsh({ script: inOrder(() => gate(), say("Back.")) });
    const running = run("exec", "hi");
    await until(() => w.steps().length, "the request");
    await w.killDaemon();
    expect(await running).to.include({ code: 0, out: "Back.\n" });
  });

  for (const [body, cause] of [
    ["echo 'Permission denied (publickey).' >&2; exit 255", "Permission denied (publickey)."],
    ["exit 127", "`orca` is not on the PATH"],
  ]) {
    it(`says: ${cause}`, async () => {
      const { code, err } = await (await withSsh({}, body)).run("status");
      expect(code).to.equal(1);
      expect(err).to.contain(`Cannot reach ssh://box.invalid:2222: ${cause}`);
    });
  }
});

describe("--socket", () => {
  it("uses the daemon of another home, and never starts one", async () => {
    const w = await createWorld();
    await w.ok(["exec", "hi"]);
    const { socket } = await w.json(["daemon", "status"]);
    const list = () => w.run(["--socket", socket, "sessions", "list"], { env: laptop(w) });
    expect((await list()).out).to.contain("hi");
    await w.ok(["daemon", "stop"]);
    expect((await list()).err).to.equal(`orca: No daemon listens at ${socket}.\n`);
  });
});
