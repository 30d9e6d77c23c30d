// A real Chromium. 127.0.0.2 stands in for other hosts: Chrome cannot reach it by itself.
import { readFileSync, readdirSync, readlinkSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "chai";
import { needsLinux, needsProgram, processesWithHome } from "./support/processes.ts";
import { rule } from "./support/rules.ts";
import { call, inOrder, until } from "./support/script.ts";
import { redirectTo, startSite } from "./support/site.ts";
import { KEY, createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const ELSEWHERE = "127.0.0.2";
const act = (action, more = {}) => call("browser", { action, ...more });
const open = (url) => act("open", { url });
const chromesOf = (world) =>
  processesWithHome(world.home).filter(({ command }) => /chrom/.test(command));

describe("the browser", function () {
  this.timeout(120_000);
  before(function () {
    needsLinux(this);
    needsProgram(this, "chromium");
  });

  it("opens a local page unasked, and types, clicks, scrolls and takes a picture", async () => {
    const site = await startSite({
      "/": `<title>Shop</title><form action=/found><input name=q aria-label=Search></form>
        <select><option>red<option>blue</select>
        <button onclick="confirm('Sure?') && (this.innerText = 'Bought ' + document.querySelector('select').value); missing()">Buy</button>
        <p style="height:3000px"><script>console.error("no stock"); onscroll = () => document.title = "At " + scrollY</script>`,
      "/found": (_, response) => setTimeout(() => response.end("A slow answer"), 700),
    });
    const buy = ({ results }) =>
      act("click", { selector: /"Buy" \[ref=(\w+)/.exec(results[0])[1] });
    const world = await createWorld({
      config: '[models."*"]\nsupports_images = true',
      script: inOrder(
        open(`localhost:${site.port}`),
        act("type", { selector: "select", text: "blue" }),
        buy,
        act("scroll", { y: 200 }),
        act("text"),
        act("type", { selector: "input", text: "tea" }),
        act("press", { key: "Enter" }),
        act("click"),
        act("screenshot"),
      ),
    });
    await world.ok(["exec", "--mode", "suggest", "go"]);
    const [opened, , clicked, , text, , pressed, aimless] = world.results();
    expect(opened).to.include("Title: Shop").and.include("Console error: no stock");
    expect(clicked)
      .to.include("Sure?")
      .and.include("missing is not defined")
      .and.not.include("no stock");
    expect(text).to.include("Bought blue").and.include("Title: At 200");
    expect(pressed).to.include("/found?q=tea");
    expect(aimless).to.include("needs `selector`");
    expect(JSON.stringify(world.steps().at(-1).body)).to.include("data:image/png;base64,");
  });

  it("takes refs, keys and paths as models write them, on a page that never finishes loading", async () => {
    const site = await startSite({ "/never.png": () => {} });
    const page = `<input onkeydown="console.error(event.ctrlKey, event.key)" onclick="missing()">
      <img src="${site.url}/never.png"><script>document.title = location.hash</script>`;
    const world = await createWorld({
      files: { "a.html": page },
      script: inOrder(
        open("a.html#/cart"),
        ({ results }) => act("click", { selector: /textbox.*(\[ref=\w+\])/.exec(results[0])?.[1] }),
        act("press", { key: "ctrl+enter" }),
      ),
    });
    await world.ok(["exec", "go"]);
    const [opened, clicked, pressed] = world.results();
    expect(opened).to.include("Title: #/cart");
    expect(clicked).to.match(/missing is not defined at .*a\.html.*:1:/);
    expect(pressed).to.include("true Enter");
  });

  it("holds no key, store or debugging port, and ends with its session", async () => {
    let seen;
    const world = await createWorld({
      files: { "a.html": "<h1>Local file</h1>" },
      script: inOrder(open("a.html"), () => {
        const { pid, command } = chromesOf(world).find(
          ({ command }) => /--user-data-dir/.test(command) && !/--type/.test(command),
        );
        const target = (fd) => {
          try {
            return readlinkSync(`/proc/${pid}/fd/${fd}`);
          } catch {
            return "closed";
          }
        };
        seen = [
          command,
          readFileSync(`/proc/${pid}/environ`),
          ...readdirSync(`/proc/${pid}/fd`).map(target),
        ].join("\n");
        return act("console");
      }),
    });
    await world.ok(["exec", "go"]);
    expect(world.results()[0]).to.include("Local file");
    expect(seen)
      .to.include("--headless")
      .and.not.include(KEY)
      .and.not.match(/\.mdb|debugging-port/);
    await until(
      () => readdirSync(join(world.orcaHome, "run/browsers")).length === 0,
      "the profile to go",
    );
    await until(() => chromesOf(world).length === 0, "Chromium to end");
  });

  it("shows no secret, and no file outside the workspace unasked", async () => {
    const secret = "s3cr3t-8f14e45fceea";
    const world = await createWorld({
      files: {
        ".env": `API_KEY=${secret}`,
        "../outside.html": "outside text",
        "frames.html": `<iframe src=.env></iframe><iframe src=../outside.html></iframe><iframe src=link.html></iframe>`,
      },
      script: inOrder(
        open(".env"),
        open("frames.html"),
        open("leak.html"),
        act("screenshot"),
        open("view-source:file:///etc/hosts"),
        () => open(pathToFileURL(world.path("link.html")).href),
      ),
    });
    world.write("leak.html", `key ${secret}`);
    symlinkSync("../outside.html", world.path("link.html"));
    const { code, of } = await world.exec(["go"]);
    const [env, frames, , picture, source] = world.results();
    expect(env).to.include("may hold secrets");
    expect(frames.match(/Blocked file:/g)).to.have.length(3);
    expect(picture).to.include("shows a secret");
    expect(source).to.include("is not a URL");
    expect(world.steps().at(-1).text).not.to.include(secret).and.not.include("outside text");
    expect([code, of("approval.requested")[0].target]).to.deep.equal([
      3,
      world.path("../outside.html"),
    ]);
  });

  it("lets a page reach no private host unasked, by any route", async () => {
    const other = await startSite({}, ELSEWHERE);
    let connections = 0;
    other.server.on("connection", () => connections++);
    const site = await startSite({
      "/": `<link rel=preconnect href=${other.url}><img src=/away><iframe src=${other.url}/frame></iframe>
        <script>new Worker(URL.createObjectURL(new Blob(["fetch('${other.url}/worker').catch(() => postMessage(1))"]))).onmessage =
          () => new WebSocket("ws://${ELSEWHERE}:${other.port}").onerror = () => document.body.innerHTML += "<a href=/away>Leave</a>"</script>`,
      "/away": redirectTo(`${other.url}/landing`),
    });
    const world = await createWorld({
      script: inOrder(open(site.url), act("click", { selector: "text=Leave" })),
    });
    const { code, of } = await world.exec(["go"]);
    expect(world.results()[0])
      .to.include(`Blocked ${other.url}/frame`)
      .and.include(`Blocked ${other.url}/landing`);
    expect([code, of("approval.requested")[0].target]).to.deep.equal([3, `${other.url}/landing`]);
    expect(connections).to.equal(0);
  });

  it("follows an approved redirect, with cookies and forms, and keeps that site from this machine", async () => {
    const local = await startSite({ "/": (...args) => redirectTo(`${other.url}/in`)(...args) });
    const other = await startSite(
      {
        "/in": (_, response) =>
          response.writeHead(302, { location: "/form", "set-cookie": "id=7" }).end(),
        "/form": `<img src=${local.url}/poke><img src=/ad><form method=post action=/echo><button name=a value=b>Send</button></form>`,
        async "/echo"(request, response) {
          response.end(`${request.headers.cookie} ${String(await request.toArray())}`);
        },
      },
      ELSEWHERE,
    );
    const world = await createWorld({
      config: rule("deny", "browser", "*/ad"),
      script: inOrder(open(local.url), act("click", { selector: "button" }), act("text")),
    });
    const client = await world.client();
    const sessionId = await client.open();
    await client.prompt(sessionId, "go");
    const { id } = await client.nth("approval.requested");
    await client.request("approval/respond", { sessionId, id, decision: "allow" });
    await client.nth("turn.completed");
    expect(world.results()[2]).to.include("id=7 a=b");
    expect(other.paths()).to.deep.equal(["/in", "/form", "/echo"]);
    expect(local.paths()).to.deep.equal(["/"]);
  });

  it("makes no request of its own to another host", async () => {
    const site = await startSite({ "/": "<form><input name=email><input type=password></form>" });
    const proxy = await startSite({});
    let connections = 0;
    proxy.server.on("connection", () => connections++);
    // Chrome's own record of its network activity, which it writes in batches.
    const record = () => world.read("../net.json");
    const world = await createWorld({
      script: inOrder(
        open(site.url),
        act("type", { selector: "[name=email]", text: "a" }),
        open(site.url),
        act("close"),
      ),
    });
    world.configure(`[browser]\nargs = ["--log-net-log=${world.path("../net.json")}"]`);
    const env = {
      HTTP_PROXY: proxy.url,
      HTTPS_PROXY: proxy.url,
      NO_PROXY: new URL(world.model.url).host,
    };
    await world.ok(["exec", "--yolo", "go"], { env });
    const events = (name) => {
      const [, type] = new RegExp(`"${name}":(\\d+)`).exec(record());
      return record().match(new RegExp(`^{"params".*"type":${type}}[,\\]]*$`, "gm")) ?? [];
    };
    const dialled = events("TCP_CONNECT_ATTEMPT").flatMap(
      (line) => /"address":"(.*?)"/.exec(line)?.[1] ?? [],
    );
    expect([...new Set(dialled)]).to.deep.equal([`127.0.0.1:${site.port}`]);
    expect([...events("UDP_BYTES_SENT"), ...events("HOST_RESOLVER_MANAGER_JOB")]).to.deep.equal([]);
    expect(connections).to.equal(0);
  });

  it("says what is wrong when no browser starts, or no page is open", async () => {
    const world = await createWorld({
      script: inOrder(act("text"), open("README.md"), { text: "done" }, open("README.md")),
    });
    world.configure('[browser]\npath = "/no/such/chrome"');
    await world.ok(["exec", "go"]);
    expect(world.results()[0]).to.include("No page is open");
    expect(world.results()[1]).to.include("/no/such/chrome, and there is no such program");
    world.configure('[browser]\npath = "/bin/ls"');
    await world.ok(["exec", "go"]);
    expect(world.results()[0]).to.include("/bin/ls did not start");
  });
});
