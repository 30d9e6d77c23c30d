// A scratch machine for one test: a home, a git repository, a fake model and the built `orca`.
import { execFileSync, spawn } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { constants } from "node:os";
import { dirname, join, resolve } from "node:path";
import { expect } from "chai";
import { Client, findDaemon, reachDaemon } from "#protocol";
import { afterTest } from "./cleanup.ts";
import { startModelServer } from "./model-server.ts";
import { kill } from "./processes.ts";
import { endProcesses, orcaBin, packageRoot, removeScratch, scratchFolder } from "./scratch.ts";
import { inOrder, say, until } from "./script.ts";
import { borrowPlace, returnPlace, testClient } from "./shared-daemon.ts";

export { orcaBin, packageRoot };
export { needsOwnDaemon, shareDaemon } from "./shared-daemon.ts";
export const KEY = "sk-test-5d41402abc4b2a76b9719d911017c592";

/** A scripted call to a tool that the request does not list goes through `call_tool`. */
function routed(reply, request) {
  const route = ({ name, args }) =>
    request.tools.includes(name) || !request.tools.includes("call_tool")
      ? { name, args }
      : { name: "call_tool", args: { name, arguments: args } };
  return reply.calls ? { ...reply, calls: reply.calls.map(route) } : reply;
}

/**
 * `script` answers the agent's requests, and `side` those without tools (memory, recaps).
 * `config` is the user's config.toml, or a function of the fake model's URL.
 */
export async function createWorld({
  script = inOrder(),
  side = () => say("[]"),
  files = {},
  config = "",
  git = true,
} = {}) {
  const model = await startModelServer(async (request) =>
    request.tools.length > 0 ? routed(await script(request), request) : side(request),
  );
  const world = new World(model, borrowPlace());
  afterTest(() => world.destroy());
  world.configure(typeof config === "function" ? config(model.url) : config);
  world.write(join(world.home, ".gitconfig"), "[user]\nname = test\nemail = test@example.com\n");
  for (const [name, content] of Object.entries({ "README.md": "sample\n", ...files }))
    world.write(name, content);
  // One fork of this large process, and no `git maintenance` after the commit.
  const setUp = "git init -qb main && git add -A && git -c maintenance.auto=false commit -qm start";
  if (git) execFileSync("sh", ["-c", setUp], { cwd: world.cwd, env: world.env });
  // So that a test meets the same whether it runs alone or after others.
  if (world.shared?.uses === 1) (await connect(world.env)).close();
  return world;
}

export function builtInstall() {
  const build = JSON.parse(readFileSync(join(packageRoot, "dist/build.json"), "utf8"));
  return { packageRoot, build };
}

/** The typed client, on the daemon of the home that `env` names. */
export function connect(env) {
  const options = { install: builtInstall(), env };
  return Client.open((info) => reachDaemon(options, info), "test", "1");
}

class World {
  clients = [];

  constructor(model, shared) {
    const root = shared?.root ?? scratchFolder();
    this.shared = shared;
    this.root = root;
    this.model = model;
    this.home = join(root, "home");
    this.orcaHome = join(this.home, ".orca");
    // A daemon remembers a workspace by its path.
    this.cwd = join(root, `repo${shared?.uses ?? ""}`);
    this.env = {
      PATH: process.env.PATH,
      HOME: this.home,
      LANG: "C.UTF-8",
      SHELL: "/bin/bash",
      DEEPSEEK_API_KEY: KEY,
      ORCA_BASE_URL: model.url,
      // A scratch home does not keep a test from the user's own key store.
      ORCA_KEY_STORE: "file",
    };
  }

  path = (name) => resolve(this.cwd, name);
  has = (name) => existsSync(this.path(name));
  read = (name, encoding = "utf8") => readFileSync(this.path(name), encoding);
  git = (...args) => execFileSync("git", args, { cwd: this.cwd, env: this.env, encoding: "utf8" });
  /** The requests of the agent loop. */
  steps = () => this.model.requests.filter((request) => request.tools.length > 0);
  /** The tool results in the latest of them. */
  results = () => this.steps().at(-1).results;

  write(name, content) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), content);
  }

  /** Replaces the user's config.toml. No test may reach the price list's host. */
  configure(toml) {
    const pricing = toml.includes("[pricing]") ? "" : "\n[pricing]\nrefresh = false\n";
    this.write(join(this.orcaHome, "config.toml"), toml + pricing);
  }

  /** Starts `orca`; await it for `{code, out, err}`. `stdin` is a text, or true to leave it open. */
  run(args, { stdin, env, cwd = this.cwd, command = orcaBin } = {}) {
    const stdio = [stdin === undefined ? "ignore" : "pipe", "pipe", "pipe"];
    const child = spawn(command, args, { cwd, env: { ...this.env, ...env }, stdio });
    child.stdin?.on("error", () => {});
    if (stdin !== undefined && stdin !== true) child.stdin.end(stdin);
    const seen = { out: "", err: "" };
    child.stdout.setEncoding("utf8").on("data", (text) => (seen.out += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (seen.err += text));
    const ended = new Promise((done, fail) => {
      child.on("error", fail);
      child.on("close", (code, signal) =>
        done({ code: code ?? 128 + constants.signals[signal], ...seen }),
      );
    });
    return Object.assign(ended, { child, seen });
  }

  /** The stdout of a run that must succeed. */
  async ok(args, options) {
    const { code, out, err } = await this.run(args, options);
    expect(
      code,
      `orca ${args.join(" ")}\n${err}${out.slice(-500)}${this.model.refusals.join("\n")}`,
    ).to.equal(0);
    return out;
  }

  async json(args, options) {
    return JSON.parse(await this.ok([...args, "--json"], options));
  }

  /** Runs `exec --json`. `of(type)` gives the payloads of one type, and `end` the last. */
  async exec(args, options) {
    const { code, out, err } = await this.run(["exec", "--json", ...args], options);
    const events = out
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line));
    const of = (type) =>
      events.filter((event) => event.type === type).map((event) => event.payload);
    return { code, err, events, of, end: events.at(-1).payload };
  }

  /** The typed client, with a record of its session events and shorthands for common requests. */
  async client() {
    const client = await connect(this.env);
    this.clients.push(client);
    const events = [];
    client.on("session/event", (event) => events.push(event));
    const of = (type) =>
      events.filter((event) => event.type === type).map((event) => event.payload);
    return Object.assign(client, {
      events,
      of,
      nth: (type, n = 1) => until(() => of(type)[n - 1], `${type} number ${n}`),
      prompt: (sessionId, text, more = {}) =>
        client.request("turn/start", { sessionId, input: [{ type: "text", text }], ...more }),
      /** Makes a session and attaches to it. */
      open: async (settings = {}) => {
        const { sessionId } = await client.request("session/create", {
          cwd: this.cwd,
          env: this.env,
          ...settings,
        });
        await client.request("session/attach", { sessionId });
        return sessionId;
      },
    });
  }

  async killDaemon() {
    const link = await findDaemon({ env: this.env }, testClient);
    const { connection, hello } = link ?? expect.fail("No daemon runs.");
    connection.close();
    kill(hello.daemon.pid);
  }

  closeClients() {
    for (const client of this.clients.splice(0)) client.close();
  }

  /** Ends every process of this world at once. */
  reboot() {
    this.closeClients();
    endProcesses(this.env);
  }

  async destroy() {
    this.closeClients();
    if (!this.shared || !(await returnPlace(this.shared))) await removeScratch(this.root);
    await this.model.close();
  }
}
