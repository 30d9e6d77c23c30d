// A scratch machine for one test: a home, a git repository, a fake model and the built `orca`.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  writeFileSync,
} from "node:fs";
import { rm } from "node:fs/promises";
import { constants, homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { expect } from "chai";
import { Client, reachDaemon } from "#protocol";
import { afterTest } from "./cleanup.ts";
import { startModelServer } from "./model-server.ts";
import { kill, killAllWithHome } from "./processes.ts";
import { inOrder, say, until } from "./script.ts";

export const packageRoot = fileURLToPath(new URL("../..", import.meta.url));
export const orcaBin = join(packageRoot, "bin/orca.cjs");
export const KEY = "sk-test-5d41402abc4b2a76b9719d911017c592";

/**
 * Outside the temp folder, which the sandbox leaves writable. Landlock is told of each folder beside
 * a home's parents, and fails if one has just gone, so each worker has a parent that stays.
 */
function scratchFolder() {
  const parent = join(homedir(), ".cache/orca-tests", process.env.MOCHA_WORKER_ID ?? "0");
  mkdirSync(parent, { recursive: true });
  return realpathSync(mkdtempSync(join(parent, "t")));
}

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
  const world = new World(scratchFolder(), model);
  afterTest(() => world.destroy());
  world.configure(typeof config === "function" ? config(model.url) : config);
  world.write(join(world.home, ".gitconfig"), "[user]\nname = test\nemail = test@example.com\n");
  for (const [name, content] of Object.entries({ "README.md": "sample\n", ...files }))
    world.write(name, content);
  if (git)
    for (const args of [
      ["init", "-qb", "main"],
      ["add", "-A"],
      ["commit", "-qm", "start"],
    ])
      world.git(...args);
  return world;
}

/** The typed client, on the daemon of the home that `env` names. */
export function connect(env) {
  const build = JSON.parse(readFileSync(join(packageRoot, "dist/build.json"), "utf8"));
  const options = { install: { packageRoot, build }, env };
  return Client.open((info) => reachDaemon(options, info), "test", "1");
}

class World {
  clients = [];

  constructor(root, model) {
    this.root = root;
    this.model = model;
    this.home = join(root, "home");
    this.orcaHome = join(this.home, ".orca");
    this.cwd = join(root, "repo");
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
    kill((await this.json(["daemon", "status"])).pid);
  }

  /** Ends every process of this world at once. */
  reboot() {
    for (const client of this.clients.splice(0)) client.close();
    if (process.platform !== "linux")
      spawnSync(orcaBin, ["daemon", "stop", "--force"], { env: this.env });
    killAllWithHome(this.home);
  }

  async destroy() {
    this.reboot();
    await this.model.close();
    // Chrome's helpers overwrite their environment, so they are not found, and write on for a moment.
    await rm(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}
