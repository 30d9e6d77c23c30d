// Runs commands in each Linux backend, with no daemon. As root, it tries each as an ordinary user too.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { expect } from "chai";
import { afterTest } from "./cleanup.ts";
import { pathWithout } from "./path-without.ts";
import { kill, killAllWithHome, needsProgram, skipBecause } from "./processes.ts";
import { packageRoot } from "./world.ts";

const NOBODY = 65534;
const ownUid = process.getuid?.();
const users =
  ownUid === 0 ? { root: 0, "an ordinary user": NOBODY } : { "an ordinary user": ownUid };

/** Starts a TypeScript file of this folder, behind `prefix`, and waits for its first message. */
export async function startHelper(prefix, name, ...args) {
  const [program, ...rest] = [
    ...prefix,
    process.execPath,
    "--import",
    "tsx",
    join(packageRoot, "tests/support", name),
    ...args,
  ];
  const child = spawn(program, rest, { stdio: ["ignore", "inherit", "inherit", "ipc"] });
  await once(child, "message");
  const ask = async (question) => {
    child.send(question);
    return (await once(child, "message"))[0];
  };
  return { pid: child.pid, ask, stop: () => child.kill() };
}

function rigOf(backend, uid, prefixOf) {
  const identity = uid === ownUid ? {} : { uid, gid: uid };
  // Outside the temp folders, which are writable, and where another user can reach it.
  const root = join(
    ownUid === 0 ? "/var/cache" : join(homedir(), ".cache"),
    `orca-sandbox-${randomUUID().slice(0, 8)}`,
  );
  const path = (name) => join(root, name);
  const [home, repo] = [path("home"), path("repo")];
  // Not the whole PATH, which may lead into a home that is closed to the other user.
  const programs = `${dirname(process.execPath)}:/usr/bin:/bin:/usr/sbin`;
  const PATH = backend === "Landlock" ? path("bin") : programs;
  const env = { HOME: home, PATH, npm_config_update_notifier: "false" };
  let planner;

  function put(name, content = "") {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content);
    execFileSync("chown", ["-R", `${uid}`, path(name.split("/")[0])]);
  }
  const bare = (script) =>
    execFileSync("sh", ["-ec", script], {
      cwd: repo,
      env,
      encoding: "utf8",
      stdio: "pipe",
      ...identity,
    });

  /** Starts a program as the user, where the prefix leads. */
  function launch(argv, options) {
    const asUser =
      uid === ownUid ? [] : ["setpriv", `--reuid=${uid}`, `--regid=${uid}`, "--clear-groups"];
    const [program, ...args] = [...prefixOf(options.cwd), ...asUser, ...argv];
    const child = spawn(program, args, { ...options, detached: true });
    afterTest(() => kill(-Number(child.pid)));
    return child;
  }
  const beside = (argv, more = {}) => launch(argv, { cwd: repo, env: { ...env, ...more } });

  async function launchOf(script, options = {}) {
    const {
      mode = "auto-edit",
      workspace = repo,
      sandbox = {},
      more = {},
      frozen = [],
      sessionId = "one",
    } = options;
    const config = { home: join(home, ".orca"), sandbox };
    const setup = { sessionId, workspace, env: { ...env, ...more }, config };
    const planned = await planner.ask({ setup, mode, script, frozen });
    expect(planned.argv.some((word) => word.endsWith("/bwrap"))).to.equal(backend === "bubblewrap");
    return planned;
  }
  async function start(script, options = {}) {
    const { argv, env, ticket } = await launchOf(script, options);
    const child = launch(argv, { cwd: options.cwd ?? options.workspace ?? repo, env });
    const result = { child, ticket, out: "", ended: once(child, "close") };
    for (const stream of [child.stdout, child.stderr])
      stream.on("data", (text) => (result.out += text));
    return result;
  }
  async function run(script, options?) {
    const result = await start(script, options);
    const [code] = await result.ended;
    return { code, out: result.out, refused: await planner.ask({ ticket: result.ticket }) };
  }
  async function ok(script, options?) {
    const { code, out } = await run(script, options);
    expect(code, out).to.equal(0);
    return out;
  }

  before(async function () {
    needsProgram(this, "/usr/bin/python3");
    if (backend === "bubblewrap") needsProgram(this, "bwrap");
    if (spawnSync("test", ["-x", packageRoot], { cwd: "/", ...identity }).status !== 0)
      skipBecause(this, "the clone, which has the launcher, is closed to other users");
    put("home/.gitconfig", "[user]\nname = test\nemail = test@example.com\n");
    for (const name of [".ssh/id_test", ".netrc", ".orca/run/token"])
      put(`home/${name}`, "private-material");
    put("home/.orca/skills/a.md", "a skill");
    put("repo/sub/a");
    if (backend === "Landlock") pathWithout("bwrap", PATH, programs);
    symlinkSync(join(home, ".ssh"), join(home, "keys"));
    execFileSync("chown", [`${uid}`, root]);
    bare("git init -q && git add -A && git commit -qm start");
    planner = await startHelper(
      prefixOf(packageRoot),
      "sandbox-as.ts",
      `${uid}`,
      join(home, ".orca"),
      packageRoot,
    );
  });
  after(() => {
    planner?.stop();
    killAllWithHome(home);
    rmSync(root, { recursive: true, force: true });
  });

  return { backend, identity, path, put, bare, beside, launchOf, start, run, ok };
}

/** `prefixOf` gives, for a working folder, the words that go before the broker and each command. */
export function inEachSandbox(title, declare, prefixOf = (_cwd) => []) {
  for (const backend of process.platform === "linux" ? ["bubblewrap", "Landlock"] : []) {
    for (const [user, uid] of Object.entries(users))
      describe(`${title} under ${backend}, as ${user}`, () =>
        declare(rigOf(backend, uid, prefixOf)));
  }
}
