import { rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "chai";
import { bash, gate, inOrder, say, until } from "./support/script.ts";
import { createWorld } from "./support/world.ts";

const SAVED_KEY = "sk-saved-0123456789abcdef";
const EVERY_SECOND = "* * * * * *";
const YEARLY = "0 0 1 7 *";

async function worldWithSavedKey(options) {
  const w = await createWorld(options);
  w.write(`${w.orcaHome}/auth.json`, JSON.stringify({ DEEPSEEK_API_KEY: SAVED_KEY }));
  const add = (cron, args, more) => w.json(["automation", "add", "--cron", cron, ...args], more);
  const results = async () => (await w.json(["inbox"])).filter(({ kind }) => kind === "message");
  const result = () => until(async () => (await results())[0], "a result in the inbox");
  return Object.assign(w, { add, result });
}

describe("automations", () => {
  it("run on schedule, and post their results to the inbox", async () => {
    const w = await worldWithSavedKey({ script: () => say("All\ngreen") });
    await w.add(EVERY_SECOND, ["--name", "watch", "--plan", "Check the build"]);
    const { text, sessionId } = await w.result();
    await w.ok(["automation", "remove", "watch"]);

    expect(text).to.equal('From automation "watch": All\ngreen');
    expect(await w.ok(["inbox"])).to.contain('"watch": All green');
    expect((await w.json(["sessions", "list"])).find(({ id }) => id === sessionId)).to.include({
      title: "watch",
      mode: "plan",
      cwd: w.cwd,
    });
    expect(await w.json(["automation", "list"])).to.deep.equal([]);
  });

  it("keep their PATH through a reboot, use the saved key, and keep no other variable", async () => {
    const w = await worldWithSavedKey({ script: inOrder(bash('echo "/$PRIVATE/$PATH"')) });
    const env = { PATH: `/opt/tools@2:${process.env.PATH}`, PRIVATE: "hunter2" };
    const { id } = await w.add(YEARLY, ["--yolo", "go"], { env });
    w.reboot();
    const { sessionId } = await w.json(["automation", "run", id]);
    await w.ok(["wait", sessionId]);

    expect(w.results()[0]).to.include(`//${env.PATH}`);
    expect(w.steps()[0].headers.authorization).to.equal(`Bearer ${SAVED_KEY}`);
  });

  it("say so when no key is saved", async () => {
    const w = await createWorld();
    const { code, err } = await w.run(["automation", "add", "--cron", YEARLY, "go"]);
    expect(code).to.equal(0);
    expect(err).to.include("orca login");
  });

  it("never overlap themselves", async () => {
    const held = gate();
    const w = await worldWithSavedKey({ script: () => held.then(() => say("done")) });
    const { id } = await w.add(EVERY_SECOND, ["go"]);
    const nextRunAt = async () => (await w.json(["automation", "list"]))[0].nextRunAt;
    await until(() => w.steps().length === 1, "the first run");
    const skipped = await nextRunAt();
    await until(async () => (await nextRunAt()) > skipped, "a time to pass");

    expect((await w.run(["automation", "run", id])).err).to.include("still running");
    expect(await w.json(["sessions", "list"])).to.have.length(1);
    held.open();
    await until(() => w.steps().length > 1, "the next run");
  });

  it("run once after missing several times", async () => {
    const w = await worldWithSavedKey();
    const times = [3, 4, 5].map((seconds) => new Date(Date.now() + seconds * 1000));
    const cron = `${times.map((time) => time.getSeconds()).join()} * * * * *`;
    await w.add(cron, ["go"]);
    w.reboot();
    const before = w.steps().length;
    await sleep(times[2] - Date.now() + 1000);
    await w.result();

    const [{ nextRunAt, lastRun }] = await w.json(["automation", "list"]);
    expect(w.steps().length - before).to.be.at.most(1);
    expect(lastRun.status).to.equal("success");
    expect(nextRunAt).to.be.above(Date.now());
  });

  it("stop at their budget", async () => {
    const w = await worldWithSavedKey({ script: () => bash("true") });
    await w.ok(["automation", "run", (await w.add(YEARLY, ["--max-turns", "2", "go"])).id]);
    expect((await w.result()).text).to.include("budget_exhausted");
    expect(w.steps()).to.have.length(2);
  });

  it("go back to the model only as often as --verifier-retries says", async () => {
    const w = await worldWithSavedKey();
    const { id } = await w.add(YEARLY, ["--verifier", "false", "--verifier-retries", "0", "go"]);
    await w.ok(["automation", "run", id]);
    expect((await w.result()).text).to.include("verification_failed");
    expect(w.steps()).to.have.length(1);
  });

  it("are not removed by a name that two of them share", async () => {
    const w = await worldWithSavedKey();
    for (const cron of [YEARLY, "0 0 2 7 *"]) await w.add(cron, ["Check"]);
    expect((await w.run(["automation", "remove", "Check"])).err).to.include("No single");
    expect(await w.json(["automation", "list"])).to.have.length(2);
  });

  it("do not take the place of the user's latest session, until the user writes to one", async () => {
    const w = await worldWithSavedKey();
    const { id } = await w.add(YEARLY, ["go"]);
    const latest = async () => (await w.exec(["--continue", "more"])).end.session_id;
    const own = (await w.exec(["mine"])).end.session_id;
    const { sessionId } = await w.json(["automation", "run", id]);
    await w.result();
    expect(await latest()).to.equal(own);

    await w.ok(["exec", "resume", sessionId, "explain"]);
    expect(await latest()).to.equal(sessionId);
  });

  it("report a run that a reboot cut off", async () => {
    const w = await worldWithSavedKey({ script: () => gate() });
    const { sessionId } = await w.json(["automation", "run", (await w.add(YEARLY, ["go"])).id]);
    await until(() => w.steps().length > 0, "its request");
    w.reboot();
    expect((await w.result()).text).to.include(`orca exec resume ${sessionId}`);
  });

  it("report a folder that has gone", async () => {
    const w = await worldWithSavedKey();
    w.write("sub/file", "");
    await w.add(EVERY_SECOND, ["-C", "sub", "go"]);
    rmSync(w.path("sub"), { recursive: true });
    await until(async () => (await w.ok(["inbox"])).includes("could not start"), "the report");
  });

  it("refuse bad input, and store nothing", async () => {
    const w = await createWorld();
    const cases = [
      { args: ["--cron", "every day", "go"], cause: "is no schedule" },
      { args: ["--cron", "0 0 31 2 *", "go"], cause: "never comes due" },
      { args: ["--cron", YEARLY], cause: "The prompt is empty" },
      { args: ["--cron", YEARLY, "-m", "nowhere/model", "go"], cause: "nowhere" },
    ];
    for (const { args, cause } of cases) {
      const { code, err } = await w.run(["automation", "add", ...args]);
      expect(code, err).to.equal(1);
      expect(err).to.include(cause);
    }
    expect((await w.run(["automation", "run", "nightly"])).err).to.include("automation list");
    expect(await w.json(["automation", "list"])).to.deep.equal([]);
  });
});
