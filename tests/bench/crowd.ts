// 200 sessions, each streaming 40 chunks a second to a client of its own.
import { fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { until } from "../support/script.ts";
import { connect, createWorld } from "../support/world.ts";
import { benchmark, millisecondsOf, peakMemory, percentile, report, scaled } from "./support.ts";

const CHUNK_INTERVAL_MS = 25;
const INTERRUPTS = 300;
const CHUNK = `data: ${JSON.stringify({ choices: [{ index: 0, delta: { content: "word " } }] })}\n\n`;

/** Runs in a process of its own, so that the load's work does not count as the daemon's delay. */
async function interrupter() {
  const [env] = await once(process, "message");
  const client = await connect(env);
  const idle = [];
  for (let n = 0; n < INTERRUPTS; n++) {
    idle.push(await millisecondsOf(() => client.request("daemon/status", {})));
    await sleep(10);
  }
  process.send(percentile(idle, 0.5));
  const [ids] = await once(process, "message");
  const acknowledged = [];
  for (let n = 0; n < INTERRUPTS; n++) {
    const sessionId = ids[n % ids.length];
    acknowledged.push(await millisecondsOf(() => client.request("turn/interrupt", { sessionId })));
    await client.request("turn/start", { sessionId, input: [{ type: "text", text: "again" }] });
    await sleep(50);
  }
  process.send(acknowledged, () => process.exit());
}

async function measure() {
  const streams = new Set();
  const raw = (response) => {
    response.writeHead(200, { "content-type": "text/event-stream" });
    // Each on its own beat, as real streams are.
    const beat = setInterval(() => response.write(CHUNK), CHUNK_INTERVAL_MS);
    streams.add(response);
    response.on("close", () => (clearInterval(beat), streams.delete(response)));
  };
  const w = await createWorld({ script: () => ({ raw }) });
  const { pid } = await (await w.client()).request("daemon/status", {});
  const helper = fork(fileURLToPath(import.meta.url));
  helper.send(w.env);
  const [idle] = await once(helper, "message");

  const ids = [];
  for (let n = 0; n < scaled(200); n++) {
    const client = await w.client();
    client.on("session/event", () => (client.events.length = 0));
    ids.push(await client.open());
    await client.prompt(ids.at(-1), "talk");
  }
  await until(() => streams.size === ids.length, "every stream");
  let times;
  const memory = await peakMemory(pid, async () => {
    helper.send(ids);
    [times] = await once(helper, "message");
  });
  report("The daemon's peak resident memory", memory, "MB", { atMost: 400 });
  report("An idle round trip, median", idle, "ms");
  report("An interrupt's acknowledgement, 99th percentile", percentile(times, 0.99), "ms");
  report("Their ratio", percentile(times, 0.99) / idle, "x", { atMost: 50 });
}

if (process.send) await interrupter();
else await benchmark("200 sessions streaming at once", measure);
