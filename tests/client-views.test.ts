import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { expect } from "chai";
import { MASK } from "../daemon/src/policy/secrets.ts";
import { everything, serversToml } from "./support/mcp.ts";
import { savedForms } from "./support/saved-forms.ts";
import { bash, call, inOrder, rejection, say, until } from "./support/script.ts";
import { KEY, createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const SECRET = "q8Zr2LmX0vB7tK4wN9yD";
const deny = (pattern) =>
  `[[permissions.rules]]\ntool = "read_file"\npattern = "${pattern}"\ndecision = "deny"\n`;

async function opened(options, settings) {
  const w = await createWorld(options);
  const client = await w.client();
  return { w, client, sessionId: await client.open(settings), site: { cwd: w.cwd, env: w.env } };
}

describe("files for a client with no disk", () => {
  it("are read in any saved form, with secrets masked, unless they are kept from view", async () => {
    const { w, client, sessionId } = await opened({
      config: deny("private"),
      files: {
        ".env": `API_TOKEN=${SECRET}\n`,
        "src/copy.txt": `a ${SECRET} b ${KEY}`,
        "private/plan.txt": "x",
        binary: `${"x".repeat(9000)}\0`,
      },
    });
    const read = (path) => client.request("file/read", { sessionId, path });
    expect((await read("src/copy.txt")).text).to.equal(`a ${MASK} b ${MASK}`);
    expect((await read(w.path(".env"))).text).to.equal(`API_TOKEN=${MASK}\n`);
    expect(await read("binary")).to.deep.equal({ size: 9001 });
    for (const [form, bytes] of savedForms(`é ${SECRET}\n`)) {
      w.write("saved", bytes);
      expect((await read("saved")).text.trim(), form).to.equal(`é ${MASK}`);
    }

    w.write("large", Buffer.alloc(2 * 2 ** 20 + 1));
    w.write("../outside", "x");
    symlinkSync("private/plan.txt", w.path("to-private"));
    symlinkSync("../outside", w.path("to-outside"));
    execFileSync("mkfifo", [w.path("pipe")]);
    for (const [path, cause] of [
      ["private/plan.txt", "a rule"],
      ["private/missing", "a rule"],
      ["to-private", "a rule"],
      ["../outside", "outside"],
      ["to-outside", "outside"],
      ["large", "2 MiB"],
      ["pipe", "not a regular file"],
      ["src", "not a regular file"],
      ["missing", "There is no"],
      ["a\0b", "NUL"],
    ])
      expect((await rejection(read(path))).message, path).to.include(cause);
  });

  it("are listed without what is denied or hidden, up to a limit", async () => {
    const files = { "private/plan.txt": "x", "src/a.ts": "", "src/b.key": "" };
    const { w, client, site } = await opened({ config: deny("private") + deny("*.key"), files });
    const list = (more) => client.request("folder/list", { ...site, ...more });
    const names = async (more) => (await list(more)).entries.map(({ name }) => name);
    symlinkSync("private", w.path("to-private"));
    symlinkSync("src", w.path("to-src"));
    expect((await list()).entries.map(({ name, kind }) => `${kind} ${name}`)).to.deep.equal([
      "folder .git",
      "file README.md",
      "folder src",
      "link to-src",
    ]);
    expect(await names({ path: "to-src" })).to.deep.equal(["a.ts"]);
    expect((await rejection(list({ path: "private" }))).message).to.include("a rule");
    expect((await rejection(list({ path: "README.md" }))).message).to.include("not a folder");

    w.write("../home/.ssh/id_rsa", "x");
    w.write("../home/notes.txt", "x");
    expect(await names({ cwd: w.home }))
      .to.include("notes.txt")
      .and.not.include(".ssh");
    const sessionId = await client.open({ cwd: w.home });
    const hidden = client.request("file/read", { sessionId, path: ".ssh/id_rsa" });
    expect((await rejection(hidden)).message).to.include("hidden");

    for (let n = 0; n <= 5000; n++) w.write(`many/${n}`, "");
    const { entries, truncated } = await list({ path: "many" });
    expect([entries.length, truncated]).to.deep.equal([5000, true]);
  });
});

describe("the two sides of a changed file", () => {
  it("are whole and masked, for the session or its last turn", async () => {
    const edit = (old_text, new_text) => call("edit", { path: "a.txt", old_text, new_text });
    const { w, client, sessionId } = await opened(
      {
        files: { "a.txt": `one\n${SECRET}\n`, ".env": `API_TOKEN=${SECRET}\n`, later: "x" },
        script: inOrder(
          edit("one", "two"),
          bash("rm .env; echo new >new.txt; echo y >later; head -c 3000000 /dev/zero >large"),
          say("done"),
          edit("two", "three"),
        ),
      },
      { mode: "full-auto" },
    );
    for (const turn of [1, 2]) {
      await client.prompt(sessionId, "go");
      await client.nth("turn.completed", turn);
    }
    const read = (path, of) => client.request("changes/read", { sessionId, path, of });
    const texts = (...args) =>
      read(...args).then(({ before, after }) => [before?.text, after?.text]);
    expect(await texts("a.txt")).to.deep.equal([`one\n${MASK}\n`, `three\n${MASK}\n`]);
    expect((await texts(w.path("a.txt"), "turn"))[0]).to.equal(`two\n${MASK}\n`);
    expect(await texts("new.txt")).to.deep.equal([undefined, "new\n"]);
    expect(await texts(".env")).to.deep.equal([`API_TOKEN=${MASK}\n`, undefined]);
    expect((await rejection(read("README.md"))).code).to.equal(1003);
    expect((await rejection(read("large"))).message).to.include("2 MiB");
    w.configure(deny("later"));
    expect((await rejection(read("later"))).message).to.include("a rule");
  });
});

describe("slash commands", () => {
  it("come from skills, trusted workflows and MCP prompts, and run as they say", async () => {
    const skill = (name) => `---\ndescription: Does ${name}\n---\n${name}-BODY`;
    const { w, client, sessionId, site } = await opened({
      config: `[skills]\ndisabled = ["off"]\n${serversToml(everything)}`,
      files: {
        ".orca/skills/ship/SKILL.md": skill("ship"),
        ".orca/skills/off/SKILL.md": skill("off"),
        ".orca/workflows/sum.js":
          'export const meta = { name: "sum", description: "d" };\nexport default 1;',
      },
    });
    const list = async (more) =>
      (await client.request("command/list", { ...site, ...more })).commands;
    const [ship, ...others] = await list();
    expect([ship.name, ship.description, others]).to.deep.equal(["ship", "Does ship", []]);

    await w.ok(["trust", "add"]);
    const prompt = await until(
      async () =>
        (await list({ sessionId, start: true })).find(
          ({ name }) => name === "mcp__all__args-prompt",
        ),
      "the server's prompts",
    );
    expect(prompt).to.include({ kind: "mcp-prompt", takes: "<city> [state]" });
    for (const [index, command] of [ship, prompt].entries()) {
      await client.prompt(sessionId, `${command.prompt} Lisbon`);
      await client.nth("turn.completed", index + 1);
    }
    expect(JSON.stringify(w.steps()[1].body))
      .to.include("ship-BODY")
      .and.include("weather in Lisbon");

    const [saved, ...rest] = await list({ sessionId: await client.open({ bare: true }) });
    expect([saved.name, rest]).to.deep.equal(["workflow:sum", []]);
    const { runId } = await client.request("workflow/run", { sessionId, name: saved.workflow });
    expect((await client.request("workflow/wait", { runId })).task.status).to.equal("completed");
  });
});

describe("the schema of the settings", () => {
  it("has every key, and offers values that can be set and defaults that hold", async () => {
    const { client, sessionId, site } = await opened();
    const { schema, common } = await client.request("config/schema", {});
    expect(schema.properties.budget.properties.max_turns).to.deep.equal({
      type: "integer",
      minimum: 1,
    });
    const defaults = Object.fromEntries(common.map((each) => [each.key, each.default]));
    const { settings } = (await client.request("session/attach", { sessionId })).snapshot.state;
    expect(settings).to.include({ mode: defaults.mode, effort: defaults.reasoning_effort });
    expect(common.find(({ key }) => key === "theme").values).to.deep.equal([
      "auto",
      "dark",
      "light",
    ]);
    for (const { key, values } of common) {
      expect(values).to.include(defaults[key]);
      for (const value of values) {
        await client.request("config/set", { key, value });
        expect((await client.request("config/read", site)).values[key]).to.equal(value);
      }
    }
  });
});
