import { createHash, generateKeyPairSync } from "node:crypto";
import { readFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { attend } from "./support/attended.ts";
import { bash, call, inOrder, lastTaskId, say } from "./support/script.ts";
import { startSite } from "./support/site.ts";
import { KEY, createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const SECRET = "tok-9e107d9d372bb6826bd81d3542a419d6";
const files = { ".gitignore": ".env\n*.pem\n", ".env": `PORT=3000\nSTRIPE_KEY=${SECRET}\n` };
const madeUp = (label) =>
  createHash("sha512").update(label).digest("base64").replaceAll(/\W/g, "").slice(0, 32);
/** Any part is too much: a cut or a wrapped line must not let the rest through. */
const partsOf = (value) => [value.slice(4, 16), value.slice(-12)];

/** What Orca stored, by name. */
const storedIn = ({ orcaHome }) =>
  readdirSync(orcaHome, { recursive: true })
    .map((name) => ({ name, stats: statSync(join(orcaHome, name), { throwIfNoEntry: false }) }))
    .filter(({ stats }) => stats?.isFile());

function expectNone(values, texts) {
  for (const [route, text] of Object.entries(texts)) {
    for (const part of values.flatMap(partsOf)) {
      const at = text.indexOf(part);
      expect(at, `${route}: ${text.slice(Math.max(0, at - 300), at + 50)}`).to.equal(-1);
    }
  }
}

describe("secrets", () => {
  it("reach no request, event, diff, export, log or journal, whichever tool finds them", async () => {
    const pem = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" });
    const world = await createWorld({
      files: { ...files, "deploy.pem": pem, "notes.txt": `key ${KEY}\n` },
      script: inOrder(
        call("read_file", { path: ".env" }),
        call("grep", { pattern: "KEY|key", path: ".env" }),
        bash("cat .env notes.txt; cat deploy.pem >&2; cp .env copy.txt"),
        bash("cat .env deploy.pem notes.txt", { terminal: "pty" }),
        call("edit", { path: ".env", old_text: "PORT=3000", new_text: "PORT=4000" }),
        call("edit", { path: "notes.txt", old_text: "key sk-other", new_text: "" }),
        call("subagent", { description: "d", prompt: "Look", subagent_type: "payer" }),
      ),
    });
    world.write(
      join(world.orcaHome, "agents/payer.md"),
      `---\nname: payer\ndescription: Has ${SECRET}\n---\nUse ${SECRET}.`,
    );
    const { events, end } = await world.exec([`Is ${KEY} mine?`]);
    expect(world.results()[0]).to.include("PORT=3000").and.include("STRIPE_KEY=");
    expect(world.read(".env")).to.equal(`PORT=4000\nSTRIPE_KEY=${SECRET}\n`);
    const diff = await world.ok(["diff"]);
    expect(diff).to.include("+STRIPE_KEY=");
    const routes = {
      diff,
      requests: JSON.stringify(world.model.requests.map(({ body }) => body)),
      events: JSON.stringify(events),
      export: await world.ok(["sessions", "export", end.session_id]),
    };
    await world.ok(["daemon", "stop"]);
    const kept = storedIn(world).filter(({ name }) => /\.(mdb|log)$/.test(name));
    expect(kept.length).to.be.above(1);
    for (const { name } of kept) routes[name] = readFileSync(join(world.orcaHome, name), "latin1");
    expectNone([SECRET, KEY, pem.split("\n")[1].slice(20)], routes);
  });

  it("stay masked when output comes in pieces, is cut, or is read from the middle", async () => {
    const slowly = "head -c 35 .env; until [ -e go ]; do sleep 0.05; done; tail -c +36 .env";
    const read = (more) => (request) =>
      call("task_read_output", { task_id: lastTaskId(request), ...more });
    const world = await createWorld({
      files,
      script: inOrder(
        bash(slowly, { wait_for: "PORT" }),
        (request) => {
          world.write("go", "");
          return call("task_wait", { task_ids: [lastTaskId(request)] });
        },
        read({ cursor: 27 }),
        bash("yes $(tail -n1 .env) | head -n 3000 | tr -d '\\n'"),
        bash("printf '%0100d' 0; cat .env | tr -d '\\n'; sleep 30", {
          terminal: "pty",
          wait_for: "PORT",
        }),
        read({ screen: true }),
      ),
    });
    const { events, of } = await world.exec(["go"]);
    expect(of("tool.call.completed").map(({ status }) => status)).not.to.include("failed");
    expect(world.results().at(-1)).to.include("PORT=3000");
    expectNone([SECRET], { events: JSON.stringify(events), request: world.steps().at(-1).text });
  });

  it("are stored, where they must be raw, for the user alone", async () => {
    const world = await createWorld({ files, script: inOrder(bash("cat .env; cp .env copy.txt")) });
    await world.ok(["exec", "go"]);
    const isClosed = (name) =>
      name
        .split("/")
        .some(
          (_, depth, names) =>
            (statSync(join(world.orcaHome, ...names.slice(0, depth + 1))).mode & 0o077) === 0,
        );
    const names = storedIn(world).map(({ name }) => name);
    expect(names.length).to.be.above(3);
    expect(names.filter((name) => !isClosed(name))).to.deep.equal(["config.toml"]);
  });

  it("are absent from a command's environment, unless pass_env names them", async () => {
    const look = bash('echo "${#DEEPSEEK_API_KEY} ${#OPENAI_API_KEY} ${#OTHER}"');
    const world = await createWorld({
      config: 'pass_env = ["OPENAI_API_KEY"]',
      script: inOrder(look),
    });
    await world.ok(["exec", "--yolo", "go"], {
      env: { OPENAI_API_KEY: "x".repeat(20), OTHER: "abc" },
    });
    expect(world.results()[0]).to.include("0 20 3");
  });

  it("in variables are withheld from sandboxed commands, and masked in any mode", async () => {
    const names = ["GITHUB_TOKEN", "PASSED_TOKEN", "REGISTRY_TOKEN", "DATABASE_URL"];
    const look = bash(`env > seen.txt; cat seen.txt; echo "lacks $ORCA_WITHHELD"`);
    const world = await createWorld({
      config: 'pass_env = ["PASSED_TOKEN"]',
      script: inOrder(look, say("done"), look),
    });
    world.write(join(world.home, ".npmrc"), "//npm.example.com/:_authToken=${REGISTRY_TOKEN}\n");
    Object.assign(world.env, Object.fromEntries(names.map((name) => [name, madeUp(name)])), {
      DATABASE_URL: `postgres://shop:${madeUp("DATABASE_URL")}@localhost/shop`,
    });
    const given = () => names.filter((name) => world.read("seen.txt").includes(madeUp(name)));

    await world.ok(["exec", "go"]);
    expect(given()).to.deep.equal(names.slice(1));
    expect(world.steps()[0].text).to.include("secret variables: GITHUB_TOKEN. ");
    expect(world.results()[0]).to.include("lacks GITHUB_TOKEN").and.include("@localhost/shop");
    const diff = await world.ok(["diff"]);
    await world.ok(["exec", "--yolo", "go"]);
    expect(given()).to.deep.equal(names);
    const requests = world.model.requests.map(({ text }) => text).join();
    expectNone(names.map(madeUp), { requests, diff });
  });

  it("are found in any file, however it is saved and whatever shows it", async () => {
    const labels = ["yaml", "wide", "cr", "deep", "remote", "header", "printed", "made"];
    const [yaml, wide, cr, deep, remote, header, printed, made] = labels.map(madeUp);
    const token = `ghp_${madeUp("token")}abcd`;
    const world = await createWorld({
      files: { "release.js": `publish("${token}");\n`, "show.sh": "cut -d'\"' -f4 conf/app\n" },
      script: inOrder(
        bash("sh show.sh"),
        call("grep", { pattern: "password|publish" }),
        call("read_file", { path: "win.ini" }),
        bash("cat *.ini *.properties */*/*/*/*/*/*; git remote -v; git config -l; git log -p"),
        bash("rev ../reversed > made.toml"),
        call("edit", { path: "win.ini", old_text: "north", new_text: "south" }),
      ),
    });
    world.write("conf/local.yml", `db:\n  password: ${yaml}\n`);
    world.write("conf/app", `{"clientSecret": "${printed}"}`);
    world.write("win.ini", Buffer.from(`\uFEFFzone=north\r\npassword=${wide}\r\n`, "utf16le"));
    world.write("old.properties", `db.password=${cr}\rport=1\r`);
    world.write("a/b/c/d/e/f/deep.xml", `<password>${deep}</password>\n`);
    world.write("../reversed", `"${made.split("").toReversed().join("")}" = nekot\n`);
    world.git("remote", "add", "origin", `https://${remote}@git.example.com/shop.git`);
    world.git("config", "http.extraheader", `Authorization: Bearer ${header}`);

    const { end, of } = await world.exec(["go"]);
    expect(of("tool.call.completed").map(({ status }) => status)).not.to.include("failed");
    expect(world.results()[3]).to.include("git.example.com").and.include("<password>");
    const diff = await world.ok(["diff"]);
    expect(diff).to.include("+token = ");
    expectNone([...labels.map(madeUp), token], {
      diff,
      results: world
        .results()
        .join()
        .replaceAll(/[^ -~]/g, ""),
      export: await world.ok(["sessions", "export", end.session_id]),
    });
  });

  it("are not what committed source, the user's prompt or the model's own file holds", async () => {
    const [fixture, real, slip] = ["fixture", "real", "slip"].map(madeUp);
    const source = {
      "AGENTS.md": "The local password is dev-pass-123.\n",
      "compose.yml": "DB_PASSWORD: dev-pass-123\n",
      "login.test.js": `const token = "${fixture}";\n`,
    };
    const own = "password: test-pass-456\n";
    const world = await createWorld({
      files: { ...source, ".gitignore": ".env\n", "prod.yml": `password: ${slip}\n` },
      script: inOrder(
        call("read_file", { path: "compose.yml" }),
        call("write_file", { path: "ci.yml", content: own }),
        bash("cat AGENTS.md compose.yml *.test.js ci.yml"),
        bash("cp .env copy.js && git add copy.js && git commit -qm copy && cat copy.js prod.yml"),
        say("done"),
        bash("cat copy.js compose.yml"),
      ),
    });
    world.write(".env", `DB_PASSWORD=dev-pass-123\nAPI_KEY=${real}\nSMTP_PASS=mail-pass-789\n`);
    await world.ok(["exec", "Is mail-pass-789 still right?"]);
    expect(world.steps()[0].text).to.include("is dev-pass-123").and.include("Is mail-pass-789");
    expect(world.results()[0]).to.include("dev-pass-123");
    expect(world.results()[2]).to.include(Object.values(source).join("") + own.trim());
    expect(await world.ok(["diff"])).to.include(own);

    // What the session committed itself is no more ordinary to the next daemon.
    await world.ok(["daemon", "stop"]);
    await world.ok(["exec", "--continue", "again"]);
    expect(world.results().at(-1)).to.include("API_KEY=").and.include(source["compose.yml"].trim());
    expectNone([real, slip], { requests: world.model.requests.map(({ text }) => text).join() });
  });

  it("are never overwritten by their mask", async () => {
    const copyBack = ({ results }) => call("write_file", { path: ".env", content: results[0] });
    const world = await createWorld({ files, script: inOrder(bash("cat .env"), copyBack) });
    await world.ok(["exec", "--yolo", "go"]);
    expect(world.results()[1]).to.include("stands for a secret");
    expect(world.read(".env")).to.equal(files[".env"]);
  });

  it("count as read when a command prints them in the background", async () => {
    const later = bash("until [ -e go ]; do sleep 0.05; done; sh show.sh", { yield_time_ms: 1 });
    const world = await createWorld({
      files: { ...files, "show.sh": "cat .env" },
      script: inOrder(later),
    });
    const { client, ended } = await attend(world);
    await ended();
    expect(client.of("secrets.read")).to.deep.equal([]);
    world.write("go", "");
    await client.nth("secrets.read");
    expectNone([SECRET], { events: JSON.stringify(client.events) });
  });

  it("do not count as read when a command only names their file", async () => {
    const site = await startSite({ "/search": "{}" });
    const world = await createWorld({
      config: `[web]\nsearxng_url = "${site.url}"`,
      files,
      script: inOrder(
        bash(`ls -l .env && echo ".env" >> .dockerignore; git check-ignore .env`),
        call("web_search", { query: "after" }),
      ),
    });
    await world.ok(["exec", "go"]);
    expect(site.seen).to.have.length(1);
  });

  const readings = {
    read_file: call("read_file", { path: ".env" }),
    "a command that encodes them": bash("base64 .env"),
    "a substitution": bash("ls .env; echo $(base64 .env)"),
    "a script that prints them": bash("sh show.sh"),
  };
  for (const [way, reading] of Object.entries(readings)) {
    it(`make network tools ask, once read by ${way}`, async () => {
      const site = await startSite({ "/search": "{}" });
      const search = (query) => call("web_search", { query });
      const world = await createWorld({
        config: `[web]\nsearxng_url = "${site.url}"`,
        files: { ...files, "show.sh": "cat .env" },
        script: inOrder(search("before"), reading, search("after")),
      });
      const session = await attend(world);
      expect((await session.answer("deny")).description).to.include("holds secrets");
      expect(await session.ended()).to.deep.equal(["after"]);
      expect(site.seen).to.have.length(1);
    });
  }
});
