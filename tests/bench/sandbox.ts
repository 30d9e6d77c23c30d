// What the policy and the sandbox add to a command: the same calls in auto-edit and in full-auto.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:https";
import { join } from "node:path";
import { afterTest } from "../support/cleanup.ts";
import { ownAddress } from "../support/own-address.ts";
import { pathWithout } from "../support/path-without.ts";
import { bash, say } from "../support/script.ts";
import { createWorld } from "../support/world.ts";
import { benchmark, median, report, scaled } from "./support.ts";

const ROUNDS = 5;
const commands = scaled(40);
const DOWNLOAD_MB = scaled(500);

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

/** From a server on this machine, which is faster than any network, and shares its cores with the proxy. */
async function measureDownload() {
  const block = Buffer.alloc(2 ** 20);
  const world = await createWorld({
    config: `[sandbox]\nhosts = ["${ownAddress()}"]`,
    script: ({ results }) =>
      results.length === 0
        ? bash(
            `curl -sk -o /dev/null -w '%{speed_download}' https://${ownAddress()}:${server.address().port}/`,
          )
        : say("done"),
  });
  const request = "req -x509 -newkey ed25519 -nodes -keyout key -out cert -subj /CN=bench";
  execFileSync("openssl", request.split(" "), { cwd: world.cwd, stdio: "ignore" });
  const server = createServer(
    { key: world.read("key"), cert: world.read("cert") },
    async (_, response) => {
      response.setHeader("content-length", DOWNLOAD_MB * block.length);
      for (let sent = 0; sent < DOWNLOAD_MB; sent++)
        if (!response.write(block)) await once(response, "drain");
      response.end();
    },
  );
  await once(server.listen(0, ownAddress()), "listening");
  afterTest(() => void server.close());
  const speeds = { "auto-edit": [], "full-auto": [] };
  for (let round = 0; round < ROUNDS; round++) {
    for (const [mode, list] of Object.entries(speeds)) {
      await world.ok(["exec", "--mode", mode, "go"]);
      list.push(Number.parseFloat(world.results()[0]) / 2 ** 20);
    }
  }
  const [proxied, direct] = Object.values(speeds).map(median);
  report("a download over HTTPS, direct", direct, "MB/s");
  report("speed lost through the proxy", 100 * (1 - proxied / direct), "%", { atMost: 20 });
}

await benchmark("The sandbox", async () => {
  await measure(false);
  if (process.platform === "linux") await measure(true);
  if (ownAddress()) await measureDownload();
});
