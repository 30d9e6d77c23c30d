import { execFileSync } from "node:child_process";
import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { needsProgram } from "./support/processes.ts";
import { savedForms } from "./support/saved-forms.ts";
import { bash, call, inOrder } from "./support/script.ts";
import { createWorld, packageRoot, needsOwnDaemon, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const NOTE_START = "sh ${PLUGIN_ROOT}/start.sh '${PLUGIN_DATA}/started'";

function writePlugin(w, folder, name, more = {}) {
  const files = {
    "plugin.json": savedForms(JSON.stringify({ name, description: "d" }))[2][1],
    "skills/tip.md": "---\ndescription: PLUGIN-SKILL\n---\n",
    "hooks.json": JSON.stringify({ hooks: { session_start: [{ command: NOTE_START }] } }),
    "start.sh": 'echo PLUGIN-HOOK | tee "$1"',
    ...more,
  };
  for (const [file, content] of Object.entries(files)) w.write(join(folder, file), content);
}

async function marksOfRun(w, ...flags) {
  await w.ok(["exec", ...flags, "hi"]);
  const { text } = w.steps().at(-1);
  return text.match(/PLUGIN-\w+/g) ?? [];
}
const BOTH = ["PLUGIN-SKILL", "PLUGIN-HOOK"];

describe("orca plugin", () => {
  for (const [language, program] of [
    ["typescript", "node"],
    ["python", "python3"],
  ]) {
    it(`starts a plugin in ${language} whose skill, hook and MCP server work at once`, async function () {
      needsProgram(this, program);
      const w = await createWorld({
        script: inOrder(
          bash("git push --force"),
          call("mcp__words__count_words", { text: "one two three" }),
          call("read_skill", { id: "words" }),
        ),
      });
      await w.ok(["plugin", "init", "words", "--language", language]);
      expect(await w.json(["plugin", "validate", "words"])).to.deep.include({ skills: ["words"] });
      await w.ok(["plugin", "install", "words"]);
      await w.ok(["exec", "--yolo", "go"]);
      const [pushed, counted, skill] = w.results();
      expect(pushed).to.include("No forced pushes");
      expect(counted).to.include("3 words");
      expect(skill).to.include("count_words");
    });
  }

  it("answers in JSON when it starts, disables and uninstalls a plugin", async () => {
    const w = await createWorld();
    expect(await w.json(["plugin", "init", "p"])).to.deep.equal({ path: w.path("p") });
    await w.ok(["plugin", "install", "p"]);
    expect(await w.json(["plugin", "disable", "p"])).to.deep.equal({ name: "p", enabled: false });
    expect(await w.json(["plugin", "uninstall", "p", "--purge"])).to.deep.equal({ removed: "p" });
  });

  it("starts TypeScript that builds, and never over existing files", async () => {
    const w = await createWorld();
    await w.ok(["plugin", "init", "p"]);
    symlinkSync(join(packageRoot, "node_modules"), w.path("p/node_modules"));
    await w.ok(["-p", "p"], { command: join(packageRoot, "node_modules/.bin/tsc") });
    w.write("p/plugin.json", "mine");
    expect((await w.run(["plugin", "init", "p"])).code).to.equal(1);
    expect(w.read("p/plugin.json")).to.equal("mine");
  });

  it("installs, disables, enables and uninstalls, in a home with spaces and a $ in its path", async () => {
    needsOwnDaemon();
    const w = await createWorld();
    w.orcaHome = w.env.ORCA_HOME = join(w.home, "my $orca");
    w.configure("");
    const started = join(w.orcaHome, "plugin-data/p/started");
    writePlugin(w, "source", "p");
    await w.ok(["plugin", "install", "source"]);
    expect([await marksOfRun(w), w.has(started)]).to.deep.equal([BOTH, true]);
    expect(await marksOfRun(w, "--bare")).to.deep.equal([]);

    await w.ok(["plugin", "disable", "p"]);
    expect((await w.json(["plugin", "list"]))[0]).to.include({ name: "p", enabled: false });
    expect(await marksOfRun(w)).to.deep.equal([]);
    await w.ok(["plugin", "enable", "p"]);
    expect(await marksOfRun(w)).to.deep.equal(BOTH);

    await w.ok(["plugin", "uninstall", "p"]);
    expect([await marksOfRun(w), w.has(started)]).to.deep.equal([[], true]);
    await w.ok(["plugin", "uninstall", "p", "--purge"]);
    expect(w.has(started)).to.equal(false);
  });

  it("replaces a plugin only with --force, takes a git URL, and leaves a linked folder alone", async () => {
    const w = await createWorld();
    writePlugin(w, ".", "p");
    execFileSync("sh", ["-c", "git add -A && git commit -qm plugin"], { cwd: w.cwd, env: w.env });
    await w.ok(["plugin", "install", `file://${w.cwd}`]);
    expect((await w.run(["plugin", "install", "."])).err).to.include("--force");
    await w.ok(["plugin", "install", ".", "--link", "--force"]);
    w.write("start.sh", "echo PLUGIN-EDITED");
    expect(await marksOfRun(w)).to.include("PLUGIN-EDITED");
    await w.ok(["plugin", "uninstall", "p"]);
    expect(w.has("plugin.json")).to.equal(true);
    expect(readdirSync(join(w.orcaHome, "plugins"))).to.deep.equal([]);
  });

  it("refuses a faulty plugin or an unknown name in one line", async () => {
    const w = await createWorld();
    const faults = [
      [{ "plugin.json": '{"name": "../up", "description": "d"}' }, /name must match/],
      [{ "plugin.json": '{\n"name": "p",\n}' }, /plugin\.json, line 3/],
      [{ "hooks.json": '[{"event": "Stop", "command": "x"}]' }, /event must be one of/],
      [{ "mcp.json": '{"mcpServers": {"s": {}}}' }, /"s": it has no command/],
      [{ "mcp.json": '{"s": {"command": "${PLUGIN_ROOT}/gone.js"}}' }, /needs gone\.js/],
      [{ "skills/tip.md": "text" }, /tip\.md.*description/],
    ];
    const refusals = [
      [["install", "nowhere"], /nowhere.*does not exist/],
      [["validate"], /no plugin\.json/],
      [["enable", "ghost"], /no plugin named "ghost"/],
      [["uninstall", ".."], /No plugin named/],
      ...faults.map(([files, cause], n) => {
        writePlugin(w, `p${n}`, "p", files);
        return [["install", `p${n}`], cause];
      }),
    ];
    for (const [args, cause] of refusals) {
      const { code, err } = await w.run(["plugin", ...args]);
      expect([code, err.trimEnd().split("\n").length], err).to.deep.equal([1, 1]);
      expect(err).to.match(cause);
    }
    expect(await w.json(["plugin", "list"])).to.deep.equal([]);
  });

  it("names a plugin that broke after its install, and the rest keep working", async () => {
    const w = await createWorld();
    writePlugin(w, join(w.orcaHome, "plugins/good"), "good");
    writePlugin(w, join(w.orcaHome, "plugins/bad"), "bad", { "hooks.json": "{" });
    expect((await w.run(["exec", "hi"])).err).to.match(/plugins\/bad: hooks\.json/);
    expect(await marksOfRun(w)).to.deep.equal(BOTH);
  });

  it("runs a project's plugin only as it was confirmed", async () => {
    const w = await createWorld();
    writePlugin(w, ".orca/plugins/p", "p");
    expect(await marksOfRun(w)).to.deep.equal([]);
    await w.ok(["trust", "add"]);
    expect(await marksOfRun(w)).to.deep.equal(BOTH);
    w.write(".orca/plugins/p/start.sh", "echo PLUGIN-CHANGED");
    expect(await marksOfRun(w)).to.deep.equal(["PLUGIN-SKILL"]);
  });
});
