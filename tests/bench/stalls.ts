// How long another client waits while one session does something heavy, at ten times the usual size.
import { fork } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { bash, call, say } from "../support/script.ts";
import { startSite } from "../support/site.ts";
import { connect, createWorld } from "../support/world.ts";
import { benchmark, lightClient, report, scaled } from "./support.ts";

/** What is usual for a large one of each. */
const usual = {
  sessionCalls: 1000,
  sourceLines: 2000,
  dataLines: 20_000,
  commandLines: 200,
  outputLines: 20_000,
  replyLines: 1000,
  pageLines: 5000,
};
const size = (name) => scaled(10 * usual[name]);
const CALLS_PER_REPLY = 50;
const LIMIT_MS = 100;

const lines = (count, line) => Array.from({ length: count }, (_, n) => `${line(n)}\n`).join("");
const code = (n) => `export const value${n} = (a: number) => a * ${n};`;

/** A process of its own, so that the fake model's work does not count as a wait. */
async function probe() {
  const client = await connect(process.env);
  const { pid } = await client.request("daemon/status", {});
  const cpuTime = () => parseInt(readFileSync(`/proc/${pid}/task/${pid}/schedstat`, "utf8")) / 1e6;
  let isOver = false;
  process.once("message", () => (isOver = true)).send("ready");
  const worst = { wait: 0, cpu: 0 };
  while (!isOver) {
    const [cpu, start] = [cpuTime(), performance.now()];
    await client.request("daemon/status", {});
    worst.wait = Math.max(worst.wait, performance.now() - start);
    worst.cpu = Math.max(worst.cpu, cpuTime() - cpu);
    await sleep(2);
  }
  process.send(worst, () => process.exit());
}

/** On a busy machine, only the second figure says anything about the daemon. */
async function measure(w, what, work) {
  const prober = fork(fileURLToPath(import.meta.url), ["probe"], { env: w.env });
  await once(prober, "message");
  const result = await work().finally(() => prober.send("stop"));
  const [{ wait, cpu }] = await once(prober, "message");
  report(what, wait, "ms", { atMost: LIMIT_MS });
  report("  the most CPU time of the daemon's thread in one round trip", cpu, "ms");
  return result;
}

/** A world whose model gives what is in `replies`, and whose calls must all succeed. */
async function worldWith(files) {
  const replies = [];
  const script = ({ results }) => {
    w.model.requests.length = 0;
    w.lastResult = results.at(-1);
    return replies.shift() ?? say("done");
  };
  const w = await createWorld({ files, script });
  return { w, replies };
}

async function longSession() {
  const { w, replies } = await worldWith({ "big.ts": lines(usual.sourceLines, code) });
  const builder = await lightClient(w);
  const id = await builder.open();
  const read = (n) => ({
    name: "read_file",
    args: { path: "big.ts", offset: 1 + (n % 1900), limit: 5 },
  });
  for (let made = 0; made < size("sessionCalls"); made += CALLS_PER_REPLY) {
    const calls = Array.from({ length: CALLS_PER_REPLY }, (_, n) => read(made + n));
    replies.push({ reasoning: "I will read.", calls });
    if (replies.length === 10) await builder.turn(id, "read on");
  }
  await builder.turn(id, "read the rest");
  const { prompts } = await builder.request("session/prompts", { sessionId: id });
  builder.close();

  /** Each finds the session on disk only. */
  const cold = async (what, work) => {
    await w.ok(["daemon", "restart"]);
    const client = await lightClient(w);
    return measure(w, what, () => work(client)).finally(() => client.close());
  };
  const onSession = (client, method, more) => client.request(method, { sessionId: id, ...more });
  await cold("Resuming", () => w.ok(["exec", "resume", id, "more"]));
  await cold("Exporting", () => w.ok(["sessions", "export", id]));
  await cold("Its cost", (client) => onSession(client, "usage/get"));
  await cold("Its diff", () => w.ok(["diff", id]));
  await cold("Following it from its first event", async (client) => {
    let latest = 0;
    client.on("session/event", ({ seq = latest }) => (latest = seq));
    const { seq } = await onSession(client, "session/attach", { afterSeq: 0 });
    while (latest < seq) await sleep(20);
  });
  const { sessionId: copy } = await cold("Forking", (client) =>
    onSession(client, "session/fork", { env: w.env }),
  );
  await cold("Compacting", async (client) => {
    await onSession(client, "session/compact", { sessionId: copy, env: w.env });
    await w.ok(["wait", copy]);
  });
  await cold("Rewinding by half, and a turn", async (client) => {
    await onSession(client, "session/rewind", { at: prompts[prompts.length >> 1].messageId });
    await w.ok(["exec", "resume", id, "otherwise"]);
  });
  await cold("Deleting", (client) => onSession(client, "session/delete"));
}

async function largeInputs() {
  const source = lines(size("sourceLines"), code);
  const cells = (count, indent = "") => lines(count, () => `${indent}<cell value="" />`);
  const { w, replies } = await worldWith({
    "big.ts": source,
    "checked.ts": source.slice(0, source.indexOf("\n", Math.min(500_000, source.length / 2)) + 1),
    "sheet.xml": `${cells(size("dataLines"), "\t")}\t<end/>\n`,
  });
  const site = await startSite({ "/": lines(size("pageLines"), (n) => `<p>${code(n)}</p>`) });
  const step = async (what, reply, expected, flags = []) => {
    replies.push(...[reply].flat());
    const answer = await measure(w, what, () => w.ok(["exec", ...flags, "go"]));
    const outcome = w.lastResult ?? answer;
    if (!expected.test(outcome)) throw new Error(`${what} went wrong: ${outcome.slice(0, 300)}`);
  };
  const edit = (path, old_text, new_text) => call("edit", { path, old_text, new_text });
  replies.push(bash("echo warm"));
  await w.ok(["exec", "go"]);
  await step(
    "An edit with the wrong indentation",
    edit("sheet.xml", `${cells(400)}<end/>\n`, `${cells(400)}<stop/>\n`),
    /Edited/,
  );
  await step("An edit that misses", edit("big.ts", "const value7 = 8;", "x"), /not found/);
  await step("An edit that breaks the syntax", edit("checked.ts", code(7), "((("), /Edited/);
  await step(
    "A rewrite of every line",
    [bash("seq 20000 > made.txt"), call("write_file", { path: "made.txt", content: source })],
    /Replaced/,
  );
  await step("An outline", call("code_outline", { path: "big.ts" }), /value0/);
  const script = lines(size("commandLines"), (n) => `test -e in/${n} && cp in/${n} out/${n} > log`);
  await step("A long command", bash(`${script}echo ran`), /ran/);
  await step("A long output", bash(`seq -f '%50g' ${size("outputLines")}`), /Exit code 0|\d/);
  await step("A long reply", say(lines(size("replyLines"), code)), /value0/);
  await step("A large web page", call("web_fetch", { url: site.url }), /value0/, ["--yolo"]);
}

if (process.argv[2] === "probe") await probe();
else {
  const calls = size("sessionCalls").toLocaleString("en");
  await benchmark(
    `Another client's worst round trip, beside a session of ${calls} calls`,
    longSession,
  );
  await benchmark("Another client's worst round trip, beside large inputs", largeInputs);
}
