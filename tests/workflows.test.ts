import { expect } from "chai";
import { byRole, requestsOf } from "./support/agents.ts";
import { openScreen } from "./support/screen.ts";
import { call, gate, say, until } from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const META = 'export const meta = { name: "w", description: "d", phases: ["one"] };\n';
const TWO_STEPS = `${META}
const first = await phase("one", () => agent("ROLE-first"));
const second = await agent("ROLE-second " + Math.random() + Date.now());
export default [first.result, first.cached, second.result].join();`;

const FORGIVING = `const first = await agent("ROLE-first");
const second = await agent("ROLE-second").catch(() => ({ result: "skipped" }));
export default [first.cached, second.result].join();`;
const writesOutside = { second: [call("write_file", { path: "../outside.txt", content: "x" })] };
const resumeHintIn = ({ err }) => /orca (workflow resume \S+)/.exec(err)[1].split(" ");

async function worldWith(script, roles = {}) {
  const w = await createWorld({ script: byRole(roles), files: { "flow.js": script } });
  const detach = async () => (await w.ok(["workflow", "run", "--detach", "flow.js"])).trim();
  const show = (runId) => w.json(["workflow", "show", runId]);
  const asked = (role) => until(() => requestsOf(w, role).length > 0, `the ${role} agent`);
  return Object.assign(w, { detach, show, asked });
}

describe("a workflow", () => {
  it("runs agents in parallel and in a pipeline, with arguments and schemas", async () => {
    const w = await worldWith(
      `${META}export const args = { count: { type: "number", default: 2 } };
      const schema = { type: "object", required: ["n"] };
      const all = await parallel(Array.from({ length: args.count }, (_, n) => agent("ROLE-a" + n, { schema })));
      export default await pipeline([() => all.map(({ result }) => result.n), (ns) => ({ ns })]);`,
      { a: [(_, role) => say(`{"n": "${role}"}`)] },
    );
    const run = (...args) => w.ok(["workflow", "run", "flow.js", ...args]).then(JSON.parse);
    expect(await run()).to.deep.equal({ ns: ["a0", "a1"] });
    expect(await run("--args", '{"count": 3}')).to.deep.equal({ ns: ["a0", "a1", "a2"] });
  });

  it("shares messages and task lists between its branches", async () => {
    const w = await worldWith(`${META}createTaskList("todo", ["x", "y"]);
      for (let task; (task = claimTask("todo")); ) {
        sendMessage("log", task.value);
        completeTask("todo", task.id, task.value.toUpperCase());
      }
      export default [...readMessages("log").map((m) => m.message), ...listTasks("todo").map((t) => t.result)].join("");`);
    expect(await w.ok(["workflow", "run", "flow.js"])).to.equal("xyXY\n");
  });

  const faults = {
    "a syntax error": ["\nlet = = 1", "flow.js, line 2"],
    "an endless loop": ["for (;;);", "more than 5 s"],
    "endless allocation": ["const a = []; for (;;) a.push('x'.repeat(1e6) + a.length);", "memory"],
    "an import": ['import fs from "node:fs"; export default fs;', "node:fs"],
    "a use of process": ["export default process.env;", "process"],
    "a wait for nothing": ["await new Promise(() => {});", "never happen"],
    "endless retries": ["for (;;) await agent(1).catch(() => {});", "at most 10000 times"],
    "a missing argument": [
      "export const meta = {}; export const args = { to: { required: true } };",
      '"to" is required',
    ],
    "a wrong option": ['await agent("x", { modle: 1 });', "modle"],
  };
  for (const [fault, [script, cause]] of Object.entries(faults)) {
    it(`fails on ${fault}, names it, and starts no agent`, async () => {
      const w = await worldWith(script);
      const { code, err } = await w.run(["workflow", "run", "flow.js"]);
      expect(code).to.equal(1);
      expect(err).to.include(cause);
      expect(w.steps()).to.deep.equal([]);
    });
  }

  it("refuses an argument that the script does not declare", async () => {
    const w = await worldWith('export const args = { folder: "src" }; await agent("ROLE-a");');
    const { code, err } = await w.run(["workflow", "run", "flow.js", "--args", '{"foldr": "lib"}']);
    expect([code, w.steps()]).to.deep.equal([1, []]);
    expect(err).to.include('"foldr". The arguments: folder.').and.not.to.include("resume");
  });

  it("ends when its time is spent, and names the whole budget", async () => {
    const w = await worldWith(FORGIVING, { second: [() => gate()] });
    const { code, err } = await w.run(["workflow", "run", "flow.js", "--max-wall-time-secs", "1"]);
    expect(code).to.equal(4);
    expect(err).to.include("1000 milliseconds");
  });

  it("reuses finished calls after a crash, though it uses the clock and dice", async () => {
    const held = gate();
    const w = await worldWith(TWO_STEPS, { second: [() => held.then(() => say("late"))] });
    const run = w.ok(["workflow", "run", "flow.js"]);
    await w.asked("second");
    await w.killDaemon();
    held.open();

    expect(await run).to.equal("first done,true,late\n");
    expect(requestsOf(w, "first")).to.have.length(1);
    expect(new Set(requestsOf(w, "second").map(({ said }) => said.at(-1))).size).to.equal(1);
  });

  it("starts no agent while paused", async () => {
    const held = gate();
    const w = await worldWith(TWO_STEPS, { first: [() => held.then(() => say("ok"))] });
    const runId = await w.detach();
    await w.asked("first");
    await w.ok(["workflow", "pause", runId]);
    held.open();
    await until(async () => (await w.show(runId)).calls[0].task.status === "completed", "its end");

    expect(await w.ok(["workflow", "list"])).to.include("paused");
    expect((await w.show(runId)).calls.map(({ phase }) => phase)).to.deep.equal(["one"]);
    expect(await w.ok(["workflow", "resume", runId])).to.equal("ok,false,second done\n");
  });

  for (const [how, breakOff, status] of [
    ["a stop", (w, runId) => w.ok(["workflow", "stop", runId]), "cancelled"],
    ["a reboot", (w) => w.reboot(), "indeterminate"],
  ]) {
    it(`is resumed after ${String(how)}, from the call that was cut short`, async () => {
      let asks = 0;
      const w = await worldWith(TWO_STEPS, {
        second: [() => (asks++ === 0 ? gate() : say("now"))],
      });
      const runId = await w.detach();
      await w.asked("second");
      await breakOff(w, runId);

      const { run, calls } = await w.show(runId);
      expect([run.task.status, calls[1].task.status]).to.deep.equal([status, status]);
      expect(await w.ok(["workflow", "resume", runId])).to.equal("first done,true,now\n");
    });
  }

  it("shows a text result as text, and does not claim to stop a run that has ended", async () => {
    const w = await worldWith('export default "one\\ntwo";');
    const { id } = (await w.json(["workflow", "run", "flow.js"])).task;
    expect(await w.ok(["workflow", "show", id])).to.contain("\none\ntwo\n");
    expect((await w.run(["workflow", "stop", id])).err).to.contain("had ended already: completed");
  });

  it("ends at its budget, which the script cannot catch, and is resumed with a fresh one", async () => {
    const w = await worldWith(FORGIVING);
    const spent = await w.run(["workflow", "run", "flow.js", "--max-turns", "1"]);
    expect(spent.code).to.equal(4);
    expect(w.steps()).to.have.length(1);
    expect(await w.ok([...resumeHintIn(spent), "--max-turns", "1"])).to.equal("true,second done\n");
  });

  it("exits 3 when nobody can approve, also on a resume, until a flag allows the call", async () => {
    const w = await worldWith(FORGIVING, writesOutside);
    const refused = await w.run(["workflow", "run", "flow.js"]);
    const again = await w.run(resumeHintIn(refused));
    expect([refused.code, again.code, w.has("../outside.txt")]).to.deep.equal([3, 3, false]);

    await w.ok([...resumeHintIn(again), "--yolo"]);
    expect(w.has("../outside.txt")).to.equal(true);
  });

  it("starts its next agent in a lower mode once its session has been put in one", async () => {
    const held = gate();
    const first = [() => held.then(() => say("ok"))];
    const w = await worldWith(FORGIVING, { first, ...writesOutside });
    const client = await w.client();
    const sessionId = await client.open({ mode: "full-auto" });
    const run = await client.request("workflow/run", { sessionId, name: "w", script: FORGIVING });
    await w.asked("first");
    await client.request("session/update", { sessionId, mode: "plan" });
    held.open();

    expect((await client.request("workflow/wait", run)).outcome).to.equal("success");
    expect(w.has("../outside.txt")).to.equal(false);
  });

  it("asks for approval at a terminal", async () => {
    const w = await worldWith(FORGIVING, writesOutside);
    const screen = openScreen(w, ["workflow", "run", "flow.js"]);
    await screen.shows("outside.txt", "Allow?");
    screen.type("y\r");
    expect(await screen.exited).to.equal(0);
    expect(screen.text()).to.include("completed: ROLE-second").and.include("false,second done");
  });

  it("is run by name from a trusted project only, also by the model", async () => {
    const w = await worldWith("", {
      root: [call("Workflow", { name: "greet", args: { to: "you" } })],
    });
    w.write(
      ".orca/workflows/greet.js",
      `${META}export default (await agent("ROLE-" + args.to)).result;`,
    );
    expect((await w.run(["workflow", "run", "greet"])).err).to.include("trusted");

    await w.ok(["trust", "add"]);
    await w.ok(["exec", "ROLE-root"]);
    expect(requestsOf(w, "root").at(-1).results).to.deep.equal(["you done"]);
  });
});
