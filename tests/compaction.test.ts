import { expect } from "chai";
import { call, gate, inOrder, rejection, say, until } from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const WINDOW = "[model_runtime]\ncontext_window = 20000";
const overflow = {
  status: 400,
  message: "This model's maximum context length is 20000 tokens. However, you requested more.",
};
const asksForSummary = (request) => request.said.at(-1).includes("replaced by a summary");
const plan = (step) => call("update_plan", { plan: [{ step, status: "in_progress" }] });
const handoffIn = (request) => request.said.find((text) => text.includes("was compacted"));

/** Reads a long file `count` times, and reports the usage that a real provider would. */
function reader(count, { summary = say("SUMMARY: the log is dull."), windowBytes = 80_000 } = {}) {
  let reads = 0;
  return (request) => {
    if (request.bytes > windowBytes) return overflow;
    const usage = { prompt_tokens: request.bytes >> 2, completion_tokens: 10 };
    if (asksForSummary(request)) return { ...summary, usage };
    const next =
      reads++ < count ? call("read_file", { path: "long.log", offset: reads }) : say("done");
    return { ...next, usage };
  };
}
const files = { "long.log": "a line that says very little, at some length\n".repeat(150) };

describe("compaction", () => {
  it("compacts near the window, with a summary request that extends the cached prefix", async () => {
    const w = await createWorld({ config: WINDOW, files, script: reader(20) });
    const { code, of } = await w.exec(["Read on, and never touch vault.db"]);

    expect(code).to.equal(0);
    expect(of("context.compacted").length).to.be.within(2, 5);
    expect(of("context.compacted")[0]).to.include({ reason: "auto", after_messages: 1 });
    const steps = w.steps();
    const index = steps.findIndex(asksForSummary);
    const [before, summary, after] = steps.slice(index - 1);
    expect(summary.body.messages.slice(0, before.body.messages.length)).to.deep.equal(
      before.body.messages,
    );
    expect({ ...summary.body, messages: [] }).to.deep.equal({ ...before.body, messages: [] });
    expect(after.body.messages).to.have.length(2);
    expect(after.body.messages[0]).to.deep.equal(before.body.messages[0]);
    expect(handoffIn(after)).to.include("SUMMARY: the log is dull.");
    expect(handoffIn(steps.at(-1))).to.include(
      '<request state="in progress">\nRead on, and never touch vault.db\n</request>',
    );
  });

  it("carries the work on from its own record when the summary is only a tool call", async () => {
    const summary = call("write_file", { path: "never.txt", content: "x" });
    const read = reader(12, { summary });
    const opening = [plan("Find the bug"), call("write_file", { path: "made.txt", content: "1" })];
    const w = await createWorld({
      config: WINDOW,
      files,
      script: (request) => opening.shift() ?? read(request),
    });
    await w.ok(["exec", "--yolo", "Fix it"]);

    expect(w.has("never.txt")).to.equal(false);
    const handoff = handoffIn(w.steps().at(-1));
    expect(handoff).to.include("- [in_progress] Find the bug");
    expect(handoff).to.match(/# Changed files\n.*made\.txt/);
    expect(handoff).to.match(/# Latest results[^]*says very little/);
  });

  it("compacts after an overflow, when the window is smaller than Orca was told", async () => {
    const w = await createWorld({ files, script: reader(14, { windowBytes: 60_000 }) });
    const { code, of } = await w.exec(["Read on"]);

    expect(code).to.equal(0);
    expect(of("context.compacted")[0].reason).to.equal("overflow");
    expect(handoffIn(w.steps().at(-1))).to.include("SUMMARY");
  });

  it("summarises from an excerpt when no real prefix fits any more", async () => {
    let windowBytes = Infinity;
    const read = reader(8);
    const w = await createWorld({
      files,
      script: (request) => (request.bytes > windowBytes ? overflow : read(request)),
    });
    await w.ok(["exec", "Read on"]);
    windowBytes = 40_000;
    w.configure("[model_runtime]\ncontext_window = 10000");
    await w.ok(["exec", "--continue", "And now?"]);

    const last = w.steps().at(-1);
    expect(handoffIn(last)).to.include("SUMMARY").and.include('state="finished">\nRead on\n');
    expect(handoffIn(last)).not.to.include("And now?");
    expect(last.said.at(-1)).to.equal("And now?");
  });

  it("names what is too large, and lets the session go on afterwards", async () => {
    const w = await createWorld({ config: WINDOW, script: reader(0) });
    const first = await w.run(["exec"], { stdin: `Explain ${"this long paste ".repeat(10_000)}` });
    expect(first.code).to.equal(1);
    expect(first.err).to.include("The largest part is your request");
    expect(w.steps()).to.have.length(1);

    expect(await w.ok(["exec", "--continue", "Never mind"])).to.equal("done\n");
  });

  it("keeps the mode and late instructions in force", async () => {
    const read = reader(12);
    const opening = [call("read_file", { path: "lib/a.txt" })];
    const w = await createWorld({
      config: WINDOW,
      files: { ...files, "lib/a.txt": "a", "lib/AGENTS.md": "Indent with tabs in lib." },
      script: (request) => opening.shift() ?? read(request),
    });
    await w.ok(["trust", "add"]);
    await w.ok(["exec", "--plan", "Look around"]);

    expect(handoffIn(w.steps().at(-1)))
      .to.include("The mode is now plan")
      .and.include("Indent with tabs in lib.")
      .and.include(`Folder: ${w.cwd}`);
  });

  it("compacts when asked, keeps the full history, and outlives a restart", async () => {
    const w = await createWorld({ script: inOrder(say("Paris"), say("SUMMARY"), say("Rome")) });
    const client = await w.client();
    const sessionId = await client.open();
    const compact = () => client.request("session/compact", { sessionId, focus: "the cities" });
    expect((await rejection(compact())).message).to.include("nothing to compact");
    await client.prompt(sessionId, "Capital of France?");
    await client.nth("turn.completed");
    await compact();
    expect((await client.nth("turn.completed", 2)).status).to.equal("success");
    expect(w.steps()).to.have.length(2);
    expect(w.steps()[1].said.at(-1)).to.include("above all: the cities");

    w.reboot();
    await w.ok(["exec", "resume", sessionId, "And Italy?"]);
    expect(w.steps()[2].text).not.to.include("Paris").and.not.to.include("/compact");
    expect(handoffIn(w.steps()[2])).to.include("Capital of France?");
    expect(await w.ok(["sessions", "show", sessionId])).to.include("Paris");
  });

  it("changes nothing when a compaction is interrupted", async () => {
    const w = await createWorld({ script: inOrder(say("Paris"), gate, say("Rome")) });
    const client = await w.client();
    const sessionId = await client.open();
    await client.prompt(sessionId, "Capital of France?");
    await client.request("session/compact", { sessionId });
    await until(() => w.steps().length === 2, "the summary request");
    await client.request("turn/interrupt", { sessionId });
    await client.prompt(sessionId, "And Italy?");
    await client.nth("turn.completed", 3);

    expect(w.steps()[2].text).to.include("Paris").and.not.to.include("summary, which");
  });
});

describe("an item that the provider refuses", () => {
  const refuseIfRisky = (script) => (request) =>
    request.text.includes("RISKY")
      ? { status: 400, message: "Content Exists Risk" }
      : script(request);

  it("is set aside when it is a result, and the turn goes on", async () => {
    const w = await createWorld({
      files: { "a.txt": "RISKY" },
      script: refuseIfRisky(inOrder(call("read_file", { path: "a.txt" }))),
    });
    const { code, err } = await w.run(["exec", "Read a.txt"]);

    expect(code).to.equal(0);
    expect(err).to.include("Content Exists Risk");
    expect(w.results()[0]).to.include("Orca removed this");
  });

  it("fails only its own turn when it is the prompt", async () => {
    const w = await createWorld({ script: refuseIfRisky(inOrder()) });
    const { code, err } = await w.run(["exec", "Something RISKY"]);
    expect(code).to.equal(1);
    expect(err).to.include("Content Exists Risk").and.include("set aside");

    expect(await w.ok(["exec", "--continue", "Something mild"])).to.equal("done\n");
  });
});
