// What the policy and the sandbox add to a command: the same calls in auto-edit and in full-auto.
import { join } from "node:path";
import { pathWithout } from "../support/path-without.ts";
import { bash, say } from "../support/script.ts";
import { createWorld } from "../support/world.ts";
import { benchmark, median, report, scaled } from "./support.ts";

const ROUNDS = 5;
const commands = scaled(40);

async function measure(hidesBubblewrap) {
  let times = [];
  const world = await createWorld({
    script({ results }) {
      times.push(performance.now());
      // Each differs, or the guard against loops would end the turn.
      // The accent keeps it from a shell that was started ahead, which no sandbox has.
      return results.length < commands ? bash(`echo é${results.length}`) : say("done");
    },
  });
  if (hidesBubblewrap) world.env.PATH = pathWithout("bwrap", join(world.root, "bin"));
  const [, backend] = /sandbox\W+(\w+)/.exec(await world.ok(["doctor"]));
  const steps = { "auto-edit": [], "full-auto": [] };
  for (let round = 0; round < ROUNDS; round++) {
    for (const [mode, list] of Object.entries(steps)) {
      times = [];
      await world.ok(["exec", "--mode", mode, "go"]);
      if (
        !world
          .results()
          .at(-1)
          .includes(`${commands - 1}`)
      )
        throw new Error(world.results().at(-1));
      list.push(...times.slice(1).map((time, index) => time - times[index]));
    }
  }
  const [inside, bare] = Object.values(steps).map(median);
  report("a step that starts a shell, with no sandbox", bare, "ms");
  report(`added by the policy and ${backend}`, inside - bare, "ms", { atMost: 10 });
}

await benchmark("The sandbox", async () => {
  await measure(false);
  if (process.platform === "linux") await measure(true);
});
