import { expect } from "chai";
import { byRole, child, delegate, requestsOf } from "./support/agents.ts";
import { processesWithHome } from "./support/processes.ts";
import { bash, gate, rejection, say, until } from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const worldOf = (roles, config = "") => createWorld({ script: byRole(roles), config });
const limits = (running, queued = 256) =>
  `[subagents]\nmax_running = ${running}\nmax_queued = ${queued}`;
const several = (role, count) =>
  delegate(...Array.from({ length: count }, (_, n) => child(`${role}${n}`)));
const listOf = async (client, sessionId) =>
  (await client.request("subagent/list", { sessionId })).subagents;

describe("a tree of agents", () => {
  it("finishes a nested fan-out on one lease, with one request at a time", async () => {
    let [open, peak] = [0, 0];
    const counted = (reply) => async () => {
      peak = Math.max(peak, ++open);
      await new Promise((resolve) => setTimeout(resolve, 10));
      open--;
      return reply;
    };
    const w = await worldOf(
      { root: [several("mid", 3)], mid: [counted(several("leaf", 3))], leaf: [counted(say("ok"))] },
      limits(1),
    );
    const { code, of } = await w.exec(["ROLE-root"]);
    expect([code, peak]).to.deep.equal([0, 1]);
    expect(of("subagent.completed").filter(({ status }) => status === "completed")).to.have.length(
      12,
    );
  });

  it("refuses what overflows the queue, and runs the rest in order", async () => {
    const held = gate();
    const w = await worldOf(
      { root: [several("a", 4)], a: [() => held.then(() => say("ok"))] },
      limits(1, 2),
    );
    const client = await w.client();
    await client.prompt(await client.open(), "ROLE-root");
    expect((await client.nth("tool.call.completed")).output).to.include("queue is full");
    held.open();
    await client.nth("turn.completed");
    const started = client.of("subagent.started").map(({ description }) => description);
    expect(started).to.deep.equal(["a0", "a1", "a2"]);
  });

  it("outlives a crash, and runs no command twice", async () => {
    const w = await worldOf(
      {
        root: [several("a", 4)],
        a: [(_, role) => bash(`echo ${role} >> runs; until [ -e go ]; do sleep 0.05; done`)],
      },
      limits(2),
    );
    const run = w.exec(["--yolo", "ROLE-root"]);
    await until(() => w.has("runs") && w.read("runs").split("\n").length > 2, "two commands");
    await w.killDaemon();
    w.write("go", "");
    const { code, of } = await run;

    expect(code).to.equal(0);
    expect(w.read("runs").trim().split("\n")).to.have.members(["a0", "a1", "a2", "a3"]);
    expect(of("subagent.completed")).to.have.length(4);
  });

  it("stops with its turn, commands and queue too, and nothing else does", async () => {
    const held = gate();
    const w = await worldOf(
      {
        earlier: [delegate(child("bystander", { background: true }))],
        bystander: [() => held.then(() => say("still here"))],
        root: [several("mid", 2)],
        mid: [delegate(child("leaf"))],
        leaf: [bash("sleep 307", { yield_time_ms: 60_000 })],
      },
      limits(1),
    );
    const sleeping = () => processesWithHome(w.home).some(({ command }) => command === "sleep 307");
    const client = await w.client();
    const sessionId = await client.open({ mode: "full-auto" });
    await client.prompt(sessionId, "ROLE-earlier");
    await client.prompt(sessionId, "ROLE-root");
    await until(sleeping, "the command");
    await client.request("turn/interrupt", { sessionId });
    await client.nth("turn.completed", 2);

    expect(sleeping()).to.equal(false);
    const statuses = (await listOf(client, sessionId)).map(({ task }) => task.status);
    expect(statuses).to.deep.equal(["running", ...Array(4).fill("cancelled")]);
    held.open();
    await until(() => client.of("subagent.completed").at(-1).output === "still here", "its report");
  });

  it("shows a call that a reboot cut off as indeterminate, until the child is resumed", async () => {
    const w = await worldOf({
      root: [delegate(child("a", { background: true }))],
      a: [bash("touch began; sleep 307", { yield_time_ms: 60_000 })],
    });
    let client = await w.client();
    const sessionId = await client.open({ mode: "full-auto" });
    await client.prompt(sessionId, "ROLE-root");
    await until(() => w.has("began"), "the command");
    w.reboot();

    client = await w.client();
    const [{ continuationId, revision, task }] = await listOf(client, sessionId);
    expect(task.status).to.equal("indeterminate");
    expect(task.continuation).to.include({ resumable: true, indeterminate: true });
    const followUp = { continuationId, revision, message: "ROLE-later", env: w.env };
    await client.request("subagent/followUp", followUp);
    expect((await rejection(client.request("subagent/followUp", followUp))).message).to.include(
      "has changed since",
    );
    const ended = await until(
      async () => (await listOf(client, sessionId)).find((one) => one.task.status === "completed"),
      "the second attempt",
    );
    expect(ended.task.continuation.indeterminate).to.equal(false);
    expect(requestsOf(w, "later")[0].results[0]).to.include("unknown");
  });

  it("lets the user stop one child and retry it afresh", async () => {
    let attempts = 0;
    const w = await worldOf({
      root: [delegate(child("a"))],
      a: [() => (attempts++ === 0 ? gate() : say("second time lucky"))],
    });
    const client = await w.client();
    const sessionId = await client.open();
    await client.prompt(sessionId, "ROLE-root");
    await until(() => attempts === 1, "the child's request");
    await w.ok(["task", "stop", (await client.nth("subagent.started")).id]);
    expect((await client.nth("turn.completed")).status).to.equal("success");

    const [{ continuationId, revision }] = await listOf(client, sessionId);
    await client.request("subagent/retry", { continuationId, revision });
    expect((await client.nth("subagent.completed", 2)).output).to.equal("second time lucky");
  });

  it("goes with its session", async () => {
    const w = await worldOf({ root: [delegate(child("a"))] });
    const { of, end } = await w.exec(["ROLE-root"]);
    const { continuationId } = of("task.status.updated")[0].task.continuation;
    expect(await w.ok(["sessions", "show", continuationId])).to.include("a done");
    await (await w.client()).request("session/delete", { sessionId: end.session_id });
    expect((await w.run(["sessions", "show", continuationId])).code).to.equal(1);
  });
});
