// `npm run soak`: 20,000 turns. Each client connects, works in one session for a while and leaves.
import { readdirSync, statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { repliesIn } from "../support/agents.ts";
import { memoryOf, processesWithHome } from "../support/processes.ts";
import { bash, call, say } from "../support/script.ts";
import { createWorld } from "../support/world.ts";
import { benchmark, inParallel, lightClient, median, report, scaled } from "./support.ts";

const [STAGES, TURNS_PER_VISIT, CLIENTS_AT_ONCE] = [10, 10, 8];
const actions = [
  () => say("Nothing to do."),
  () => call("read_file", { path: "README.md" }),
  (n) => bash(`echo ${n}`),
  (n) => call("write_file", { path: `out/${n % 50}.txt`, content: `${n}\n` }),
  (n) => bash(`seq ${n % 90} > out.log`),
];

function script(request) {
  const n = Number(/turn (\d+)/.exec(request.said.at(-1))?.[1]);
  return repliesIn(request) > 0 || !n ? say("That is done.") : actions[n % actions.length](n);
}

const descriptorsOf = ({ pid }) => readdirSync(`/proc/${pid}/fd`);

await benchmark("Soak", async () => {
  const w = await createWorld({ script });
  const { pid } = await lightClient(w);
  const sessions = [];
  let turns = 0;

  async function visit(index) {
    const client = await lightClient(w);
    // Every other visit returns to an earlier session, which by then has left memory.
    const earlier = index % 2 === 1 && sessions.length > 100 && sessions.shift();
    if (earlier) await client.request("session/attach", { sessionId: earlier });
    const sessionId = earlier || (await client.open());
    for (let n = 0; n < TURNS_PER_VISIT; n++) await client.turn(sessionId, `turn ${++turns}`);
    if (!earlier) sessions.push(sessionId);
    w.clients.splice(w.clients.indexOf(client), 1);
    client.close();
  }

  const samples = [];
  for (let stage = 0; stage < STAGES; stage++) {
    await inParallel(scaled(20_000 / STAGES / TURNS_PER_VISIT), CLIENTS_AT_ONCE, visit);
    // Lets idle connections to the model close, and background work end.
    await sleep(6000);
    const processes = processesWithHome(w.home);
    samples.push({
      turns,
      daemonMB: Math.round(memoryOf(pid)),
      allMB: Math.round(processes.reduce((sum, each) => sum + memoryOf(each.pid), 0)),
      daemonFds: descriptorsOf({ pid }).length,
      otherFds: processes.filter((each) => each.pid !== pid).flatMap(descriptorsOf).length,
      processes: processes.length,
      storeMB: Math.round(statSync(`${w.orcaHome}/store/orca.mdb`).size / 1e6),
    });
  }
  console.table(samples);

  const growthOf = (name) =>
    median(samples.slice(-3).map((sample) => sample[name])) /
    median(samples.slice(2, 5).map((sample) => sample[name]));
  report("Private memory, last three stages against the third to fifth", growthOf("allMB"), "x", {
    atMost: 1.2,
  });
  report("The daemon's descriptors, likewise", growthOf("daemonFds"), "x", { atMost: 1.1 });
  report("Processes, likewise", growthOf("processes"), "x", { atMost: 1 });
  // The task host makes pipes 48 at a time, so its count rises and falls by 96.
  const mostFds = Math.max(...samples.map(({ otherFds }) => otherFds));
  report("The task host's descriptors, at most", mostFds, "", { atMost: 128 });
  const [half, whole] = [samples[STAGES / 2 - 1].storeMB, samples.at(-1).storeMB];
  report("The store's growth, second half against the first", (whole - half) / half, "x", {
    atMost: 1.2,
  });
  report("The store, for each turn", (whole * 1000) / turns, "KB");
});
