// What the benchmarks share. Each prints its figures beside their limits, and fails past a limit.
import { spawnSync } from "node:child_process";
import { runCleanups } from "../support/cleanup.ts";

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
