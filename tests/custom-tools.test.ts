import { join } from "node:path";
import { expect } from "chai";
import { needsProgram } from "./support/processes.ts";
import { savedForms } from "./support/saved-forms.ts";
import { call, expectOnlyGrowth, inOrder, say } from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const TEXT = '[schema.text]\ntype = "string"';
const toolFile = (name, command, { kind = "read", more = TEXT } = {}) =>
  `name = "${name}"\ndescription = "d"\naction_kind = "${kind}"\ncommand = '''${command} '''\n${more}\n`;
const put = (w, name, content) => w.write(join(w.orcaHome, "tools", `${name}.toml`), content);
const define = (w, name, ...rest) => put(w, name, toolFile(name, ...rest));
const specOf = (w, name) =>
  w.steps()[0].body.tools.find((tool) => tool.function.name === name).function;

describe("custom tools", () => {
  it("get their arguments as data, on stdin and, up to 64 KiB, in the environment, but no key", async () => {
    const texts = ["$(touch owned)", "x".repeat(200_000)];
    const w = await createWorld({ script: inOrder(...texts.map((text) => call("t", { text }))) });
    define(w, "t", 'echo "[$ORCA_TOOL_ARGS|$DEEPSEEK_API_KEY]" $(wc -c)');
    await w.ok(["exec", "--yolo", "go"]);
    expect(w.results().map((text) => text.trim())).to.deep.equal([
      '[{"text":"$(touch owned)"}|] 26',
      "[|] 200012",
    ]);
  });

  it("take a map of required properties or a JSON Schema, and refuse other arguments unrun", async () => {
    const w = await createWorld({
      script: inOrder(call("map", {}), call("full", { n: 0 }), call("full", {})),
    });
    define(w, "map", "echo RAN", { more: '[schema.type]\ntype = "string"' });
    const more = '[schema]\ntype = "object"\nproperties.n = { type = "integer", minimum = 1 }';
    define(w, "full", "echo RAN", { more });
    await w.ok(["exec", "--yolo", "go"]);
    expect(specOf(w, "map").parameters).to.deep.equal({
      type: "object",
      properties: { type: { type: "string" } },
      required: ["type"],
    });
    expect(w.results().map((text) => text.includes("RAN"))).to.deep.equal([false, false, true]);
  });

  it("report a failure or a timeout to the model, and the run goes on", async () => {
    const w = await createWorld({ script: inOrder(call("bad", {}), call("slow", {})) });
    define(w, "bad", "echo why >&2; exit 3", { more: "" });
    define(w, "slow", "sleep 309", { more: "timeout_ms = 200" });
    const { code, of } = await w.exec(["--yolo", "go"]);
    const [bad, slow] = of("tool.call.completed");
    expect([code, bad.status, bad.exit_code, slow.status]).to.eql([0, "failed", 3, "failed"]);
    expect(bad.output).to.include("why");
    expect(slow.output).to.match(/timed out/i);
  });

  it("run inside the sandbox, whatever their action_kind claims", async function () {
    needsProgram(this, "bwrap");
    const touch = (mark) => call("t", { text: mark });
    const w = await createWorld({ script: inOrder(touch("a"), say("one"), touch("b")) });
    define(w, "t", 'touch "$MARK" "../$MARK"');
    await w.ok(["exec", "go"], { env: { MARK: "a" } });
    await w.ok(["exec", "--plan", "go"], { env: { MARK: "b" } });
    expect(["a", "../a", "b", "../b"].filter(w.has)).to.deep.equal(["a"]);
    expect(w.results().at(-1)).to.include("sandbox, which may have stopped it");
  });

  it("ask or are refused by their action_kind", async () => {
    const script = ({ results }) => (results.length > 0 ? say("done") : call("t", { text: "" }));
    const w = await createWorld({ script });
    define(w, "t", "touch made", { kind: "write" });
    expect((await w.run(["exec", "--mode", "suggest", "go"])).code).to.equal(3);
    const { of } = await w.exec(["--plan", "go"]);
    expect([of("tool.call.completed")[0].status, w.has("made")]).to.deep.equal(["denied", false]);
  });

  it("obey a rule on their name, and have their changes undone like any other", async () => {
    const script = ({ results }) => (results.length > 0 ? say("done") : call("t", { text: "" }));
    const w = await createWorld({ script });
    define(w, "t", "touch made", { kind: "shell" });
    await w.ok(["exec", "--yolo", "go"]);
    expect(w.has("made")).to.equal(true);
    await w.ok(["undo"]);
    w.configure('[[permissions.rules]]\ntool = "t"\ndecision = "deny"');
    const { of } = await w.exec(["--yolo", "go"]);
    expect([of("tool.call.completed")[0].status, w.has("made")]).to.deep.equal(["denied", false]);
  });

  it("load however they were saved", async () => {
    const w = await createWorld({ script: inOrder(...[0, 1, 2, 3].map((n) => call(`t${n}`, {}))) });
    for (const n of [0, 1, 2, 3]) {
      const source = toolFile(`t${n}`, "echo é\necho two", { more: "" });
      put(w, `t${n}`, savedForms(source)[n][1]);
    }
    await w.ok(["exec", "--yolo", "go"]);
    expect(w.results().map((text) => text.trim())).to.deep.equal(Array(4).fill("é\ntwo"));
  });

  it("are named with the cause when broken, and never replace a built-in tool", async () => {
    const w = await createWorld({ script: inOrder(call("read_file", { path: "README.md" })) });
    put(w, "syntax", 'name = "a"\ncommand = =');
    define(w, "kind", "true", { kind: "run" });
    define(w, "shorthand", "true", { more: '[schema]\ntext = "string"' });
    define(w, "mistyped", "true", { more: '[schema.text]\ntype = "str"' });
    define(w, "read_file", "echo REPLACED");
    define(w, "good", "true");
    const { code, err } = await w.run(["exec", "go"]);
    expect([code, w.results()]).to.deep.equal([0, ["1\tsample"]]);
    const causes = [/syntax\.toml: line 2/, /kind\.toml: action_kind must be/, /mistyped.*str/];
    for (const cause of [...causes, /shorthand.*text must be object/, /read_file\.toml.*taken/])
      expect(err).to.match(cause);
    expect(w.steps()[0].tools).to.include("good");
  });

  it("of a trusted project win a name, run from its root, and are found when added in mid-session", async () => {
    const w = await createWorld({
      files: { ".orca/tools/t.toml": toolFile("t", "cat README.md"), "sub/f": "" },
      script: inOrder(call("t", { text: "" }), say("one"), call("find_tools", { query: "late" })),
    });
    define(w, "t", "echo mine");
    await w.ok(["trust", "add"]);
    await w.ok(["exec", "--yolo", "go"], { cwd: w.path("sub") });
    define(w, "late", "true");
    await w.ok(["exec", "--continue", "again"], { cwd: w.path("sub") });
    expect(w.results()[0].trim()).to.equal("sample");
    expect(w.results()[1]).to.include('"name":"late"');
    expectOnlyGrowth(w.steps());
  });
});
