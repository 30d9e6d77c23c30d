import { setImmediate as tick } from "node:timers/promises";
import { expect } from "chai";
import { Subscriptions } from "./subscriptions.ts";

/** A table over a daemon whose answers the test gives. */
function table() {
  const asked = [];
  const request = (method, params) =>
    new Promise((resolve) => asked.push({ method, params, resolve }));
  const subscriptions = new Subscriptions({ request, persist: request });
  async function answer(result) {
    asked.at(-1).resolve(result);
    await tick();
  }
  async function follow(seq, text = "") {
    const seen = [];
    const onEvent = (event) => seen.push(event.seq ?? event.payload.text);
    const attached = subscriptions.attach({ sessionId: "s" }, { onEvent, onLost() {} });
    await answer({ seq, snapshot: { partial: { text, reasoning: "" } } });
    return { seen, stop: (await attached).stop };
  }
  const send = (event) => subscriptions.onEvent({ sessionId: "s", ...event });
  const store = (...seqs) => seqs.forEach((seq) => send({ seq, type: "warning" }));
  return { asked, subscriptions, answer, follow, send, store };
}

describe("a client's subscriptions", () => {
  it("detach only with the last follower, however often one stops", async () => {
    const { asked, follow, store } = table();
    const [first, second] = [await follow(1), await follow(1)];
    second.stop();
    second.stop();
    store(2);
    expect([first.seen, second.seen, asked.length]).to.deep.equal([[2], [], 2]);
    first.stop();
    expect(asked.at(-1).method).to.equal("session/detach");
  });

  it("leave no gap for a follower that a newcomer's snapshot has overtaken", async () => {
    const { asked, answer, follow, store } = table();
    const [first, second] = [await follow(1), await follow(3)];
    store(4);
    expect(asked.at(-1).params).to.deep.equal({ sessionId: "s", afterSeq: 1 });
    await answer({ seq: 4 });
    store(2, 3, 4, 5);
    expect(first.seen).to.deep.equal([2, 3, 4, 5]);
    expect(second.seen).to.deep.equal([4, 5]);
  });

  it("give each follower the part of a reply that it lacks", async () => {
    const { answer, follow, send } = table();
    const [first, second] = [await follow(1, "a"), await follow(1, "ab")];
    await answer({ seq: 1 });
    send({ type: "assistant.message.delta", payload: { text: "abc", offset: 0 } });
    expect([first.seen, second.seen]).to.deep.equal([["bc"], ["c"]]);
  });

  it("tell watchers of work that ended while the link was down", async () => {
    const { subscriptions, answer } = table();
    const seen = [];
    void subscriptions.watch(({ session }) => seen.push(session.status));
    await answer({ sessions: [{ id: "s", status: "running" }] });
    subscriptions.onReconnected();
    await answer({ sessions: [] });
    await answer({ id: "s", status: "idle" });
    expect(seen).to.deep.equal(["idle"]);
  });
});
