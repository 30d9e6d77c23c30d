import { expect } from "chai";
import { ErrorCode, MAX_PROMPT_BYTES, followSession } from "#protocol";
import {
  call,
  expectOnlyGrowth,
  gate,
  inOrder,
  pausedReply,
  rejection,
  say,
  until,
} from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const words = (text) => [{ type: "text", text }];
const write = call("write_file", { path: "a.txt", content: "a" });
const options = ["tea", "coffee"].map((label) => ({ label, description: label }));
const question = call("ask_user_question", {
  questions: [{ header: "Drink", question: "Which?", options }],
});
const stored = (client) => client.events.filter(({ seq }) => seq !== undefined);

describe("one session, many clients", () => {
  it("gives a latecomer the partial reply, then the rest, with nothing twice", async () => {
    const held = gate();
    const w = await createWorld({ script: inOrder(pausedReply("first ", held, "second")) });
    const [early, late, fromCursor] = [await w.client(), await w.client(), await w.client()];
    const sessionId = await early.open();
    await early.prompt(sessionId, "go");
    await early.nth("assistant.message.delta");

    const { snapshot } = await late.request("session/attach", { sessionId });
    await fromCursor.request("session/attach", { sessionId, afterSeq: 1 });
    // It is caught up after the answer, and a reply that is whole by then comes without deltas.
    await fromCursor.nth("assistant.message.delta");
    held.open();
    for (const client of [early, late, fromCursor]) await client.nth("turn.completed");
    const streamed = (client) =>
      client
        .of("assistant.message.delta")
        .map(({ text }) => text)
        .join("");
    expect([snapshot.partial.text, streamed(late), streamed(fromCursor)]).to.deep.equal([
      "first ",
      "second",
      "first second",
    ]);
    expect(stored(fromCursor)).to.deep.equal(stored(early));
  });

  it("pages back through the whole history", async () => {
    const w = await createWorld();
    const client = await w.client();
    const sessionId = await client.open();
    for (const text of ["one", "two"]) await client.prompt(sessionId, text);
    await client.nth("turn.completed", 2);
    const seqs = [];
    let beforeSeq;
    do {
      const page = await client.request("session/history", { sessionId, beforeSeq, limit: 3 });
      seqs.unshift(...page.events.map(({ seq }) => seq));
      beforeSeq = page.nextBeforeSeq;
    } while (beforeSeq);
    expect(seqs.length).to.be.above(10);
    expect(seqs).to.deep.equal(seqs.map((_, index) => index + 1));
  });

  it("edits and deletes queued prompts only at the revision that the client saw", async () => {
    const held = gate();
    const w = await createWorld({ script: inOrder(() => held.then(() => say("ok"))) });
    const client = await w.client();
    const sessionId = await client.open();
    await client.prompt(sessionId, "running");
    const { turnId } = await client.prompt(sessionId, "draft");
    const dropped = await client.prompt(sessionId, "dropped");
    await client.request("queue/edit", { sessionId, turnId, revision: 0, input: words("final") });
    expect(
      (await rejection(client.request("queue/delete", { sessionId, turnId, revision: 0 }))).code,
    ).to.equal(ErrorCode.conflict);
    await client.request("queue/delete", { sessionId, ...dropped, revision: 0 });
    held.open();
    await client.nth("turn.completed", 2);
    expect(w.steps().map(({ said }) => said.at(-1))).to.deep.equal(["running", "final"]);
  });

  it("answers a steer that arrives during the last reply in the same turn", async () => {
    const held = gate();
    const w = await createWorld({
      script: inOrder(() => held.then(() => say("early")), say("steered")),
    });
    const client = await w.client();
    const sessionId = await client.open();
    const { turnId } = await client.prompt(sessionId, "go");
    await until(() => w.steps().length, "the request");
    await client.request("turn/steer", { sessionId, input: words("also this") });
    held.open();
    expect(await client.nth("turn.completed")).to.include({ turnId, answer: "steered" });
    expectOnlyGrowth(w.steps());
  });

  it("takes the first answer to a question", async () => {
    const w = await createWorld({ script: inOrder(question) });
    const client = await w.client();
    const sessionId = await client.open();
    await client.prompt(sessionId, "go");
    const { id } = await client.nth("question.requested");
    await client.request("question/respond", { sessionId, id, answers: ["coffee"] });
    await rejection(client.request("question/respond", { sessionId, id, answers: ["tea"] }));
    await client.nth("turn.completed");
    expect(w.results()[0]).to.include("> coffee");
  });

  it("fails a question at once when nobody can answer", async () => {
    const w = await createWorld({ script: inOrder(question) });
    await w.ok(["exec", "go"]);
    expect(w.results()[0]).to.include("Nobody can answer");
  });

  it("withdraws a pending approval when the turn is interrupted", async () => {
    const w = await createWorld({ script: inOrder(write) });
    const client = await w.client();
    const sessionId = await client.open({ mode: "suggest" });
    await client.prompt(sessionId, "go");
    const { id } = await client.nth("approval.requested");
    await client.request("turn/interrupt", { sessionId });
    expect((await client.nth("turn.completed")).status).to.equal("cancelled");
    await rejection(client.request("approval/respond", { sessionId, id, decision: "allow" }));
    expect([(await client.request("inbox/list", {})).items, w.has("a.txt")]).to.deep.equal([
      [],
      false,
    ]);
  });

  it("refuses an empty or oversized prompt, and stores nothing of it", async () => {
    const w = await createWorld();
    const client = await w.client();
    const sessionId = await client.open();
    expect((await rejection(client.prompt(sessionId, " \n"))).message).to.include("empty");
    expect(
      (await rejection(client.prompt(sessionId, "x".repeat(MAX_PROMPT_BYTES + 1)))).message,
    ).to.include("4 MiB");
    expect(stored(client)).to.deep.equal([]);
  });

  it("cancels the run of an exec that was killed outright", async () => {
    const w = await createWorld({ script: () => gate() });
    const run = w.run(["exec", "go"]);
    await until(() => w.steps().length, "the request");
    const client = await w.client();
    const { id } = await client.request("session/find", { cwd: w.cwd });
    await client.request("session/attach", { sessionId: id });
    run.child.kill("SIGKILL");
    expect(await client.nth("turn.completed")).to.include({
      status: "cancelled",
      message: "Its client has gone.",
    });
  });

  it("keeps a question, the queue and the follower's place across a crash", async () => {
    const w = await createWorld({ script: inOrder(question, say("first"), say("second")) });
    const client = await w.client();
    const { sessionId } = await client.request("session/create", { cwd: w.cwd, env: w.env });
    const events = [];
    const following = await followSession(client, sessionId, {
      onEvent: (event) => events.push(event),
      onLost: (error) => expect.fail(String(error)),
    });
    for (const text of ["one", "two"]) await client.prompt(sessionId, text);
    const { id } = await until(() => following.state.questions[0], "the question");
    await w.killDaemon();
    await client.persist("question/respond", { sessionId, id, answers: ["tea"] });
    await until(() => following.state.lastTurn?.answer === "second", "both turns");
    const seqs = events.flatMap(({ seq }) => seq ?? []);
    expect(seqs).to.deep.equal(seqs.map((_, index) => index + 2));
    expect(events.filter(({ type }) => type === "question.requested")).to.have.length(1);
    expectOnlyGrowth(w.steps());
  });

  it("shows a turn as interrupted after a reboot, and continues it on request", async () => {
    const w = await createWorld({ script: inOrder(() => gate(), say("carried on")) });
    const id = (await w.ok(["exec", "--detach", "go"])).trim();
    await until(() => w.steps().length, "the request");
    w.reboot();
    expect((await w.json(["sessions", "list"]))[0].status).to.equal("interrupted");
    expect(await w.ok(["exec", "resume", id])).to.equal("carried on\n");
    expectOnlyGrowth(w.steps());
    // The run was detached, and is now unattended. That is all the news.
    const [before, after] = w.steps().map(({ body }) => body.messages);
    expect(
      after
        .slice(before.length)
        .map(({ content }) => content)
        .join(),
    ).to.match(/^<[^>]+>\s*The mode is now [^<]*Nobody can answer[^<]*<[^>]+>$/);
  });
});
