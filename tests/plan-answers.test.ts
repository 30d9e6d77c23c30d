import { expect } from "chai";
import { call, gate, inOrder, rejection, say } from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

async function planning(script = inOrder()) {
  const w = await createWorld({ script });
  const client = await w.client();
  const sessionId = await client.open({ mode: "plan" });
  const stateThrough = async (through = client) =>
    (await through.request("session/attach", { sessionId })).snapshot.state;
  return { w, client, sessionId, stateThrough };
}

describe("a proposed plan", () => {
  it("outlives a restart, and is carried out once, in the mode that the first answer chose", async () => {
    const { w, client, sessionId, stateThrough } = await planning(
      inOrder(say("1. Write a."), call("write_file", { path: "a", content: "x" })),
    );
    const { turnId } = await client.prompt(sessionId, "plan it");
    expect(await client.nth("plan.proposed")).to.deep.equal({ turnId });
    w.reboot();

    const later = await w.client();
    expect((await stateThrough(later)).proposal).to.deep.equal({ turnId });
    const answer = (mode) =>
      later.request("plan/respond", { sessionId, env: w.env, turnId, decision: "approve", mode });
    const [first, second] = await Promise.all([answer(), rejection(answer("full-auto"))]);
    expect(second.code).to.equal(1004);
    expect(await later.nth("turn.completed")).to.include({ ...first, status: "success" });
    const { settings, proposal } = await stateThrough(later);
    expect([settings.mode, proposal, w.read("a")]).to.deep.equal(["auto-edit", undefined, "x"]);
    expect(JSON.stringify(w.steps()[1].body.messages)).to.include("The plan is approved");
  });

  it("waits in the inbox, also after a restart, until it is answered from there", async () => {
    const { w, client, sessionId } = await planning(
      inOrder(say("1. Write a."), say("1. Write b.")),
    );
    const { turnId } = await client.prompt(sessionId, "plan it");
    await client.nth("plan.proposed");
    w.reboot();
    const [item] = await w.json(["inbox"]);
    expect(item).to.include({ id: turnId, sessionId, kind: "plan" });
    expect(await w.ok(["inbox", turnId])).to.include("1. Write a.");
    await w.ok(["deny", turnId]);
    expect(await w.json(["inbox"])).to.deep.equal([]);

    const later = await w.client();
    await w.ok(["exec", "resume", sessionId, "again"]);
    await w.ok(["approve", sessionId]);
    await w.ok(["wait", sessionId]);
    const summary = await later.request("session/find", { id: sessionId });
    expect(summary).to.include({ mode: "auto-edit" }).and.not.have.property("proposalId");
  });

  it("goes when it is declined, or the session moves on, and stays when an approval fails", async () => {
    const { w, client, sessionId, stateThrough } = await planning();
    const request = (method, params) => client.request(method, { sessionId, ...params });
    const ways = [
      (turnId) => request("plan/respond", { turnId, decision: "keep_planning" }),
      () =>
        request("session/rewind", {
          at: client.of("turn.started").at(-1).messageId,
          scope: "conversation",
        }),
      () =>
        request("session/update", { mode: "suggest" }).then(() =>
          request("session/update", { mode: "plan" }),
        ),
    ];
    for (const [index, withdraw] of ways.entries()) {
      await client.prompt(sessionId, "plan it");
      const { turnId } = await client.nth("plan.proposed", index + 1);
      const approve = () => rejection(request("plan/respond", { turnId, decision: "approve" }));
      w.configure("not toml");
      expect((await approve()).code).to.equal(1005);
      w.configure("");
      await request("session/update", { title: `Round ${index}` });
      expect((await stateThrough()).proposal).to.deep.equal({ turnId });
      await withdraw(turnId);
      expect((await approve()).code).to.equal(1004);
      expect((await stateThrough()).settings.mode).to.equal("plan");
    }
    expect(w.steps()).to.have.length(ways.length);
  });

  it("comes from no turn that fails or has a prompt behind it, and a fork does not have it", async () => {
    const held = gate();
    const { client, sessionId } = await planning(
      inOrder({ status: 401, message: "No" }, () => held.then(() => say("A")), say("B")),
    );
    await client.prompt(sessionId, "fails");
    await client.nth("turn.completed");
    await client.prompt(sessionId, "first");
    const last = await client.prompt(sessionId, "second");
    held.open();
    expect(await client.nth("plan.proposed")).to.deep.equal(last);
    const fork = await client.request("session/fork", { sessionId });
    const { snapshot } = await client.request("session/attach", { sessionId: fork.sessionId });
    expect(snapshot.state.proposal).to.equal(undefined);
  });
});
