// How a page signs in and stays connected. page-guard.test.ts has who is kept out.
import { expect } from "chai";
import { pidsOf, untilRunning } from "./support/commands.ts";
import { installWithPlainPage, newLink, newStorage, openPage } from "./support/page.ts";
import { kill, needsLinux } from "./support/processes.ts";
import { bash, rejection, say, until } from "./support/script.ts";
import { startSite } from "./support/site.ts";
import { expectNowhereUnder } from "./support/nowhere.ts";
import { createWorld } from "./support/world.ts";

const echoesMark = ({ results }) => (results.length ? say("done") : bash('echo "mark=$MARK."'));

/** What a new session of that page finds in $MARK. */
async function markSeenBy(w, page) {
  const before = w.steps().length;
  const { sessionId } = await page.request("session/create", { cwd: w.cwd, mode: "full-auto" });
  await page.request("turn/start", { sessionId, input: [{ type: "text", text: "go" }] });
  const { results } = await until(() => w.steps()[before + 1], "the command's result");
  await w.ok(["wait", sessionId]);
  return /mark=(.*)\./.exec(results[0])[1];
}

describe("the app's link", () => {
  it("names the folder, works once, and buys a secret that is stored only as a hash", async () => {
    const w = await createWorld({ files: { "a & b#c/ü.txt": "" } });
    const cwd = w.path("a & b#c");
    const out = await w.ok(["web", "--no-open"], { cwd });
    expect(out).to.match(/^http:\/\/127\.0\.0\.1:\d+\/#\/new\?cwd=[^&#\s]+&ticket=[\w-]{43}\n$/);
    const link = await newLink(w, [], { cwd });
    expect(link.cwd).to.equal(cwd);

    const { storage } = await openPage(link);
    const error = await rejection(openPage(link));
    expect([error.code, error.message]).to.satisfy(
      ([code, text]) => code === 1001 && /orca web/.test(text),
    );
    // A reload, with the used ticket still in its address.
    expect((await openPage(link, storage)).states).to.deep.equal([{ kind: "connected" }]);

    const secret = storage.getItem("orca.secret");
    expect(secret).to.not.equal((await w.ok(["daemon", "token"])).trim());
    expectNowhereUnder(w.orcaHome, secret);
  });

  it("signs every browser out with --revoke, for good", async () => {
    const w = await createWorld();
    const [link, unused] = [await newLink(w), await newLink(w)];
    const page = await openPage(link);
    expect((await w.run(["web", "--revoke"])).err).to.equal("Signed one browser out.\n");
    await page.reaches("needsLink");
    expect((await rejection(openPage(unused))).code).to.equal(1001);
    await w.ok(["daemon", "restart"]);
    const fresh = await newLink(w);
    expect((await rejection(openPage({ origin: fresh.origin }, page.storage))).code).to.equal(1001);

    await openPage(fresh, page.storage);
    page.revive();
    await page.reaches("connected", 2);
  });

  it("leaves a port that another program has, and signs the browsers of the old one out", async () => {
    const w = await createWorld();
    const other = await startSite({});
    const refused = await w.run(["web", "--no-open", "--port", String(other.port)]);
    expect([refused.code, refused.out]).to.deep.equal([1, ""]);
    expect(refused.err).to.include(`Port ${other.port} is in use`).and.include("--port");
    expect((await w.run(["web", "--port", "70000"])).err).to.include("0 to 65535");

    const first = await newLink(w);
    const page = await openPage(first);
    page.close();
    await w.ok(["daemon", "stop"]);
    other.server.close().listen(first.port, "127.0.0.1");
    const { out, err } = await w.run(["web", "--no-open"]);
    expect(err).to.include(`Another program has port ${first.port}`);
    const { origin } = new URL(out);
    expect(origin).to.not.equal(first.origin);
    expect((await rejection(openPage({ origin }, page.storage))).code).to.equal(1001);
    expect((await newLink(w)).origin).to.equal(origin);
    expect((await newLink(w, ["--port", "0"])).origin).to.not.equal(origin);
  });
});

describe("an open page", () => {
  before(function () {
    needsLinux(this);
  });

  it("keeps the environment of its own command through a crash, with no other client's help", async () => {
    const w = await createWorld({ script: echoesMark, config: "auto_memory = false" });
    const storage = newStorage();
    const pages = [];
    for (const MARK of ["first-tab-7", "second-tab-7"])
      pages.push(await openPage(await newLink(w, [], { env: { MARK } }), storage));
    expect(await markSeenBy(w, pages[0])).to.equal("first-tab-7");

    await w.killDaemon();
    for (const page of pages) await page.reaches("connected", 2);
    expect(pages[0].states[1]).to.deep.equal({ kind: "reconnecting", wasStopped: false });
    expectNowhereUnder(w.orcaHome, "second-tab-7");
    expect(await markSeenBy(w, pages[0])).to.equal("first-tab-7");
    expect(await markSeenBy(w, pages[1])).to.equal("second-tab-7");
  });

  it("waits out `orca daemon stop`, and then works with the login shell's environment", async () => {
    const w = await createWorld({ script: echoesMark, config: "auto_memory = false" });
    const exported = Object.entries({ ...w.env, MARK: "at-login" }).map(
      ([name, value]) => `export ${name}='${value}'\n`,
    );
    for (const name of [".profile", ".zprofile"]) w.write(`${w.home}/${name}`, exported.join(""));
    const page = await openPage(await newLink(w, [], { env: { MARK: "typed" } }));
    await w.ok(["daemon", "stop"]);
    expect(await page.reaches("reconnecting")).to.include({ wasStopped: true });
    await untilRunning(w, /orca-(daemon|host)/, 0);

    await w.ok(["daemon", "start"]);
    await page.reaches("connected", 2);
    expect(await markSeenBy(w, page)).to.equal("at-login");
  });

  it("has no daemon brought back for it once it is closed", async () => {
    const w = await createWorld();
    const page = await openPage(await newLink(w));
    page.close();
    await until(async () => (await w.json(["daemon", "status"])).clients === 1, "the page to go");
    kill(pidsOf(w, /orca-daemon/)[0]);
    await untilRunning(w, /orca-(daemon|host)/, 0);
  });

  it("is told to reload after an upgrade, and so is one that came from the browser's cache", async () => {
    const w = await createWorld();
    const { command, rebuild } = installWithPlainPage(w);
    const link = await newLink(w, [], { command });
    const page = await openPage(link);
    rebuild();
    await w.ok(["sessions", "list"], { command });
    await page.reaches("outdated");

    await w.ok(["daemon", "stop"], { command });
    const cached = openPage(link, page.storage);
    await w.ok(["daemon", "start"], { command });
    expect((await cached).states.map(({ kind }) => kind)).to.deep.equal([
      "reconnecting",
      "outdated",
    ]);
    expect((await openPage(link, page.storage)).states).to.deep.equal([{ kind: "connected" }]);
  });
});
