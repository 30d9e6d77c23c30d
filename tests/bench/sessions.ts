// What stored sessions cost a daemon that is not using them.
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { until } from "../support/script.ts";
import { createWorld } from "../support/world.ts";
import {
  benchmark,
  inParallel,
  lightClient,
  median,
  medianTime,
  millisecondsOf,
  nodeStartTime,
  report,
  scaled,
} from "./support.ts";

const MS_PER_CLOCK_TICK = 10;

function cpuTimeOf(pid) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8")
    .split(") ")[1]
    .split(" ")
    .slice(11);
  return (Number(user) + Number(system)) * MS_PER_CLOCK_TICK;
}

/** The median time of a command that finds no daemon. */
async function coldTime(w, args) {
  const times = [];
  for (let run = 0; run < 11; run++) {
    await w.ok(["daemon", "stop"]);
    times.push(await millisecondsOf(() => w.ok(args)));
  }
  return median(times);
}

await benchmark("A first run", async () => {
  const w = await createWorld();
  await w.ok(["exec", "hello"]);
  const [floor, time] = [await nodeStartTime(), await coldTime(w, ["exec", "hello"])];
  report("`node -e 0`", floor, "ms");
  report("`orca exec` with no daemon", time, "ms");
  report("Their ratio", time / floor, "x", { atMost: 20 });
});

await benchmark("Stored sessions", async () => {
  const w = await createWorld({ config: "auto_memory = false" });
  async function timesAfterAdding(count) {
    const client = await lightClient(w);
    await inParallel(scaled(count), 32, async () => {
      const sessionId = await client.open();
      await client.turn(sessionId, "hello");
      await client.request("session/detach", { sessionId });
    });
    client.close();
    const start = await coldTime(w, ["daemon", "start"]);
    const reader = await w.client();
    const page = await medianTime(201, () => reader.request("session/list", { limit: 100 }));
    reader.close();
    return { start, page };
  }
  const few = await timesAfterAdding(100);
  const many = await timesAfterAdding(9900);
  report("Daemon start, with 10,000", many.start, "ms");
  report("  against 100", many.start / few.start, "x", { atMost: 1.5 });
  report("A page of the list, with 10,000", many.page, "ms");
  report("  against 100", many.page / few.page, "x", { atMost: 1.5 });
});

await benchmark("Idle sessions", async () => {
  const w = await createWorld();
  await inParallel(20, 2, () => w.ok(["exec", "hello"]));
  const client = await lightClient(w);
  const loaded = async () => (await client.request("daemon/status", {})).loadedSessions;
  const unloading = () => until(async () => (await loaded()) === 0, "all to unload", 60_000);
  report("Until all are out of memory", (await millisecondsOf(unloading)) / 1000, "s");
  // V8 tidies its heap some seconds after the last work.
  await sleep(20_000);
  const before = cpuTimeOf(client.pid);
  await sleep(20_000);
  report("The daemon's CPU time in 20 idle seconds", cpuTimeOf(client.pid) - before, "ms", {
    atMost: MS_PER_CLOCK_TICK,
  });
});
