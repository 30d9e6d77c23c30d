import { expect } from "chai";
import { bash, call, inOrder, say } from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const outside = (name) => call("write_file", { path: `../${name}`, content: "x" });
const times = (count, reply) => Array.from({ length: count }, (_, n) => reply(n));
const modeNotes = ({ said }) => said.join("\n").match(/The mode is now .*/g);

describe("a run in which nobody can answer", () => {
  describe("with calls that keep failing", () => {
    const missing = (n) => call("read_file", { path: `missing-${n}` });

    it("is warned at 10 in a row and ends at 20, unlike a session that somebody attends", async () => {
      const w = await createWorld({
        script: ({ results }) => (results.length < 22 ? missing(results.length) : say("done")),
      });
      const { code, err } = await w.run(["exec", "go"]);
      expect([code, w.steps().length]).to.deep.equal([1, 20]);
      expect(err).to.match(/20 calls in a row failed\. The last was read_file: .*missing-19/);
      expect(w.steps().findIndex(({ text }) => text.includes("The run ends at 20"))).to.equal(10);

      const client = await w.client();
      await client.prompt(await client.open(), "go");
      expect((await client.nth("turn.completed")).status).to.equal("success");
    });

    it("goes on while any call between them works, and after one reply of many failures", async () => {
      const probes = (count) => ({ calls: times(count, missing).flatMap(({ calls }) => calls) });
      const edit = (n) => call("write_file", { path: `file-${n}`, content: "x" });
      const w = await createWorld({
        script: inOrder(probes(25), edit(1), probes(10), probes(9), edit(2), probes(19)),
      });
      expect(await w.ok(["exec", "go"])).to.equal("done\n");
    });
  });

  it("refuses what needs approval, does the rest, and names each refusal", async () => {
    const script = inOrder(outside("a.txt"), bash("touch done"), outside("b.txt"), say("Mostly."));
    const w = await createWorld({ script });
    const { code, out, err } = await w.run(["exec", "go"]);
    expect([code, out, w.has("done"), w.has("../a.txt")]).to.deep.equal([
      3,
      "Mostly.\n",
      true,
      false,
    ]);
    expect(w.results()[0]).to.match(/nobody can give it.*outside the workspace.*Go on/);
    expect(w.results()[0]).not.to.include("--yolo");
    for (const name of ["a.txt", "b.txt"]) expect(err).to.match(RegExp(`nobody.*${name}.*--yolo`));
  });

  it("writes scratch files in the temp folder, which a refusal names", async () => {
    const scratch = (path) => call("write_file", { path, content: "int x;" });
    const w = await createWorld({
      script: inOrder(scratch("../check.c"), scratch("../tmp/x/check.c")),
    });
    w.write("../tmp/other", "");
    await w.exec(["go"], { env: { TMPDIR: w.path("../tmp") } });
    expect(w.results()[0]).to.include(`Scratch files can go in ${w.path("../tmp")}.`);
    expect([w.has("../check.c"), w.read("../tmp/x/check.c")]).to.eql([false, "int x;"]);
  });

  it("succeeds if the verifier then passes, and otherwise owes its end to the refusal", async () => {
    const blocked = call("report_blocker", { kind: "access", summary: "I may not write there." });
    const fixes = [outside("a"), bash("touch fixed"), say("Done.")];
    const w = await createWorld({
      script: inOrder(outside("a"), say("No."), outside("a"), blocked, ...fixes),
    });
    const verified = ["--verifier", "test -f fixed", "--verifier-retries", "0", "go"];
    const runs = [await w.exec(verified), await w.exec(["go"]), await w.exec(verified)];
    expect(runs.map(({ code }) => code)).to.deep.equal([3, 3, 0]);
    expect(runs[1].end.terminal.failed.message)
      .to.include("I may not write there.")
      .and.include("--yolo");
    expect(runs[2].of("approval.resolved")).to.have.length(1);
    expect(runs[2].err).to.include("--yolo");
  });

  it("ends at the fifth refusal in a row, and does not hold them against the next run", async () => {
    const script = inOrder(...times(4, outside), bash("true"), ...times(5, outside));
    const w = await createWorld({ script });
    const { code, of, end } = await w.exec(["go"]);
    expect([code, of("approval.requested").length, w.steps().length]).to.deep.equal([3, 9, 10]);
    expect(end.terminal.failed.message).to.include("5 calls in a row");
    expect(await w.ok(["exec", "--continue", "again"])).to.equal("done\n");
  });

  it("lets a subagent and a workflow finish", async () => {
    const parent = inOrder(call("subagent", { description: "d", prompt: "CHILD" }), say("Parent."));
    const child = ({ results }) =>
      [outside("a"), bash("echo x >> runs"), say("Child.")][results.length];
    const w = await createWorld({
      script: (request) => (request.said.includes("CHILD") ? child : parent)(request),
      files: { "flow.js": 'export default (await agent("CHILD")).result;' },
    });
    const delegated = await w.run(["exec", "go"]);
    expect([delegated.code, delegated.out]).to.deep.equal([3, "Parent.\n"]);
    const flow = await w.run(["workflow", "run", "flow.js"]);
    expect([flow.code, flow.out, w.read("runs")]).to.deep.equal([3, "Child.\n", "x\nx\n"]);
    for (const { err } of [delegated, flow]) expect(err).to.include("--yolo");
  });
});

describe("the note on the mode", () => {
  it("says what is allowed and who can answer, and comes again only when that changes", async () => {
    const w = await createWorld({ config: "[sandbox]\nnetwork = false" });
    await w.ok(["exec", "one"]);
    await w.ok(["exec", "--continue", "two"]);
    await w.ok(["wait", (await w.ok(["exec", "--continue", "--detach", "three"])).trim()]);
    await w.ok(["exec", "--continue", "--yolo", "four"]);
    const [first, detached, full, ...more] = modeNotes(w.steps().at(-1));
    expect(first).to.match(/auto-edit.*sandbox.*network is off.*Nobody can answer/);
    expect(detached).to.match(/auto-edit.*The user is away/);
    expect(full).to.match(/full-auto.*no sandbox/);
    expect(more).to.deep.equal([]);
  });
});
