// What the benchmarks share. Each prints its figures beside their limits, and fails past a limit.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { runCleanups } from "../support/cleanup.ts";
import { memoryOf } from "../support/processes.ts";

/** `BENCH_SCALE=0.1` shrinks the work, to try a benchmark without waiting for it. */
export const scaled = (count) =>
  Math.max(1, Math.round(count * Number(process.env.BENCH_SCALE ?? 1)));

export function percentile(values, share) {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * share))];
}

export const median = (values) => percentile(values, 0.5);

export async function millisecondsOf(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median time of `work`, in milliseconds. */
export async function medianTime(runs, work) {
  const times = [];
  for (let run = 0; run < runs; run++) times.push(await millisecondsOf(() => work(run)));
  return median(times);
}

/** The time of `node -e 0`, the floor under any command. `NODE_EXTRA_CA_CERTS` would double it. */
export const nodeStartTime = () =>
  medianTime(21, () => spawnSync(process.execPath, ["-e", "0"], { env: {} }));

/** Prints one figure. With `atMost`, a figure above it fails the run. */
export function report(what, value, unit, { atMost } = {}) {
  const holds = atMost === undefined || value <= atMost;
  const verdict = atMost === undefined ? "" : `at most ${atMost}: ${holds ? "holds" : "MISSED"}`;
  const figure = value.toFixed(Math.abs(value) < 100 ? 2 : 0);
  console.log(`  ${what.padEnd(64)}${figure.padStart(9)} ${unit.padEnd(4)} ${verdict}`.trimEnd());
  if (!holds) process.exitCode = 1;
}

/** Runs one benchmark, then removes the worlds that it made. */
export async function benchmark(title, work) {
  console.log(title);
  try {
    await work();
  } finally {
    await runCleanups();
  }
}

/** Runs `work(0)` to `work(count - 1)`, `width` at a time. */
export async function inParallel(count, width, work) {
  let next = 0;
  const worker = async () => {
    while (next < count) await work(next++);
  };
  await Promise.all(Array.from({ length: width }, worker));
}

/** A client that keeps no events, with a `turn` that resolves when its turn has ended. */
export async function lightClient(w) {
  const client = await w.client();
  const waiting = new Map();
  client.on("session/event", ({ sessionId, type, payload }) => {
    client.events.length = w.model.requests.length = 0;
    if (type === "turn.completed") waiting.get(sessionId)?.(payload);
  });
  async function turn(sessionId, text) {
    const ended = new Promise((resolve) => waiting.set(sessionId, resolve));
    await client.prompt(sessionId, text);
    const { status, message } = await ended;
    waiting.delete(sessionId);
    if (status !== "success") throw new Error(`A turn ended as ${status}: ${message}`);
  }
  const { pid } = await client.request("daemon/status", {});
  return Object.assign(client, { turn, pid });
}

/** The peak of a process's resident memory, in MB, while `work` runs. */
export async function peakMemory(pid, work) {
  let peak = 0;
  const sampler = setInterval(() => (peak = Math.max(peak, memoryOf(pid, "VmRSS"))), 50);
  await work().finally(() => clearInterval(sampler));
  return Math.max(peak, memoryOf(pid, "VmRSS"));
}

/** Each turn is two messages. Compacting now and then keeps the requests small, and the journal whole. */
export async function sessionOf(client, messages) {
  const sessionId = await client.open();
  const untilEnd = (start) =>
    new Promise((resolve, reject) => {
      const stop = client.on(
        "session/event",
        ({ type }) => type === "turn.completed" && resolve(stop()),
      );
      start.catch(reject);
    });
  for (let count = 2; count < messages; count += 2) {
    await untilEnd(client.prompt(sessionId, `Question ${count}`));
    if (count % 1000 === 500) await untilEnd(client.request("session/compact", { sessionId }));
  }
  await untilEnd(client.prompt(sessionId, "LAST"));
  return sessionId;
}

/** The time that a process's main thread has run. Linux only. */
export function cpuMilliseconds(pid) {
  const [nanoseconds] = readFileSync(`/proc/${pid}/schedstat`, "utf8").split(" ");
  return Number(nanoseconds) / 1e6;
}
