// Sessions of 100 messages, whose words follow Zipf's law over a vocabulary of 30,000.
import { statSync } from "node:fs";
import { say } from "../support/script.ts";
import { createWorld } from "../support/world.ts";
import {
  benchmark,
  inParallel,
  lightClient,
  medianTime,
  millisecondsOf,
  percentile,
  report,
  scaled,
} from "./support.ts";

const TURNS_PER_SESSION = 50;
const wordAt = (rank) => `w${rank.toString(36)}x`;
let seed = 1;
const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
const sentence = (length) =>
  Array.from({ length }, () => wordAt(Math.floor(30_000 ** random()))).join(" ");

const queries = {
  "a rare word": wordAt(20_000),
  "a middling word": wordAt(300),
  "the commonest word": wordAt(1),
  "three words": [2, 40, 300].map(wordAt).join(" "),
};

await benchmark("Search", async () => {
  const w = await createWorld({ config: "auto_memory = false", script: () => say(sentence(40)) });
  const [client, bystander] = [await lightClient(w), await w.client()];
  const find = (query) => client.request("session/search", { query });

  async function timesAfterAdding(messages) {
    await inParallel(scaled(messages / TURNS_PER_SESSION / 2), 32, async () => {
      const sessionId = await client.open();
      for (let turn = 0; turn < TURNS_PER_SESSION; turn++)
        await client.turn(sessionId, sentence(15));
      await client.request("session/detach", { sessionId });
    });
    if ((await find(wordAt(1))).hits.length === 0) throw new Error("Nothing was found.");
    const times = {};
    for (const [name, query] of Object.entries(queries))
      times[name] = await medianTime(21, () => find(query));
    return times;
  }

  const few = await timesAfterAdding(10_000);
  const many = await timesAfterAdding(90_000);
  for (const name of Object.keys(queries)) {
    report(`100,000 messages, ${name}`, many[name], "ms");
    report("  against 10,000 messages", many[name] / few[name], "x", { atMost: 5 });
  }

  const waits = [];
  const searches = { areRunning: true };
  void inParallel(100, 1, () => find(queries["three words"])).then(
    () => (searches.areRunning = false),
  );
  while (searches.areRunning)
    waits.push(await millisecondsOf(() => bystander.request("daemon/status", {})));
  report(
    "Another client's round trip during searches, 99th percentile",
    percentile(waits, 0.99),
    "ms",
  );
  report("The store, with its index", statSync(`${w.orcaHome}/store/orca.mdb`).size / 1e6, "MB");
});
