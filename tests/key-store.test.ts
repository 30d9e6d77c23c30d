// Saved keys: their trial, and a real gnome-keyring on a D-Bus session of the test's own.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { expectNowhereUnder } from "./support/nowhere.ts";
import { kill, needsLinux, needsProgram } from "./support/processes.ts";
import { bash, inOrder, say, until } from "./support/script.ts";
import { startSite } from "./support/site.ts";
import { KEY, createWorld, packageRoot } from "./support/world.ts";

/** Of no format that the masks would know by sight. */
const SAVED = "plain-words-of-the-saved-one";
const noKey = { DEEPSEEK_API_KEY: undefined };
const authOf = (w) => join(w.orcaHome, "auth.json");

describe("a key that is being saved", () => {
  it("is tried first: a wrong one replaces nothing, and a provider that cannot say blocks nothing", async () => {
    const w = await createWorld();
    const statuses = { [KEY]: 200, wrong: 401, barred: 403, busy: 503 };
    const vendor = await startSite({
      "/models": ({ headers }, response) =>
        response.writeHead(statuses[headers.authorization.slice(7)]).end('{"message":"So it is"}'),
    });
    const login = async (stdin, ORCA_BASE_URL = vendor.url) => {
      const { code, err } = await w.run(["login"], { stdin, env: { ...noKey, ORCA_BASE_URL } });
      const saved = w.has(authOf(w)) ? JSON.parse(w.read(authOf(w))).DEEPSEEK_API_KEY : undefined;
      return [code, saved, /was refused|could not be tried/.exec(err)?.[0]];
    };
    expect(await login("wrong")).to.deep.equal([1, undefined, "was refused"]);
    expect(await login("barred")).to.deep.equal([0, "barred", "could not be tried"]);
    expect(await login(KEY)).to.deep.equal([0, KEY, undefined]);
    expect(await login("wrong")).to.deep.equal([1, KEY, "was refused"]);
    expect(await login("barred")).to.deep.equal([1, KEY, "was refused"]);
    expect(await login("busy")).to.deep.equal([0, "busy", "could not be tried"]);
    vendor.server.close().closeAllConnections();
    expect(await login("offline")).to.deep.equal([0, "offline", "could not be tried"]);
  });
});

/** Its bus starts no service by itself, and both end with the world, whose HOME they have. */
async function worldWithKeyring(options) {
  const w = await createWorld({ config: "auto_memory = false", ...options });
  const runtime = join(w.root, "run");
  mkdirSync(runtime, { mode: 0o700 });
  const address = `unix:path=${runtime}/bus`;
  const allowed = '<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>';
  w.write(
    "../bus.conf",
    `<busconfig><type>session</type><listen>${address}</listen><policy context="default">${allowed}</policy></busconfig>`,
  );
  Object.assign(w.env, { DBUS_SESSION_BUS_ADDRESS: address, ORCA_KEY_STORE: undefined, ...noKey });
  const env = { ...w.env, XDG_RUNTIME_DIR: runtime };
  const bus = spawn("dbus-daemon", ["--config-file", w.path("../bus.conf"), "--print-address"], {
    env,
  });
  await once(bus.stdout, "data");
  const keyring = spawn(
    "gnome-keyring-daemon",
    ["--foreground", "--unlock", "--components=secrets"],
    { env },
  );
  keyring.stdin.end("password");
  const ask = (...args) =>
    spawnSync(
      "dbus-send",
      [
        "--session",
        "--print-reply",
        "--dest=org.freedesktop.secrets",
        "/org/freedesktop/secrets",
        ...args,
      ],
      { env, encoding: "utf8" },
    ).stdout;
  const service = "org.freedesktop.Secret.Service";
  await until(() => ask(`${service}.ReadAlias`, "string:default").includes("login"), "the keyring");
  const lock = () =>
    ask(`${service}.Lock`, "array:objpath:/org/freedesktop/secrets/collection/login");
  const entries = () =>
    ask(`${service}.SearchItems`, "dict:string:string:service,Orca").match(/object path/g)
      ?.length ?? 0;
  return { w, keyring, lock, entries };
}

describe("the OS key store", () => {
  before(function () {
    needsLinux(this);
    for (const program of ["dbus-daemon", "dbus-send", "gnome-keyring-daemon"])
      needsProgram(this, program);
  });

  const keyUsed = async (w, env) => {
    await w.ok(["exec", "hi"], { env });
    return w.steps().at(-1).headers.authorization.slice(7);
  };

  it("takes the key out of the home, gives it to a daemon with no desktop, and keeps homes apart", async () => {
    const { w, entries } = await worldWithKeyring();
    w.write(authOf(w), JSON.stringify({ DEEPSEEK_API_KEY: KEY, UNUSED_KEY: "kept" }));
    expect(await keyUsed(w)).to.equal(KEY);
    expect((await w.run(["login"], { stdin: SAVED })).err).to.equal(
      "Saved the key for deepseek in the OS key store.\n",
    );
    expect(JSON.parse(w.read(authOf(w)))).to.deep.equal({ UNUSED_KEY: "kept" });

    const other = { ORCA_HOME: join(w.home, "other") };
    w.write(join(other.ORCA_HOME, "config.toml"), w.read(join(w.orcaHome, "config.toml")));
    await w.ok(["login"], { stdin: "the-other-homes-key", env: other });
    expect(entries()).to.equal(2);

    await w.ok(["daemon", "stop"]);
    expect(await keyUsed(w, { DBUS_SESSION_BUS_ADDRESS: undefined })).to.equal(SAVED);
    expectNowhereUnder(w.orcaHome, SAVED);
    expect(await w.ok(["doctor"])).to.include("from the OS key store");

    await w.ok(["login", "--remove"]);
    expect(entries()).to.equal(1);
    expect((await w.run(["exec", "hi"])).err).to.include("There is no API key");
  });

  it("has its keys masked in a run that uses another, and is closed to sandboxed commands", async () => {
    const read = `const { Entry } = require("${packageRoot}/node_modules/@napi-rs/keyring");
      const entry = new Entry("Orca", process.argv[2], { linux: { store: "secret-service" } });
      console.log("length", entry.getPassword().length);`;
    let account;
    const script = inOrder(
      bash("cat notes.txt"),
      () => bash(`node read.cjs '${account}'`),
      say("done"),
    );
    const { w } = await worldWithKeyring({
      script,
      files: { "notes.txt": `it is ${SAVED}\n`, "read.cjs": read },
    });
    account = `DEEPSEEK_API_KEY in ${w.orcaHome}`;
    await w.ok(["login"], { stdin: SAVED });
    const outside = execFileSync("node", ["read.cjs", account], { cwd: w.cwd, env: w.env });
    expect(String(outside)).to.equal(`length ${SAVED.length}\n`);

    await w.ok(["daemon", "stop"]);
    expect(await keyUsed(w, { DEEPSEEK_API_KEY: KEY })).to.equal(KEY);
    const [shown, asked] = w.results();
    expect(shown).to.include("it is [orca").and.not.include(SAVED);
    expect(asked)
      .to.match(/Platform|DBus|secure storage/i)
      .and.not.match(/length \d/);
  });

  it("gives way to auth.json while it is locked, and says so", async () => {
    const { w, lock } = await worldWithKeyring();
    await w.ok(["login"], { stdin: SAVED });
    await w.ok(["daemon", "stop"]);
    lock();
    const { code, err } = await w.run(["exec", "hi"]);
    expect(code).to.equal(1);
    expect(err).to.include("locked or out of reach").and.include("orca login");

    expect((await w.run(["login"], { stdin: KEY })).err).to.include(
      `so the key is in ${authOf(w)}`,
    );
    expect(await keyUsed(w)).to.equal(KEY);
  });

  it("holds up neither the daemon nor a run with a key of its own when it does not answer", async () => {
    const { w, keyring } = await worldWithKeyring();
    await w.ok(["login"], { stdin: SAVED });
    await w.ok(["daemon", "stop"]);
    kill(keyring.pid, "SIGSTOP");
    const waiting = w.run(["exec", "hi"]);
    expect(await keyUsed(w, { DEEPSEEK_API_KEY: KEY })).to.equal(KEY);
    expect((await waiting).err).to.include("locked or out of reach");

    kill(keyring.pid, "SIGCONT");
    expect(await keyUsed(w)).to.equal(SAVED);
  });

  it("is left alone by every other test, even where it is in reach", async () => {
    const { w, entries } = await worldWithKeyring();
    const plain = await createWorld();
    const env = { DBUS_SESSION_BUS_ADDRESS: w.env.DBUS_SESSION_BUS_ADDRESS };
    await plain.ok(["login"], { stdin: SAVED, env });
    expect([entries(), plain.read(authOf(plain)).includes(SAVED)]).to.deep.equal([0, true]);
  });
});
