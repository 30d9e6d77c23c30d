import { chmodSync, lstatSync, mkdirSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { afterTest } from "./support/cleanup.ts";
import { startModelServer } from "./support/model-server.ts";
import { savedForms } from "./support/saved-forms.ts";
import { inOrder, rejection } from "./support/script.ts";
import { KEY, createWorld, orcaBin, needsOwnDaemon, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const userFile = (w, name = "config.toml") => join(w.orcaHome, name);

async function expectRefusal(w, args, ...causes) {
  const { code, out, err } = await w.run(args);
  expect([code, out], err).to.deep.equal([1, ""]);
  expect(err.trimEnd().split("\n"), err).to.have.length(1);
  for (const cause of causes) expect(err).to.match(cause);
}

describe("configuration", () => {
  it("answers in JSON when it sets a key, unsets it or names its file", async () => {
    const w = await createWorld();
    expect([
      await w.json(["config", "set", "theme", "dark"]),
      await w.json(["config", "unset", "theme"]),
      await w.json(["config", "path"]),
    ]).to.deep.equal([{ key: "theme" }, { key: "theme", removed: true }, { path: userFile(w) }]);
  });

  it("takes a flag over the environment, over a trusted project, over the user's file", async () => {
    const w = await createWorld({
      config: 'reasoning_effort = "low"',
      files: { ".orca/config.toml": 'reasoning_effort = "high"' },
    });
    await w.ok(["exec", "untrusted"]);
    await w.ok(["trust", "add"]);
    await w.ok(["exec", "trusted"]);
    const env = { DEEPSEEK_REASONING_EFFORT: "max" };
    await w.ok(["exec", "environment"], { env });
    await w.ok(["exec", "--effort", "low", "flag"], { env });
    const efforts = w.steps().map(({ body }) => body.reasoning_effort);
    expect(efforts).to.deep.equal(["low", "high", "max", "low"]);
  });

  it("ignores what only the user may set in a project's file, and adds its lists to theirs", async () => {
    const rule = (tool, decision) =>
      `[[permissions.rules]]\ntool = "${tool}"\ndecision = "${decision}"\n`;
    const project = [
      'mode = "full-auto"\napi_key = "sk-of-the-project"\npass_env = ["DEEPSEEK_API_KEY"]',
      'notify_command = "true"\n[sandbox]\nwritable = ["/"]\nhosts = ["example.com"]',
      '[plugins]\ndisabled = ["guard"]',
      rule("bash", "allow") + rule("edit", "deny"),
    ].join("\n");
    const w = await createWorld({
      config: rule("grep", "prompt"),
      files: { ".orca/config.toml": project },
    });
    await w.ok(["trust", "add"]);
    const { out, err } = await w.run(["config", "--json"]);
    const { permissions, ...rest } = JSON.parse(out);
    expect(permissions.rules.map(({ tool }) => tool)).to.deep.equal(["grep", "edit"]);
    expect(Object.keys(rest)).to.have.members(["base_url", "key_store", "pricing", "sandbox"]);
    expect(rest.sandbox).to.deep.equal({});
    for (const key of [
      "mode",
      "api_key",
      "pass_env",
      "sandbox.writable",
      "sandbox.hosts",
      "plugins",
    ])
      expect(err).to.include(key);
  });

  it("lets a project tighten the user's config, and warns where it would loosen it", async () => {
    const project =
      'auto_memory = true\n[budget]\nmax_turns = 1\n[sandbox]\nnetwork = false\nhidden = ["b"]';
    const w = await createWorld({
      config: 'auto_memory = false\n[sandbox]\nhidden = ["a"]',
      files: { ".orca/config.toml": project },
    });
    await w.ok(["trust", "add"]);
    const { out, err } = await w.run(["config", "--json"]);
    expect(JSON.parse(out)).to.deep.include({
      auto_memory: false,
      budget: { max_turns: 1 },
      sandbox: { network: false, hidden: ["a", "b"] },
    });
    expect(err).to.include("ignored auto_memory, since a project can only tighten your config.");
  });

  it("lets a project choose a model, but not of another provider than the user's", async () => {
    const project = '[roles]\nlight = "deepseek-flash"\nmid = "ollama/big"';
    const w = await createWorld({ files: { ".orca/config.toml": project } });
    await w.ok(["trust", "add"]);
    expect((await w.json(["config"])).roles).to.deep.equal({ light: "deepseek-flash" });
    const { roles } = await w.json(["config"], { env: { ORCA_MODEL: "ollama/small" } });
    expect(roles).to.deep.equal({ mid: "ollama/big" });
  });

  it("reads the file in every form that editors save", async () => {
    const w = await createWorld();
    const toml = '# é\nnotify_command = """\nhé\nllo"""\ntheme = "dark"\n';
    for (const [form, bytes] of savedForms(toml)) {
      w.write(userFile(w), bytes);
      expect(await w.json(["config"]), form).to.include({
        notify_command: "hé\nllo",
        theme: "dark",
      });
    }
  });

  it("names the file and the line or key of a fault, before any request", async () => {
    const w = await createWorld();
    const faults = [
      ['model = "auto"\nmode = = 3', /config\.toml, line 2/],
      ["mode = “plan”", /line 1.*curly quote/],
      ['mode = "fast"', /config\.toml: mode must be one of plan, suggest/],
      ['[budget]\nmax_turns = "many"', /budget\.max_turns must be integer/],
      ['[sandbox]\nnetwork = "off"', /sandbox\.network must be one of listed, true, false/],
      ['[sandbox]\nhosts = ["a.example", "*"]', /"\*" in sandbox\.hosts is not a host\. Write/],
      ['[[hooks]]\nevent = "on_save"\ncommand = "true"', /hooks\.0\.event must be one of/],
      [`# ${"x".repeat(1024 * 1024)}`, /config\.toml.*limit of 1024 KiB/],
    ];
    for (const [toml, cause] of faults) {
      w.configure(toml);
      await expectRefusal(w, ["exec", "hi"], cause);
    }
    w.configure("");
    const { err } = await w.run(["exec", "hi"], { env: { ORCA_MODE: "fast" } });
    expect(err).to.match(/ORCA_MODE.*must be one of/);
    expect(w.model.requests).to.have.length(0);
  });

  it("never quotes a key from a line that it cannot parse", async () => {
    const w = await createWorld({ config: "api_key = sk-unquoted-0123456789" });
    const { err } = await w.run(["exec", "hi"]);
    expect(err).to.include("line 1").and.not.include("sk-unquoted");
  });

  it("warns of an unknown key, suggests the nearest, and runs", async () => {
    const w = await createWorld({ config: "[budget]\nmax_turn = 3" });
    const { code, err } = await w.run(["exec", "hi"]);
    expect(code).to.equal(0);
    expect(err).to.include('unknown key "budget.max_turn". Did you mean "budget.max_turns"?');
  });
});

describe("orca config", () => {
  it("sets, shows and removes values by their type", async () => {
    const w = await createWorld();
    await w.ok(["config", "set", "budget.max_turns", "7"]);
    await w.ok(["config", "set", "notify_command", "123"]);
    await w.ok(["config", "set", "sandbox.writable", '["~/a", "/b"]']);
    await w.ok(["config", "set", 'models."gpt-5.1".context_window', "1000"]);
    expect(await w.json(["config"])).to.deep.include({
      budget: { max_turns: 7 },
      notify_command: "123",
      sandbox: { writable: ["~/a", "/b"] },
      models: { "gpt-5.1": { context_window: 1000 } },
    });
    expect(await w.ok(["config", "get", "budget.max_turns"])).to.equal("7\n");
    await w.ok(["config", "unset", "budget.max_turns"]);
    await expectRefusal(w, ["config", "get", "budget.max_turns"], /is not set/);
    expect(await w.ok(["config", "path"])).to.equal(`${userFile(w)}\n`);
  });

  it("changes nothing but the value: not comments, encoding, line ends or a link", async () => {
    const w = await createWorld();
    const text = (theme) => `# mine\ntheme = "${theme}" # why\n\n[budget]\nmax_turns = 3\n`;
    const real = join(w.home, "dotfiles/orca.toml");
    rmSync(userFile(w));
    symlinkSync(real, userFile(w));
    const wanted = new Map(savedForms(text("light")));
    for (const [form, bytes] of savedForms(text("dark"))) {
      w.write(real, bytes);
      await w.ok(["config", "set", "theme", "light"]);
      expect(w.read(real, "hex"), form).to.equal(wanted.get(form).toString("hex"));
    }
    expect(lstatSync(userFile(w)).isSymbolicLink()).to.equal(true);
  });

  it("refuses a wrong key or value, and leaves the file as it was", async () => {
    const w = await createWorld({ config: "# mine" });
    const before = w.read(userFile(w));
    await expectRefusal(w, ["config", "set", "modle", "x"], /Did you mean "model"/);
    await expectRefusal(w, ["config", "set", "mode", "fast"], /must be one of/);
    await expectRefusal(w, ["config", "set", "budget.max_turns", "0"], />= 1/);
    await expectRefusal(w, ["config", "set", "models.__proto__.context_window", "1"], /key/);
    expect(w.read(userFile(w))).to.equal(before);
  });

  it("saves no model that would fail later sessions, and takes those that DeepSeek lists", async () => {
    const w = await createWorld();
    const listing = await startModelServer(inOrder(), { models: ["house-model"] });
    afterTest(() => listing.close());
    const client = await w.client();
    const site = { cwd: w.cwd, env: { ...w.env, ORCA_BASE_URL: listing.url } };
    const set = (key, value, more = site) => client.request("config/set", { key, value, ...more });
    const before = w.read(userFile(w));
    for (const [key, value, cause, more] of [
      ["model", "house-model", "deepseek/house-model", {}],
      ["model", "house-model", "gave no list", { ...site, env: {} }],
      ["model", "claude-x", "PROVIDER/claude-x"],
      ["roles.light", "claude-x", "PROVIDER/claude-x"],
      ["roles", '{ vision = "antropic/claude-x" }', 'no provider "antropic"'],
      ["model", "anthropic/", "names no model"],
    ])
      expect((await rejection(set(key, value, more))).message).to.include(cause);
    expect(w.read(userFile(w))).to.equal(before);

    for (const name of ["auto", "deepseek-v9", "deepseek/own", "anthropic/claude-x", "house-model"])
      await set("model", name);
    await set("roles.light", "house-model", {});
    expect(await w.json(["config"])).to.deep.include({
      model: "house-model",
      roles: { light: "house-model" },
    });
  });

  it("takes a bare name that DeepSeek lists, on a daemon that has not asked it yet", async () => {
    needsOwnDaemon();
    const w = await createWorld();
    const listing = await startModelServer(inOrder(), { models: ["house-model"] });
    afterTest(() => listing.close());
    await w.ok(["config", "set", "model", "house-model"], { env: { ORCA_BASE_URL: listing.url } });
    await expectRefusal(w, ["config", "set", "model", "claude-x"], /PROVIDER\/claude-x/);
    expect(await w.json(["config", "get", "model"])).to.equal("house-model");
  });

  it("warns of a misspelt provider, goes on, and lets it be mended", async () => {
    const w = await createWorld({ config: 'model = "antropic/x"\n[roles]\nlight = "opnai/y"' });
    const { code, out, err } = await w.run(["config", "list"]);
    expect([code, out.split("\n")[0]]).to.deep.equal([0, 'model = "antropic/x"']);
    expect(err).to.match(/model: There is no provider "antropic".*\n.*roles.light: .*"opnai"/);
    w.configure("model = 5");
    await w.ok(["config", "set", "model", "anthropic/x"]);
    expect((await w.run(["config", "list"])).err).to.equal("");
  });

  it("mends a wrong value, and loses none of several changes made at once", async () => {
    const w = await createWorld({ config: 'mode = "fast"' });
    await w.ok(["config", "set", "mode", "plan"]);
    const client = await w.client();
    const roles = {
      light: "openai/a",
      fallback: "openai/b",
      vision: "openai/c",
      supervisor: "auto",
    };
    await Promise.all(
      Object.entries(roles).map(([role, value]) =>
        client.request("config/set", { key: `roles.${role}`, value }),
      ),
    );
    expect(await w.json(["config"])).to.deep.include({ mode: "plan", roles });
  });

  it("hides keys and headers", async () => {
    const config = (url) =>
      `api_key = "sk-in-the-file-0123"\n[providers.p]\napi = "chat"\nbase_url = "${url}"\nheaders = { X-Token = "hunter2" }`;
    const w = await createWorld({ config });
    expect(await w.ok(["config"]))
      .to.include("api_key")
      .and.not.match(/sk-in-the-file|hunter2/);
  });
});

describe("orca login", () => {
  const env = { DEEPSEEK_API_KEY: undefined };

  it("is what a run without a key points to, and saves a key that only the user can read", async () => {
    const w = await createWorld();
    const refused = await w.run(["exec", "hi"], { env });
    expect(refused.code).to.equal(1);
    expect(refused.err).to.include("orca login");

    await w.ok(["login"], { env, stdin: Buffer.from(`\uFEFF${KEY}\r\n`, "utf16le") });
    expect(statSync(userFile(w, "auth.json")).mode & 0o777).to.equal(0o600);
    await w.ok(["exec", "hi"], { env });
    expect(w.steps()[0].headers.authorization).to.equal(`Bearer ${KEY}`);

    await w.ok(["login", "--remove"], { env });
    expect(w.read(userFile(w, "auth.json"))).to.not.include(KEY);
  });

  it("keeps the saved key when the new one is empty or no key", async () => {
    const w = await createWorld();
    await w.ok(["login"], { env, stdin: KEY });
    for (const stdin of ["\n", "two words", "x".repeat(100_000)]) {
      const { code, err } = await w.run(["login"], { env, stdin });
      expect([code, err.includes("Nothing was saved")], err).to.deep.equal([1, true]);
    }
    expect(JSON.parse(w.read(userFile(w, "auth.json")))).to.deep.equal({ DEEPSEEK_API_KEY: KEY });
  });

  it("does not repeat a key given as an argument, and says when the environment wins", async () => {
    const w = await createWorld();
    expect((await w.run(["login", "sk-on-the-line"])).err).to.not.include("sk-on-the-line");
    const { err } = await w.run(["login"], { stdin: "sk-another-0123456789" });
    expect(err).to.include("DEEPSEEK_API_KEY is set");
  });
});

describe("orca doctor", () => {
  const withStatus = ({ checks }, status) => checks.filter((check) => check.status === status);

  it("passes a sound set-up without a request, and warns of an open auth.json", async () => {
    const w = await createWorld();
    w.write(userFile(w, "auth.json"), "{}");
    chmodSync(userFile(w, "auth.json"), 0o644);
    const report = await w.json(["doctor"]);
    expect(JSON.stringify(withStatus(report, "warning"))).to.include("open to other users");
    expect(JSON.stringify(report)).to.not.include(KEY);
    expect([...w.model.requests, ...w.model.listings]).to.have.length(0);
  });

  it("exits 1 without a key, and with a broken config", async () => {
    const w = await createWorld();
    const failures = async (env) => {
      const { code, out } = await w.run(["doctor", "--json"], { env });
      return [code, ...withStatus(JSON.parse(out), "failed").map(({ name }) => name)];
    };
    expect(await failures({ DEEPSEEK_API_KEY: undefined })).to.deep.equal([1, "key"]);
    w.configure("mode = ");
    expect(await failures()).to.deep.equal([1, "config"]);
  });
});

describe("orca completion", () => {
  it("completes commands, subcommands and flags in bash", async () => {
    const w = await createWorld();
    const script = await w.ok(["completion"]);
    mkdirSync(w.path("bin"));
    symlinkSync(orcaBin, w.path("bin/orca"));
    w.env.PATH = `${w.path("bin")}:${w.env.PATH}`;
    const complete = async (line) => {
      const probe = `${script}
        COMP_WORDS=(${line}); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1))
        $(complete -p orca | sed 's/.*-F //; s/ .*//'); echo "\${COMPREPLY[*]}"`;
      return (await w.ok(["-c", probe], { command: "bash" })).trim();
    };
    expect(await complete("orca doc")).to.equal("doctor");
    expect(await complete("orca config uns")).to.equal("unset");
    expect(await complete("orca exec --max-tu")).to.equal("--max-turns");
  });
});
