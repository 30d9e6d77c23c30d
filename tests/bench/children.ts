// One reply that starts many subagents, each of which reads a file and answers.
import { byRole, child, delegate } from "../support/agents.ts";
import { call } from "../support/script.ts";
import { createWorld } from "../support/world.ts";
import { benchmark, lightClient, millisecondsOf, peakMemory, report, scaled } from "./support.ts";

await benchmark("Subagents on 32 leases", async () => {
  let count = 0;
  const w = await createWorld({
    config: "auto_memory = false\n[subagents]\nmax_queued = 1000",
    script: byRole({
      root: [() => delegate(...Array.from({ length: count }, (_, n) => child(`part${n}`)))],
      part: [call("read_file", { path: "README.md" })],
    }),
  });
  const client = await lightClient(w);
  let completed = 0;
  client.on("session/event", ({ type, payload }) => {
    if (type === "subagent.completed" && payload.status === "completed") completed++;
  });
  async function timePerChild(children) {
    [count, completed] = [children, 0];
    const sessionId = await client.open();
    const time = await millisecondsOf(() => client.turn(sessionId, "ROLE-root"));
    if (completed !== count) throw new Error(`Only ${completed} of ${count} children completed.`);
    return time / count;
  }

  // The first round warms the compiler, which would otherwise flatter the larger one.
  await timePerChild(scaled(300));
  const few = await timePerChild(scaled(100));
  let many;
  const memory = await peakMemory(
    client.pid,
    async () => (many = await timePerChild(scaled(1000))),
  );
  report("Time per child, of 100", few, "ms");
  report("Time per child, of 1,000", many, "ms");
  report("Their ratio", many / few, "x", { atMost: 1.3 });
  report("The daemon's peak resident memory", memory, "MB", { atMost: 250 });
});
