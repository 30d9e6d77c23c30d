import { expect } from "chai";
import { byRole, child, delegate, requestsOf, roleOf } from "./support/agents.ts";
import { call, gate, inOrder, rejection, say, until } from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const write = (path) => call("write_file", { path, content: "x" });
const claim = (status = "complete") => call("update_goal", { status, evidence: "I saw it" });
const usage = { prompt_tokens: 1000, completion_tokens: 0 };

/** Writes a new file and stops, for ever. */
function diligent() {
  let n = 0;
  return () => ({ ...(n++ % 2 ? say("one more") : write(`f${n}`)), usage });
}

async function sessionWithGoal(script, goal = {}, settings = {}) {
  const w = await createWorld({ script });
  const client = await w.client();
  const sessionId = await client.open(settings);
  await client.request("goal/set", { sessionId, objective: "Write files", ...goal });
  const reaches = (status) =>
    until(() => client.of("goal.updated").find(({ goal }) => goal?.status === status), status);
  return { w, client, sessionId, reaches };
}

describe("a goal", () => {
  it("keeps `exec` working until a claim with evidence stands", async () => {
    const script = inOrder(
      claim(),
      say("At once"),
      write("a"),
      say("A"),
      write("b"),
      claim(),
      say("B"),
    );
    const w = await createWorld({ script });
    expect(await w.ok(["exec", "--goal", "Write two files"])).to.equal("B\n");
    expect(w.steps()[2].said.at(-1)).to.include("was not accepted: nothing has been done");
    expect(w.steps()).to.have.length(7);
  });

  it("is not complete while the plan is open, or after a failed call", async () => {
    const plan = (status) => call("update_plan", { plan: [{ step: "Test it", status }] });
    const w = await createWorld({
      script: inOrder(
        ...[
          [plan("pending"), write("a"), claim(), say("1")],
          [plan("completed"), call("read_file", { path: "missing" }), claim(), say("2")],
          [write("b"), claim(), say("3")],
        ].flat(),
      ),
    });
    expect(await w.ok(["exec", "--goal", "Go"])).to.equal("3\n");
    expect(w.steps().at(-1).text)
      .to.include('Test it\\" is not completed')
      .and.include("read_file, failed");
  });

  it("gives `exec` the exit code of a blocker, a stall or a spent budget", async () => {
    const codeOf = async (script, ...flags) =>
      (await (await createWorld({ script })).run(["exec", "--goal", "Go", ...flags])).code;
    expect(await codeOf(inOrder(write("a"), claim("blocked")))).to.equal(5);
    expect(await codeOf(inOrder())).to.equal(1);
    expect(await codeOf(diligent(), "--goal-tokens", "2500")).to.equal(4);
  });

  it("stalls after three turns without progress", async () => {
    const { client, reaches } = await sessionWithGoal(inOrder());
    await reaches("stalled");
    expect(client.of("turn.completed")).to.have.length(3);
  });

  it("stops at its token budget, and goes on only with a larger one", async () => {
    const { w, client, sessionId, reaches } = await sessionWithGoal(diligent(), {
      tokenBudget: 3500,
    });
    await reaches("budget_exhausted");
    expect(w.steps()).to.have.length(4);
    const resume = (more) =>
      client.request("goal/update", { sessionId, status: "active", ...more });
    expect((await rejection(resume())).message).to.include("larger budget");
    await resume({ tokenBudget: 6000 });
    await until(() => w.steps().length === 6, "two more requests");
  });

  it("gets no tokens back from a rewind, nor from a restart after one", async () => {
    const { w, client, sessionId, reaches } = await sessionWithGoal(diligent(), {
      tokenBudget: 1500,
    });
    await reaches("budget_exhausted");
    const at = client.of("turn.started")[0].messageId;
    await client.request("session/rewind", { sessionId, at, scope: "conversation" });
    const resume = (through) => through.request("goal/update", { sessionId, status: "active" });
    expect((await rejection(resume(client))).message).to.include("larger budget");
    w.reboot();
    const later = await w.client();
    expect((await rejection(resume(later))).message).to.include("larger budget");
    const { goal } = await later.request("goal/update", { sessionId, tokenBudget: 9000 });
    expect(goal.tokensUsed).to.equal(2000);
  });

  it("yields to a queued prompt, and to plan mode", async () => {
    const held = gate();
    const queued = await sessionWithGoal(inOrder(() => held.then(() => write("a"))));
    await queued.client.prompt(queued.sessionId, "Something else");
    held.open();
    expect((await queued.reaches("paused")).goal.reason).to.include("prompt");

    const planning = await sessionWithGoal(inOrder(), {}, { mode: "plan" });
    expect((await planning.reaches("paused")).goal.reason).to.include("Plan mode");
  });

  it("goes on after a compaction that was asked for meanwhile", async () => {
    const [asked, held] = [gate(), gate()];
    const { client, sessionId, reaches } = await sessionWithGoal(
      inOrder(() => (asked.open(), held.then(() => write("a")))),
    );
    await asked;
    await client.request("session/compact", { sessionId });
    held.open();
    await reaches("stalled");
    expect(client.of("context.compacted")).to.have.length(1);
  });

  it("carries on through a crash, and pauses when interrupted", async () => {
    const { w, client, sessionId } = await sessionWithGoal(diligent());
    await client.nth("turn.completed", 2);
    await w.killDaemon();
    const before = w.steps().length;
    await until(() => w.steps().length > before + 6, "more rounds");

    const later = await w.client();
    await later.request("session/stop", { sessionId });
    const { snapshot } = await later.request("session/attach", { sessionId });
    expect(snapshot.state.goal.status).to.equal("paused");
  });
});

describe("a goal with background subagents", () => {
  const inBackground = (...roles) =>
    delegate(...roles.map((role) => child(role, { background: true })));
  /** The goal's prompts are Orca's, so the root has no role. */
  const rootAndChildren = (root, roles) => (request) =>
    roleOf(request) ? byRole(roles)(request) : root(request);

  it("waits for their reports without spending turns", async () => {
    const held = gate();
    const { client, reaches } = await sessionWithGoal(
      rootAndChildren(inOrder(inBackground("a"), say("Waiting"), claim()), {
        a: [() => held.then(() => say("Found it"))],
      }),
    );
    await client.nth("turn.completed");
    held.open();
    await reaches("complete");
    expect(client.of("turn.started").map(({ source }) => source)).to.eql(["goal", "subagent"]);
  });

  it("pauses when what it waits for is stopped", async () => {
    const { client, sessionId, reaches } = await sessionWithGoal(
      rootAndChildren(inOrder(inBackground("a")), { a: [() => gate()] }),
    );
    await client.nth("turn.completed");
    await client.request("session/stop", { sessionId });
    expect((await reaches("paused")).goal.reason).to.include("stopped");
  });

  it("holds them all to its token budget", async () => {
    const busy = Array.from({ length: 30 }, (_, n) => ({ ...write(`f${n}`), usage }));
    const { w, client, reaches } = await sessionWithGoal(
      rootAndChildren(inOrder(inBackground("busy", "slow")), { busy, slow: [() => gate()] }),
      { tokenBudget: 5000 },
    );
    await reaches("budget_exhausted");
    await client.nth("subagent.completed", 2);
    expect(requestsOf(w, "busy").length).to.be.at.most(6);
  });
});
