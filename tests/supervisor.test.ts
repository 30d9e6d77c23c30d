import { expect } from "chai";
import { rule } from "./support/rules.ts";
import {
  bash,
  call,
  expectOnlyGrowth,
  gate,
  inOrder,
  rejection,
  say,
  until,
} from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const MODEL = "deepseek-v4-pro";
const write = (content, path = "a.txt") => call("write_file", { path, content });
const plan = (status) => call("update_plan", { plan: [{ step: "Build it", status }] });
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** `verdicts` answers the supervisor's requests, and then it approves. */
async function supervised(replies, { verdicts = [], config = "", ...options } = {}) {
  const next = inOrder(...verdicts, ...times(20, () => say("OK")));
  const w = await createWorld({
    config: `[roles]\nsupervisor = "${MODEL}"\n${config}`,
    script: inOrder(...replies),
    side: (request) => (request.body.model === MODEL ? next(request) : say("[]")),
    ...options,
  });
  const checks = () => w.model.requests.filter(({ body }) => body.model === MODEL);
  const briefs = () => checks().map(({ said }) => said.at(-1));
  const reasons = () => briefs().map((brief) => /# Why you are consulted\n(.*)/.exec(brief)[1]);
  return {
    w,
    checks,
    briefs,
    reasons,
    run: (...args) => w.run(["exec", "--yolo", ...args, "Make it blue"]),
  };
}

describe("the supervisor", () => {
  it("judges a claim of done by the real diff, and its guidance makes the agent go on", async () => {
    const replies = [
      bash("echo red > a.txt"),
      say("It is blue"),
      write("blue\n"),
      say("Now it is"),
    ];
    const { w, briefs, checks, run } = await supervised(replies, { verdicts: [say("It is red.")] });
    const { code, out, err } = await run();
    expect([code, out]).to.deep.equal([0, "Now it is\n"]);
    expect(err).to.contain("[Supervisor] It is red.");
    expect(briefs()[0]).to.contain("Make it blue").and.contain("+red").and.contain("It is blue");
    expect(briefs()[1]).to.contain("- It is red.").and.contain("+blue").and.not.contain("+red");
    expect(checks()[1].body.messages).to.have.length(2);
    expect(w.steps()[2].said.at(-1)).to.contain("[Supervisor] It is red.");
    expectOnlyGrowth(w.steps());
  });

  it("is shown no line of a file that a rule keeps from the model", async () => {
    const { briefs, run } = await supervised([bash("sh raise.sh")], {
      config: rule("deny", "read_file", "payroll/**"),
      files: { "payroll/a.csv": "ann,91000\n", "raise.sh": "echo bob,87000 >> payroll/a.csv" },
    });
    await run();
    expect(briefs()[0]).to.contain("payroll/a.csv").and.not.contain("91000");
  });

  const moments = {
    "new plan": [plan("pending"), plan("in_progress"), plan("completed")],
    "Three calls in a row": times(4, (n) => bash(`exit ${n + 1}`)),
    repeating: times(3, () => call("read_file", { path: "README.md" })),
    "Twelve steps": times(13, (n) => bash(`echo ${n}`)),
  };
  for (const [words, replies] of Object.entries(moments)) {
    it(`is consulted once on: ${words}`, async () => {
      const { reasons, run } = await supervised(replies);
      await run();
      expect(reasons()).to.have.length(2);
      expect(reasons()[0]).to.contain(words);
    });
  }

  it("leaves steady work alone until the end, and its brief stays bounded", async () => {
    const replies = times(25, (n) => bash(`seq ${n}0000 ${n}9999 > f${n}; seq 3000`));
    const { briefs, run } = await supervised(replies);
    await run();
    expect(briefs()).to.have.length(1);
    expect(briefs()[0].length).to.be.within(30_000, 50_000);
  });

  for (const [when, count] of Object.entries({ changes: 3, steps: 4, final: 1 })) {
    it(`makes ${count} checks with when = "${when}"`, async () => {
      const config = `[supervisor]\nwhen = "${when}"\nwait = true`;
      const { checks, run } = await supervised([plan("pending"), bash("ls"), write("x")], {
        config,
      });
      await run();
      expect(checks()).to.have.length(count);
    });
  }

  it("checks in parallel, and the turn does not end before the agent has heard it", async () => {
    const verdict = gate();
    const options = { config: '[supervisor]\nwhen = "changes"', verdicts: [() => verdict] };
    const { w, run } = await supervised(
      [write("x"), bash("ls"), say("early"), say("late")],
      options,
    );
    const running = run();
    await until(() => w.steps().length === 3, "two more steps");
    verdict.open(say("OK, but add a test."));
    expect((await running).out).to.equal("late\n");
    expect(w.steps()[3].said.at(-1)).to.contain("[Supervisor] OK, but add a test.");
  });

  it("answers ask_supervisor", async () => {
    const replies = [call("ask_supervisor", { question: "Which blue?" })];
    const { w, briefs, run } = await supervised(replies, { verdicts: [say("Navy.")] });
    await run();
    expect(briefs()[0]).to.contain("Which blue?");
    expect(w.results()).to.deep.equal(["[Supervisor] Navy."]);
  });

  it("corrects five times a request at most", async () => {
    const { w, checks, run } = await supervised([], { verdicts: times(20, () => say("Wrong.")) });
    expect((await run()).code).to.equal(0);
    expect([checks().length, w.steps().length]).to.deep.equal([5, 6]);
    await run("--continue");
    expect(checks()).to.have.length(10);
  });

  it("never fails the task, and is given up after two failures", async () => {
    const config = '[supervisor]\nwhen = "steps"\nwait = true';
    const verdicts = times(9, () => ({ status: 400, message: "no such model" }));
    const { checks, run } = await supervised(
      times(4, (n) => write(`${n}`)),
      { config, verdicts },
    );
    const { code, out, err } = await run();
    expect([code, out, checks().length]).to.deep.equal([0, "done\n", 2]);
    expect(err).to.match(/could not check the work.*no such model/);
  });

  it("is not shown a secret that the diff holds", async () => {
    const files = { ".env": "API_TOKEN=tok_9f8e7d6c5b4a39281706\n" };
    const { briefs, run } = await supervised([bash("echo B=1 >> .env")], { files });
    await run();
    expect(briefs()[0]).to.contain("+B=1").and.not.contain("tok_9f8e");
  });

  it("is refused at the start when its name is mistyped, or it has no key", async () => {
    const { w, run } = await supervised([]);
    for (const [name, cause] of [
      ["deepseek-v4-por", "is no model that Orca knows"],
      ["antropic/claude", 'no provider "antropic"'],
      ["anthropic/claude", "no API key for the supervisor"],
    ]) {
      const { code, err } = await run("--supervisor", name);
      expect([code, w.model.requests.length]).to.deep.equal([1, 0]);
      expect(err).to.contain(cause);
    }
    const client = await w.client();
    const sessionId = await client.open({ supervisor: "deepseek/a-newer-model" });
    const update = client.request("session/update", { sessionId, supervisor: "of" });
    expect((await rejection(update)).message).to.contain('"of" is no model');
  });

  it("is turned off and on by flags", async () => {
    const { w, checks, run } = await supervised([]);
    await run("--no-supervisor");
    w.configure("");
    await run();
    expect(checks()).to.have.length(0);
    await run("--supervisor", MODEL);
    expect(checks()).to.have.length(1);
  });
});
