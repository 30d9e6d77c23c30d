// What a shell step costs, and what a flood of output does to memory, disk and other sessions.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { pidsOf } from "../support/commands.ts";
import { memoryOf } from "../support/processes.ts";
import { bash, inOrder, say } from "../support/script.ts";
import { createWorld } from "../support/world.ts";
import { benchmark, median, percentile, report, scaled } from "./support.ts";

/** Returns a script of `echo` steps that goes on while `goesOn`, and the time that each took. */
function echoSteps(goesOn) {
  const times = [];
  let repliedAt;
  const script = () => {
    if (repliedAt) times.push(performance.now() - repliedAt);
    repliedAt = performance.now();
    return goesOn(times.length) ? bash(`echo ${times.length}`) : say("done");
  };
  return { script, times };
}

for (const mode of ["full-auto", "auto-edit"]) {
  await benchmark(`Shell steps in ${mode}, the fake model's own time included`, async () => {
    const steps = scaled(400);
    const { script, times } = echoSteps((done) => done < steps);
    await (await createWorld({ script })).ok(["exec", "--mode", mode, "go"]);
    const quarter = Math.ceil(steps / 4);
    report("a step of the first quarter", median(times.slice(0, quarter)), "ms");
    report("a step of the last quarter", median(times.slice(-quarter)), "ms");
  });
}

await benchmark("A flood of output", async () => {
  const bytes = scaled(2048) * 2 ** 20;
  let isFlooding = true;
  const flood = inOrder(bash(`yes | head -c ${bytes}`, { yield_time_ms: 600_000 }));
  const bystander = echoSteps(() => isFlooding);
  const w = await createWorld({
    script: (request) => (request.text.includes("FLOOD") ? flood(request) : bystander.script()),
  });
  await w.ok(["daemon", "start"]);
  const client = await w.client();
  const sessionId = await client.open({ mode: "full-auto" });
  const [host] = pidsOf(w, /orca-host/);
  const before = memoryOf(host);
  let peak = before;
  const sampler = setInterval(() => (peak = Math.max(peak, memoryOf(host))), 20);
  const other = w.ok(["exec", "--yolo", "go"]);
  await client.prompt(sessionId, "FLOOD");
  await w.ok(["wait", sessionId]);
  isFlooding = false;
  clearInterval(sampler);
  await other;
  const folder = join(w.orcaHome, "output");
  const sizes = readdirSync(folder).map((name) => statSync(join(folder, name)).size / 2 ** 20);
  report("the task host's own memory, idle", before, "MB");
  report(`its growth under ${bytes / 2 ** 20} MB of output`, peak - before, "MB", { atMost: 50 });
  report(
    "output kept on disk",
    sizes.reduce((sum, size) => sum + size, 0),
    "MB",
    { atMost: 12 },
  );
  report("another session's step meanwhile, p95", percentile(bystander.times, 0.95), "ms");
});
