// Kills the daemon at random points of real turns. For a long run:
//   ORCA_TEST_KILLS=200 ORCA_TEST_SEED=7 npx mocha tests/crash.test.ts
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "chai";
import fc from "fast-check";
import { followSession } from "#protocol";
import { kill, needsLinux, processesWithHome } from "./support/processes.ts";
import { bash, call, expectOnlyGrowth, say, until } from "./support/script.ts";
import { createWorld } from "./support/world.ts";

const KILLS = Number(process.env.ORCA_TEST_KILLS ?? 6);
const SEED = Number(process.env.ORCA_TEST_SEED ?? 1);
const STEPS = 12;

/** A kill comes after some more events and a delay. With no events, it may hit a recovery. */
const killPoints = fc.sample(fc.noBias(fc.record({ events: fc.nat(12), delayMs: fc.nat(60) })), {
  seed: SEED,
  numRuns: KILLS,
});

/** Depends on the request alone, so a request that is sent again gets the same reply. */
function model({ said, results }) {
  const [, job] = /Do (job-\d+)\./.exec(said.join());
  const step = results.length;
  if (step >= STEPS) return say(["All ", "steps ", "done."]);
  if (step % 3 === 2) return call("write_file", { path: `${job}/${step}`, content: "x" });
  return bash(`echo ${step} >> ${job}.runs; sleep 0.0${step % 2 ? 5 : 0}; echo ran-${step}`);
}

async function startJob(w, client, job) {
  const request = { cwd: w.cwd, env: w.env, mode: "full-auto" };
  const { sessionId } = await client.persist("session/create", request);
  const seen = [];
  const following = await followSession(client, sessionId, {
    onEvent: (event) => event.seq && seen.push(event),
    onLost: (error) => expect.fail(error.message),
  });
  for (const text of [`Do ${job}.`, "queued"]) {
    const input = [{ type: "text", text }];
    await client.persist("turn/start", { sessionId, input, idempotencyKey: text });
  }
  const payloads = (type) =>
    seen.filter((event) => event.type === type).map(({ payload }) => payload);
  const isDone = () => payloads("turn.completed").length === 2;
  return { job, sessionId, seen, following, payloads, isDone };
}

async function expectNothingLost(w, client, { job, sessionId, seen, following, payloads }) {
  following.stop();
  const { events } = await client.persist("session/history", { sessionId, limit: 5000 });
  const stored = events.filter(({ seq }) => seq >= seen[0].seq && seq <= seen.at(-1).seq);
  expect(seen).to.deep.equal(stored.map((event) => ({ sessionId, ...event })));
  expect(payloads("turn.completed").map(({ answer }) => answer)).to.deep.equal(
    Array(2).fill("All steps done."),
  );

  const calls = payloads("tool.call.completed");
  expect(calls).to.have.length(STEPS);
  const runs = w.read(`${job}.runs`).trimEnd().split("\n").map(Number);
  expect(runs, "commands ran once at most, in order").to.deep.equal(
    [...new Set(runs)].sort((a, b) => a - b),
  );
  for (const [step, { name, status, output }] of calls.entries()) {
    if (name !== "bash")
      expect(status).to.be.oneOf(
        w.has(`${job}/${step}`) ? ["completed", "indeterminate"] : ["indeterminate"],
      );
    else if (runs.includes(step))
      expect(output, "a command that ran has its result").to.contain(`ran-${step}`);
    else expect(status).to.not.equal("completed");
  }

  await w.ok(["exec", "resume", sessionId, "again"]);
  expectOnlyGrowth(
    w.steps().filter(({ said }) => said.some((text) => text.includes(`Do ${job}.`))),
  );
}

describe("kill -9 of the daemon", () => {
  it(`loses no event, repeats no command and strands no session (${KILLS} kills, seed ${SEED})`, async function () {
    needsLinux(this);
    this.timeout(60_000 + KILLS * 20_000);
    const w = await createWorld({ script: model, git: false, config: "auto_memory = false" });
    const client = await w.client();
    const daemons = () =>
      processesWithHome(w.home).filter(({ command }) => command.endsWith("--on-demand"));
    const pending = [...killPoints];

    for (let number = 1; pending.length > 0; number++) {
      const job = await startJob(w, client, `job-${number}`);
      while (pending.length > 0) {
        const { events, delayMs } = pending[0];
        const target = job.seen.length + events;
        await until(() => job.seen.length >= target || job.isDone(), "more events");
        await sleep(delayMs);
        if (job.isDone()) break;
        for (const { pid } of await until(() => daemons().length > 0 && daemons(), "a daemon"))
          kill(pid);
        pending.shift();
      }
      await until(job.isDone, "both turns to end");
      await expectNothingLost(w, client, job);
    }
    expect(w.model.refusals).to.deep.equal([]);
  });
});
