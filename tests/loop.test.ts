import { expect } from "chai";
import { bash, call, expectOnlyGrowth, gate, inOrder, say } from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const plan = (step) => call("update_plan", { plan: [{ step, status: "in_progress" }] });

describe("the agent loop", () => {
  it("fixes a failing test, verifies, and prints only the answer", async () => {
    const w = await createWorld({
      files: {
        "double.js": "module.exports = (n) => n + 2;\n",
        "test.js": "require('assert').equal(require('./double')(5), 10);\n",
      },
      script: inOrder(
        bash("node test.js"),
        call("grep", { pattern: "module.exports" }),
        call("edit", { path: "double.js", old_text: "n + 2", new_text: "n * 2" }),
        say("It multiplies now."),
      ),
    });
    expect(await w.ok(["exec", "--yolo", "--verifier", "node test.js", "fix it"])).to.equal(
      "It multiplies now.\n",
    );
    expect(w.read("double.js")).to.equal("module.exports = (n) => n * 2;\n");
    expect(w.results()[0]).to.include("AssertionError");
    expect(w.steps()[0].bytes).to.be.at.most(12_000);
    expectOnlyGrowth(w.steps());
  });

  it("never runs a call that is cut off, malformed or unknown, and tells the model why", async () => {
    const w = await createWorld({
      script: inOrder(
        { ...call("write_file", { path: "cut", content: "x" }), finish: "length" },
        call("write_file", '{"path": "malformed'),
        call("write_file", { path: "incomplete" }),
        call("no_such_tool", {}),
      ),
    });
    await w.ok(["exec", "--yolo", "go"]);
    expect(["cut", "malformed", "incomplete"].filter(w.has)).to.deep.equal([]);
    const causes = ["output limit", "not valid JSON", "content", 'no tool named "no_such_tool"'];
    causes.forEach((cause, index) => expect(w.results()[index]).to.include(cause));
  });

  it("gives up on a model that only sends unusable calls", async () => {
    let n = 0;
    const w = await createWorld({ script: () => call("write_file", `{${n++}`) });
    const { code, end } = await w.exec(["go"]);
    expect([code, end.terminal.failed.class, w.steps().length]).to.deep.equal([1, "stuck", 5]);
  });

  it("tells a model that repeats a failing call, then stops it", async () => {
    const w = await createWorld({ script: () => call("read_file", { path: "missing" }) });
    expect((await w.run(["exec", "go"])).code).to.equal(1);
    expect(w.steps().map(({ text }) => text.includes("failed 3 times"))).to.deep.equal([
      false,
      false,
      false,
      true,
      true,
      true,
      true,
      true,
    ]);
  });

  it("joins an answer that the output limit split", async () => {
    const w = await createWorld({
      script: inOrder({ text: "first ha", finish: "length" }, say("lf, second half")),
    });
    expect(await w.ok(["exec", "go"])).to.equal("first half, second half\n");
  });

  it("finds no tool that a rule denies outright, and still denies a call to it", async () => {
    const deny = (tool, more = "") =>
      `[[permissions.rules]]\ntool = "${tool}"\ndecision = "deny"\n${more}\n`;
    const find = (query) => call("find_tools", { query });
    const w = await createWorld({
      config:
        deny("web_*") +
        deny("code_outline", 'pattern = "vendor/**"') +
        deny("task_list", 'folder = "/elsewhere"'),
      script: inOrder(
        find("web_fetch"),
        find("zzz"),
        call("web_fetch", { url: "http://127.0.0.1:1/" }),
      ),
    });
    const { of } = await w.exec(["go"]);
    const [found, others] = w.results();
    expect(found + others + JSON.stringify(w.steps()[0].body.tools)).not.to.include("web_fetch");
    expect(others).to.include("code_outline").and.include("task_list");
    expect(of("tool.call.completed").at(-1)).to.include({ name: "web_fetch", status: "denied" });
  });

  it("reaches unlisted tools through find_tools and call_tool, and reports the inner name", async () => {
    const w = await createWorld({
      script: inOrder(call("find_tools", { query: "task_list" }), call("task_list", {})),
    });
    const { of } = await w.exec(["go"]);
    expect(w.steps()[0].tools).not.to.include("task_list");
    expect(JSON.parse(w.results()[0].split("\n")[0]).name).to.equal("task_list");
    expect(of("tool.call.completed")[1]).to.include({ name: "task_list", status: "completed" });
  });

  it("offers exactly the tools of --tools, and refuses a name that is none", async () => {
    const w = await createWorld({ script: inOrder(bash("touch ran")) });
    await w.ok(["exec", "--yolo", "--tools", "grep,task_list", "go"]);
    expect(w.steps()[0].tools).to.have.members(["grep", "task_list"]);
    expect(w.has("ran")).to.equal(false);
    const { code, err } = await w.run(["exec", "--tools", "grpe", "go"]);
    expect(code).to.equal(1);
    expect(err).to.include('no tool named "grpe"');
  });

  it("gives a session all its tools back with --tools all, as a mistyped list advises", async () => {
    const w = await createWorld();
    await w.ok(["exec", "go"]);
    await w.ok(["exec", "--last", "--tools", "grep", "go"]);
    await w.ok(["exec", "--last", "--tools", "all", "go"]);
    const { err } = await w.run(["exec", "--last", "--tools", "grpe", "go"]);
    expect(err).to.contain("--tools all");
    await w.ok(["exec", "--last", "--tools", "all", "go"]);
    const [all, ...later] = w.steps().map(({ tools }) => tools);
    expect(later).to.deep.equal([["grep"], all, all]);
  });

  it("ends as blocked, and the calls after the report do not run", async () => {
    const calls = [
      { name: "report_blocker", args: { kind: "access", summary: "No database password." } },
      { name: "write_file", args: { path: "after", content: "" } },
    ];
    const w = await createWorld({ script: inOrder({ calls }) });
    const { code, end } = await w.exec(["--yolo", "go"]);
    expect([code, end.terminal.blocked.blocker.summary, w.has("after")]).to.deep.equal([
      5,
      "No database password.",
      false,
    ]);
    await w.ok(["exec", "resume", "--last", "here it is"]);
    expectOnlyGrowth(w.steps());
  });

  describe("budgets", () => {
    const usage = { prompt_tokens: 0, completion_tokens: 1e6, total_tokens: 1e6 };
    const cases = [
      { kind: "turn_budget", flags: ["--max-turns", "3"], requests: 3 },
      { kind: "tool_call_budget", flags: ["--max-tool-calls", "2"], requests: 3 },
      { kind: "cost_budget", flags: ["--max-cost-usd", "0.01"], requests: 1 },
      { kind: "token_budget", flags: ["--max-tokens", "10000"], requests: 1 },
    ];
    for (const { kind, flags, requests } of cases) {
      it(`stops at the ${kind}, and resumes with a fresh one`, async () => {
        let n = 0;
        const w = await createWorld({
          script: ({ said }) =>
            said.at(-1) === "enough"
              ? say("ok")
              : { ...plan(`step ${n++}`), ...(requests === 1 && { usage }) },
          config: "[model_runtime]\ncontext_window = 10000000",
        });
        const { code, end } = await w.exec([...flags, "go"]);
        expect([code, Object.keys(end.terminal.stopped.reason), w.steps().length]).to.deep.equal([
          4,
          [kind],
          requests,
        ]);
        await w.ok(["exec", ...flags, "resume", end.session_id, "enough"]);
        expectOnlyGrowth(w.steps());
      });
    }

    it("stops a model that never answers at the wall-time budget", async () => {
      const w = await createWorld({ script: () => gate() });
      const { code, end } = await w.exec(["--max-wall-time-secs", "1", "go"]);
      expect([code, Object.keys(end.terminal.stopped.reason)]).to.deep.equal([
        4,
        ["wall_time_budget"],
      ]);
    });
  });
});
