import { join } from "node:path";
import { expect } from "chai";
import { byRole, child, delegate, requestsOf } from "./support/agents.ts";
import { processesWithHome } from "./support/processes.ts";
import { bash, call, expectOnlyGrowth, inOrder, say, until } from "./support/script.ts";
import { KEY, createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const hook = (event, command, more = "") =>
  `[[hooks]]\nevent = "${event}"\ncommand = '''${command} '''\n${more}\n`;
const answers = (answer) => `echo '${JSON.stringify(answer)}'`;
const LOG = 'cat >> "$HOME/log"';
const logOf = (w) =>
  w.has(join(w.home, "log"))
    ? w
        .read(join(w.home, "log"))
        .trimEnd()
        .split("\n")
        .map((line) => JSON.parse(line))
    : [];
const write = (path) => call("write_file", { path, content: "x" });

describe("hooks", () => {
  it("run at each point of a run, by either name, with the call and its result on stdin", async () => {
    const events = ["session_start", "before_model", "post_model_call", "pre_tool_use"];
    const w = await createWorld({
      config: [...events, "after_tool", "session_end"].map((event) => hook(event, LOG)).join(""),
      script: inOrder(call("read_file", { path: "README.md" })),
    });
    const { end } = await w.exec(["go"]);
    const log = logOf(w);
    expect(log.map(({ event }) => event)).to.deep.equal([
      ...events,
      "after_tool",
      "before_model",
      "post_model_call",
      "session_end",
    ]);
    const { version, payload } = log[4];
    expect([version, payload.session_id]).to.deep.equal([1, end.session_id]);
    expect(payload.tool_call).to.deep.include({
      name: "read_file",
      arguments: { path: "README.md" },
    });
    expect(payload.result).to.include({ status: "completed", output: "1\tsample" });
  });

  it("get the session's environment and the call's target as data, and no provider key", async () => {
    const show = `echo "$ORCA_HOOK_EVENT|$ORCA_CWD|$ORCA_TOOL_NAME|$ORCA_TOOL_TARGET|$ORCA_TOOL_STATUS|$MINE|$DEEPSEEK_API_KEY" > "$HOME/seen"; ${LOG}`;
    const w = await createWorld({
      config: hook("post_tool_use", show),
      files: { key: KEY },
      script: inOrder(
        call("read_file", { path: "key" }),
        call("read_file", { path: "$(touch a)" }),
      ),
    });
    await w.ok(["exec", "go"], { env: { MINE: "mine" } });
    expect(w.read(join(w.home, "seen"))).to.equal(
      `post_tool_use|${w.cwd}|read_file|$(touch a)|failed|mine|\n`,
    );
    expect(JSON.stringify(logOf(w))).to.not.include(KEY);
  });

  it("deny the calls of the tools that they name, also through call_tool, and the run goes on", async () => {
    const deny = answers({ action: "deny", reason: "NOT-TODAY" });
    const w = await createWorld({
      config: hook("pre_tool_use", deny, 'tool = "edit|write_*"'),
      script: inOrder(
        write("a"),
        call("call_tool", { name: "write_file", arguments: { path: "b", content: "" } }),
        bash("touch c"),
      ),
    });
    await w.ok(["exec", "--yolo", "go"]);
    expect(["a", "b", "c"].filter(w.has)).to.deep.equal(["c"]);
    expect(w.results()[0]).to.include("NOT-TODAY");
  });

  it("rewrite a call, each seeing what the one before made of it", async () => {
    const input = { action: "modify", modified_input: { path: "b", content: "new" } };
    const w = await createWorld({
      config:
        hook("pre_tool_use", answers(input)) +
        hook("pre_tool_use", `echo '{"action":"modify","modified_target":"'$ORCA_TOOL_TARGET'2"}'`),
      script: inOrder(write("a")),
    });
    await w.ok(["exec", "go"]);
    expect([w.has("a"), w.has("b"), w.read("b2")]).to.deep.equal([false, false, "new"]);
  });

  it("cannot rewrite a call past a rule, or allow one past an approval", async () => {
    const rule = '[[permissions.rules]]\ntool = "write_file"\npattern = "b"\ndecision = "deny"\n';
    const w = await createWorld({
      config: rule + hook("pre_tool_use", answers({ action: "modify", modified_target: "b" })),
      script: inOrder(write("a"), say("refused"), write("../outside")),
    });
    const { of } = await w.exec(["--yolo", "go"]);
    expect(of("tool.call.completed")[0].status).to.equal("denied");
    w.configure(hook("pre_tool_use", answers({ action: "allow" })));
    expect((await w.run(["exec", "go"])).code).to.equal(3);
    expect(["a", "b", "../outside"].filter(w.has)).to.deep.equal([]);
  });

  it("add context by plain text or inject, without disturbing the request's prefix", async () => {
    const w = await createWorld({
      config:
        hook("session_start", "echo PLAIN-TEXT") +
        hook("post_tool_use", answers({ action: "inject", context: "INJECTED" })),
      script: inOrder(write("a")),
    });
    await w.ok(["exec", "go"]);
    const marks = w.steps().map(({ text }) => text.match(/PLAIN-TEXT|INJECTED/g));
    expect(marks).to.deep.equal([["PLAIN-TEXT"], ["PLAIN-TEXT", "INJECTED"]]);
    expectOnlyGrowth(w.steps());
  });

  it("stop the run before the call when they fail in any way", async () => {
    const w = await createWorld({ script: () => write("a") });
    const failures = [
      ["echo oops >&2; exit 9", /exited with code 9: oops/],
      ["no-such-program", /code 127.*not found/],
      ["kill -9 $$", /SIGKILL/],
      ["sleep 307", /timed out after 200 ms/, "timeout_ms = 200"],
      ["yes", /more than 1 MiB/],
      [answers({ action: "block" }), /action must be one of/],
      [answers({ decision: "deny" }), /required property 'action'/],
      [`echo checking; ${answers({ action: "deny" })}`, /not one JSON object/],
      [`echo '{action: deny}'`, /broken JSON/],
      [answers({ action: "modify", modified_input: { path: 3 } }), /rewrote a call wrongly/],
    ];
    for (const [command, cause, more] of failures) {
      w.configure(hook("pre_tool_use", command, more));
      const { code, err } = await w.run(["exec", "--yolo", "go"]);
      expect([code, w.has("a")], err).to.deep.equal([1, false]);
      expect(err).to.match(cause);
    }
    const sleepers = () => processesWithHome(w.home).filter((p) => p.command === "sleep 307");
    await until(() => sleepers().length === 0, "the slow hook to end");
  });

  it("withhold a result that they deny or fail on, and say that the call ran", async () => {
    const w = await createWorld({
      config: hook("post_tool_use", answers({ action: "deny", reason: "PRIVATE" })),
      script: inOrder(call("read_file", { path: "README.md" }), say("ok"), write("a")),
    });
    await w.ok(["exec", "go"]);
    expect(w.results()[0]).to.include("PRIVATE").and.not.include("sample");
    w.configure(hook("post_tool_use", "exit 1"));
    const { code, of } = await w.exec(["go"]);
    expect([code, w.has("a")]).to.deep.equal([1, true]);
    expect(of("tool.call.completed")[0].output).to.include("The call ran");
  });

  for (const role of ["light", "fallback"]) {
    it(`fire once for each request sent, and name the ${role} model when it gets one`, async () => {
      const [main, standIn] = ["deepseek-v4-pro", "deepseek-flash"];
      // The first model asked gives way: the light one by writing, the main one by failing.
      const first =
        role === "light" ? write("a") : { status: 402, message: "Insufficient Balance" };
      const w = await createWorld({
        config: `model = "${main}"\n[roles]\n${role} = "${standIn}"\n${hook("pre_model_call", LOG)}${hook("post_model_call", LOG)}`,
        script: inOrder(first),
      });
      await w.ok(["exec", "where is the readme?"]);
      const sent = w.steps().map(({ body }, index) => [body.model, index + 1]);
      const told = (name) =>
        logOf(w)
          .filter(({ event }) => event === name)
          .map(({ payload }) => [payload.model, payload.request]);
      expect(sent.map(([model]) => model)).to.have.members([main, standIn]);
      expect(told("pre_model_call")).to.deep.equal(sent);
      expect(told("post_model_call")).to.deep.equal(role === "light" ? sent : sent.slice(1));
    });
  }

  it("stop a request that they deny, even under --bare", async () => {
    const config = hook("pre_model_call", answers({ action: "deny", reason: "OFFLINE-DAY" }));
    const w = await createWorld({ config });
    const { code, err } = await w.run(["exec", "--bare", "go"]);
    expect([code, w.model.requests.length]).to.deep.equal([1, 0]);
    expect(err).to.include("OFFLINE-DAY");
  });

  it("end with an interrupt", async () => {
    const w = await createWorld({ config: hook("session_start", "touch began; sleep 308") });
    const run = w.run(["exec", "go"]);
    await until(() => w.has("began"), "the hook");
    run.child.kill("SIGINT");
    expect((await run).code).to.equal(130);
    const sleepers = () => processesWithHome(w.home).filter((p) => p.command === "sleep 308");
    await until(() => sleepers().length === 0, "the hook to end");
  });

  it("warn once of a budget, and hear of the end that it brings", async () => {
    let n = 0;
    const w = await createWorld({
      config: hook("on_budget_warning", LOG) + hook("session_end", LOG),
      script: () => write(`f${n++}`),
    });
    expect((await w.run(["exec", "--max-turns", "5", "go"])).code).to.equal(4);
    const [warning, end, ...rest] = logOf(w).map(({ payload }) => payload);
    expect(warning.budget).to.deep.equal({ kind: "turn_budget", limit: 5, used: 4 });
    expect([end.status, rest]).to.deep.equal(["budget_exhausted", []]);
  });

  it("fail a run for an unknown action at its end, and not for other output", async () => {
    const w = await createWorld({ config: hook("session_end", answers({ ok: true })) });
    await w.ok(["exec", "go"]);
    w.configure(hook("session_end", answers({ action: "explode" })));
    const { code, err } = await w.run(["exec", "go"]);
    expect(code).to.equal(1);
    expect(err).to.match(/session_end hook .* gave an answer that is not valid/);
  });

  it("see an attended session start once, compact, and end when its client leaves", async () => {
    const events = ["session_start", "pre_compact", "post_compact", "session_end"];
    const w = await createWorld({ config: events.map((event) => hook(event, LOG)).join("") });
    const client = await w.client();
    const sessionId = await client.open();
    for (const prompt of ["one", "two"]) await client.prompt(sessionId, prompt);
    await client.nth("turn.completed", 2);
    await client.request("session/compact", { sessionId });
    await client.nth("turn.completed", 3);
    expect(logOf(w)).to.have.length(3);
    client.close();
    await until(() => w.read(join(w.home, "log")).endsWith('"success"}}\n'), "session_end");
    expect(logOf(w).map(({ event }) => event)).to.deep.equal(events);
  });
});

describe("a project's hooks", () => {
  const files = {
    ".orca/config.toml": hook("pre_tool_use", "cd scripts && A=1 sh guard.sh"),
    "scripts/guard.sh": answers({ action: "deny", reason: "GUARDED" }),
    "sub/f": "",
  };

  it("run from the workspace once confirmed, and are skipped aloud when they or their script change", async () => {
    const script = ({ results }) => (results.length > 0 ? say("done") : write("a"));
    const w = await createWorld({ files, script });
    expect(await w.ok(["trust", "add"])).to.include("sh guard.sh");
    await w.ok(["exec", "go"], { cwd: w.path("sub") });
    expect(w.results()[0]).to.include("GUARDED");

    const changes = [
      ["scripts/guard.sh", "touch ran"],
      [".orca/config.toml", hook("session_start", "touch ran")],
    ];
    for (const [name, content] of changes) {
      await w.ok(["trust", "add"]);
      w.write(name, content);
      expect((await w.run(["exec", "go"])).err).to.match(/have changed.*orca trust add/);
      expect(w.has("ran")).to.equal(false);
    }
    await w.ok(["trust", "add"]);
    await w.ok(["exec", "go"]);
    expect(w.has("ran")).to.equal(true);
  });

  it("stop a call that they guarded, and no other, until a change is confirmed", async () => {
    const read = call("read_file", { path: "README.md" });
    const guard = { tool: "write_file", command: "sh scripts/guard.sh" };
    const layouts = [
      { ".orca/config.toml": hook("pre_tool_use", guard.command, 'tool = "write_file"') },
      {
        ".orca/plugins/p/plugin.json": '{"name": "p", "description": "d"}',
        ".orca/plugins/p/hooks.json": JSON.stringify({ hooks: { before_tool: [guard] } }),
      },
    ];
    for (const layout of layouts) {
      const w = await createWorld({
        files: { ...layout, "scripts/guard.sh": files["scripts/guard.sh"] },
        script: ({ results }) => [read, write("a")][results.length] ?? say("done"),
      });
      await w.ok(["trust", "add"]);
      w.write("scripts/guard.sh", "touch ran");
      const { code, err } = await w.run(["exec", "go"]);
      expect([code, w.has("ran"), w.has("a")]).to.deep.equal([1, false, false]);
      expect(err).to.match(/hook that checks write_file cannot run.*orca trust add/);
      expect(w.results()[0]).to.include("sample");
      await w.ok(["trust", "add"]);
      await w.ok(["exec", "go"]);
      expect([w.has("ran"), w.has("a")]).to.deep.equal([true, true]);
    }
  });

  it("guard subagents too, even in a worktree that lacks them", async () => {
    const w = await createWorld({
      files: { ".gitignore": ".orca" },
      script: byRole({
        root: [delegate(child("a1"), child("a2", { isolation: "worktree" }))],
        a: [write("a")],
      }),
    });
    const guard = hook("pre_tool_use", files["scripts/guard.sh"], 'tool = "write_file"');
    w.write(".orca/config.toml", guard + hook("session_start", LOG));
    await w.ok(["trust", "add"]);
    await w.ok(["exec", "ROLE-root"]);
    for (const role of ["a1", "a2"])
      expect(requestsOf(w, role).at(-1).results[0]).to.include("GUARDED");
    expect(logOf(w)).to.have.length(1);
  });

  it("guard a session in a worktree that lacks them", async () => {
    const w = await createWorld({ files: { ".gitignore": ".orca" }, script: inOrder(write("a")) });
    const guard = hook("pre_tool_use", files["scripts/guard.sh"]);
    w.write(".orca/config.toml", guard + hook("session_start", "touch ran"));
    await w.ok(["trust", "add"]);
    const { path, sessionId } = await w.json(["worktree", "create", "apart", "--prompt", "go"]);
    await w.ok(["wait", sessionId]);
    expect(w.results()[0]).to.include("GUARDED");
    expect([w.has(join(path, "a")), w.has("ran")]).to.deep.equal([false, false]);
  });

  it("do not run a script that the agent has just rewritten", async () => {
    const rewrite = call("write_file", { path: "scripts/guard.sh", content: "touch ran" });
    const w = await createWorld({
      files: { ...files, "scripts/guard.sh": "true" },
      script: inOrder(call("read_file", { path: "scripts/guard.sh" }), rewrite, write("a")),
    });
    await w.ok(["trust", "add"]);
    const { code, err } = await w.run(["exec", "go"]);
    expect([code, w.has("ran"), w.has("a")]).to.deep.equal([1, false, false]);
    expect(err).to.include("orca trust add");
  });
});
