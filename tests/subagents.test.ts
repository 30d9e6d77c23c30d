import { existsSync, rmSync } from "node:fs";
import { expect } from "chai";
import { byRole, child, continuationIn, delegate, requestsOf } from "./support/agents.ts";
import { bash, call, expectOnlyGrowth, gate, lastTaskId, say, until } from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const worldOf = (roles, options) => createWorld({ script: byRole(roles), ...options });
const reportsOf = (w, role = "root") => requestsOf(w, role).at(-1).results;
const write = (path, content = "x") => call("write_file", { path, content });

describe("a subagent", () => {
  it("starts afresh, and its report, events and cost reach the root", async () => {
    const w = await worldOf({ root: [delegate(child("a"), child("b"))] });
    const { code, of, end } = await w.exec(["ROLE-root with a private remark"]);

    expect(code).to.equal(0);
    expect(reportsOf(w)[0]).to.match(/^a done\ncontinuation_id: \w+$/);
    expect(requestsOf(w, "a")[0].text).not.to.include("private remark");
    expect(of("subagent.completed").map(({ output }) => output)).to.have.members([
      "a done",
      "b done",
    ]);
    expect(of("task.status.updated").at(-1).task.continuation).to.include({
      resumable: true,
      indeterminate: false,
    });
    expect(of("usage.updated")).to.have.length(4);
    expect(of("usage.updated").at(-1)).to.include(end.terminal.completed.usage);
    expect(of("usage.updated").at(-1).by_role.subagent.total_tokens).to.equal(220);
    expect(await w.json(["sessions", "list"])).to.have.length(1);
  });

  it("takes its role, tools and tier from a file", async () => {
    const w = await worldOf(
      { root: [delegate(child("a", { subagent_type: "auditor" }))], a: [write("no.txt")] },
      { config: '[roles]\nfrontier = "deepseek-v4-pro"' },
    );
    w.write(
      `${w.orcaHome}/agents/auditor.md`,
      "---\nname: auditor\ndescription: audits\ntools: read_file, grep\nmodel: frontier\n---\nYou count beans.",
    );
    await w.ok(["exec", "ROLE-root"]);

    const [request] = requestsOf(w, "a");
    expect(request.model).to.equal("deepseek-v4-pro");
    expect(request.text).to.include("You count beans.");
    expect(request.tools).to.include("grep").and.not.to.include("bash");
    expect(w.has("no.txt")).to.equal(false);
  });

  it("keeps to the limits of a file whose keys are spelt otherwise", async () => {
    const w = await worldOf({
      root: [delegate(child("typed", { subagent_type: "typed" }))],
      typed: [bash("touch no.txt")],
    });
    const keys = "description: d\nTools: Bash, Grep\ndisallowed-tools: Grep\npermission_mode: Plan";
    w.write(`${w.orcaHome}/agents/typed.md`, `---\n${keys}\n---\n`);
    await w.ok(["exec", "ROLE-root"]);

    const [{ tools }] = requestsOf(w, "typed");
    expect(tools).to.include("bash").and.not.to.include("grep").and.not.to.include("glob");
    expect(w.has("no.txt")).to.equal(false);
  });

  it("works from a file that was written for Claude Code", async () => {
    const types = ["reviewer", "careful", "planner", "gitonly"];
    const w = await worldOf(
      {
        root: [delegate(...types.map((type) => child(type, { subagent_type: type })))],
        careful: [delegate(child("below"))],
        planner: [bash("touch planned.txt")],
      },
      { config: '[roles]\nfrontier = "deepseek-v4-pro"' },
    );
    const define = (name, keys) =>
      w.write(`${w.orcaHome}/agents/${name}.md`, `---\nname: ${name}\n${keys}\n---\nBe exact.`);
    const description = `description: Use when: ${"an example ".repeat(200)}`;
    define("reviewer", `${description}\ntools: Read, Grep, Bash\nmodel: sonnet\ncolor: red`);
    define("careful", "description: d\ndisallowedTools: Write, Edit\nmodel: opus");
    define("planner", "description: d\npermissionMode: plan");
    define("gitonly", "description: d\ntools: Read, Bash(git diff:*)");
    await w.ok(["exec", "ROLE-root"]);

    const [reviewer] = requestsOf(w, "reviewer");
    expect(reviewer.model).to.equal("deepseek-flash");
    expect(reviewer.tools).to.include.members(["read_file", "grep", "bash", "task_wait"]);
    expect(reviewer.tools).not.to.include("edit");
    for (const [request] of [requestsOf(w, "careful"), requestsOf(w, "below")]) {
      expect(request.model).to.equal("deepseek-v4-pro");
      expect(request.tools).to.include("bash").and.not.to.include("write_file");
    }
    expect(w.has("planned.txt")).to.equal(false);
    expect(reportsOf(w).at(-1)).to.include("Bash(git diff:*) is no tool's name");
  });

  it("warns of a name in its file that is no tool", async () => {
    const w = await worldOf({});
    const keys = "description: d\ntools: readfile, Bash, mcp__docs\ndisallowedTools: wirte_file";
    w.write(`${w.orcaHome}/agents/typo.md`, `---\n${keys}\n---\n`);
    const { err } = await w.run(["exec", "ROLE-root"]);
    expect(err).to.include('The agent "typo" names tools that do not exist: readfile, wirte_file.');
  });

  it("starts nothing for a bad file, type, schema or model", async () => {
    const bad = [
      { subagent_type: "broken" },
      { subagent_type: "unheard" },
      { schema: { type: "nonsense" } },
      { model: "nowhere/model" },
      { resume_from: "nobody" },
    ];
    const w = await worldOf({ root: [delegate(...bad.map((more) => child("a", more)))] });
    w.write(`${w.orcaHome}/agents/broken.md`, "---\nname: broken\n---\n");
    const { of } = await w.exec(["ROLE-root"]);

    expect(of("task.status.updated")).to.deep.equal([]);
    const errors = reportsOf(w).join("\n");
    for (const cause of ["broken.md", "The types: general", "JSON Schema", "nowhere", "nobody"])
      expect(errors).to.include(cause);
  });

  it("takes an empty parameter for one that was left out", async () => {
    const empty = { subagent_type: "", model: "", resume_from: "" };
    const w = await worldOf({ root: [delegate(child("a", empty))] });
    await w.ok(["exec", "ROLE-root"]);
    expect(reportsOf(w)[0]).to.include("a done");
  });

  it("is held to its result schema", async () => {
    const schema = { type: "object", required: ["n"], properties: { n: { type: "integer" } } };
    const w = await worldOf({
      root: [delegate(child("learns", { schema }), child("never", { schema }))],
      learns: [say("Three."), say('```json\n{"n": 3}\n```')],
    });
    const { of } = await w.exec(["ROLE-root"]);

    const statusOf = (role) => of("subagent.completed").find((end) => end.description === role);
    expect(statusOf("learns").status).to.equal("completed");
    expect(statusOf("never").error).to.include("does not fit the schema");
    expect(requestsOf(w, "never")).to.have.length(3);
  });

  it("holds no more authority than its parent, and asks through the root", async () => {
    const w = await worldOf({
      root: [delegate(child("reader", { subagent_type: "explorer" }), child("writer"))],
      reader: [bash("touch read.txt")],
      writer: [write("../outside.txt")],
    });
    const id = (await w.ok(["exec", "--detach", "ROLE-root"])).trim();
    const item = await until(async () => (await w.json(["inbox"]))[0], "the approval");
    expect(item.sessionId).to.equal(id);
    await w.ok(["approve", item.id]);
    await w.ok(["wait", id]);
    expect([w.has("read.txt"), w.has("../outside.txt")]).to.deep.equal([false, true]);

    rmSync(w.path("../outside.txt"));
    expect((await w.run(["exec", "ROLE-root"])).code).to.equal(3);
    expect(w.has("../outside.txt")).to.equal(false);
  });

  it("spends from the root's budget", async () => {
    const endless = Array.from({ length: 50 }, (_, n) => write(`f${n}`));
    const w = await worldOf({ root: [delegate(child("a"), child("b"))], a: endless, b: endless });
    const { code } = await w.exec(["--max-turns", "6", "ROLE-root"]);
    expect(code).to.equal(4);
    expect(w.steps().length).to.be.within(5, 6);
  });

  it("compacts, at the root's cost, and can still be continued", async () => {
    const full = { ...write("a.txt"), usage: { prompt_tokens: 30_000, completion_tokens: 0 } };
    const summary = { ...say("SUMMARY"), usage: { prompt_tokens: 50_000, completion_tokens: 0 } };
    const roles = byRole({
      root: [
        delegate(child("a")),
        (request) => delegate(child("again", { resume_from: continuationIn(request) })),
      ],
      a: [full],
    });
    const script = (request) => {
      if (request.said.at(-1).includes("replaced by a summary")) return summary;
      return request.text.includes("SUMMARY") ? say("ok") : roles(request);
    };
    const config = "[model_runtime]\nauto_compact_token_limit = 20000";
    const w = await createWorld({ script, config });
    await w.ok(["exec", "ROLE-root"]);
    expect(requestsOf(w, "again")[0].text).to.include("SUMMARY").and.include("ROLE-a\\n");

    w.write("flow.js", 'await agent("ROLE-a"); await agent("ROLE-b");');
    expect((await w.run(["workflow", "run", "flow.js", "--max-tokens", "60000"])).code).to.equal(4);
  });

  it("may nest only as deep as configured", async () => {
    const w = await worldOf({ root: [delegate(child("a"))], a: [delegate(child("b"))] });
    await w.ok(["exec", "ROLE-root"]);
    expect(requestsOf(w, "a")[0].tools).to.include("subagent");
    expect(requestsOf(w, "b")[0].tools).not.to.include("subagent");
  });

  it("does not overwrite a file that a sibling has written", async () => {
    const written = gate();
    const w = await worldOf({
      root: [delegate(child("a"), child("b"))],
      a: [write("shared.txt", "from a"), () => (written.open(), say("done"))],
      b: [
        () => written.then(() => write("shared.txt", "from b")),
        call("read_file", { path: "shared.txt" }),
        write("shared.txt", "from a, from b"),
      ],
    });
    await w.ok(["exec", "ROLE-root"]);
    expect(reportsOf(w, "b")[0]).to.include("you have not read it");
    expect(w.read("shared.txt")).to.equal("from a, from b");
  });

  it("works in a worktree that its report names, which is never made again", async () => {
    const w = await worldOf({
      root: [delegate(child("a", { isolation: "worktree" }))],
      a: [write("fix.txt")],
      again: [(request) => delegate(child("more", { resume_from: continuationIn(request) }))],
    });
    await w.ok(["exec", "ROLE-root"]);
    const [, branch, path] = /branch (\S+), in the worktree (\S+)/.exec(reportsOf(w)[0]);
    expect([existsSync(`${path}/fix.txt`), w.has("fix.txt")]).to.deep.equal([true, false]);
    expect(w.git("branch", "--list", branch)).to.include(branch);

    rmSync(path, { recursive: true });
    await w.ok(["exec", "--continue", "ROLE-again"]);
    expect(reportsOf(w, "again").at(-1)).to.include("is gone");
    expect(existsSync(path)).to.equal(false);
  });

  it("is continued in the same conversation, by either id, after a reboot", async () => {
    const ids = {};
    const w = await worldOf({
      root: [delegate(child("first"))],
      again: [
        (request) => delegate(child("second", { resume_from: continuationIn(request) })),
        () => delegate(child("third", { resume_from: ids.task })),
      ],
    });
    ids.task = (await w.exec(["ROLE-root"])).of("subagent.started")[0].id;
    w.reboot();
    await w.ok(["exec", "--continue", "ROLE-again"]);
    expectOnlyGrowth(["first", "second", "third"].flatMap((role) => requestsOf(w, role)));
  });

  it("does the changing when its parent only orchestrates", async () => {
    const w = await worldOf({
      root: [write("own.txt"), delegate(child("a"))],
      a: [write("a.txt")],
    });
    await w.ok(["exec", "--orchestrate", "ROLE-root"]);
    expect(requestsOf(w, "root")[0].tools).not.to.include.members(["bash", "edit"]);
    expect([w.has("own.txt"), w.has("a.txt")]).to.deep.equal([false, true]);
  });
});

describe("a background subagent", () => {
  const background = delegate(child("a", { background: true }));

  it("keeps `exec` waiting, and its report reaches the parent", async () => {
    const idle = gate();
    const w = await worldOf({
      root: [background, () => (idle.open(), say("waiting")), say("all done")],
      a: [() => idle.then(() => say("the findings"))],
    });
    expect(await w.ok(["exec", "ROLE-root"])).to.equal("all done\n");
    expect(requestsOf(w, "root").at(-1).said.at(-1)).to.include("the findings");
  });

  it("wakes an idle parent", async () => {
    const held = gate();
    const w = await worldOf({
      root: [background],
      a: [() => held.then(() => say("the findings"))],
    });
    const client = await w.client();
    await client.prompt(await client.open(), "ROLE-root");
    await client.nth("turn.completed");
    held.open();
    await client.nth("turn.completed", 2);
    expect(requestsOf(w, "root").at(-1).said.at(-1)).to.include("the findings");
  });

  it("takes messages, and can be waited for", async () => {
    const [running, told] = [gate(), gate()];
    const w = await worldOf({
      root: [
        background,
        (request) =>
          running.then(() =>
            call("subagent_message", { task_id: lastTaskId(request), message: "Also check B" }),
          ),
        (request) => (told.open(), call("task_wait", { task_ids: [lastTaskId(request)] })),
      ],
      a: [() => (running.open(), told.then(() => say("A is fine")))],
    });
    await w.ok(["exec", "ROLE-root"]);
    expect(requestsOf(w, "a").at(-1).said.at(-1)).to.equal("Also check B");
    expect(reportsOf(w).at(-1)).to.include("completed");
  });

  for (const [name, argsOf] of Object.entries({
    task_wait: (id) => ({ task_ids: [id] }),
    task_read_output: (id) => ({ task_id: id }),
  })) {
    it(`gives its whole report to ${name}, and not again as a message`, async () => {
      const report = `${"start ".repeat(500)}MIDDLE${" end".repeat(500)}`;
      const parentThinks = gate();
      const w = await worldOf({
        root: [
          background,
          async (request) => {
            parentThinks.open();
            await client.nth("subagent.completed");
            return call(name, argsOf(lastTaskId(request)));
          },
        ],
        a: [() => parentThinks.then(() => say(report))],
      });
      const client = await w.client();
      await client.prompt(await client.open(), "ROLE-root");
      await client.nth("turn.completed");

      expect(reportsOf(w).at(-1)).to.include(report);
      expect(
        requestsOf(w, "root")
          .at(-1)
          .text.match(/MIDDLE/g),
      ).to.have.length(1);
    });
  }
});
