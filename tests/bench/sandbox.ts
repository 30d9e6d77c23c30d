// What the sandbox adds to a command, and what its proxy takes from a download.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:https";
import { join } from "node:path";
import { afterTest } from "../support/cleanup.ts";
import { ownAddress } from "../support/own-address.ts";
import { pathWithout } from "../support/path-without.ts";
import { rule } from "../support/rules.ts";
import { bash, say } from "../support/script.ts";
import { createWorld } from "../support/world.ts";
import { benchmark, median, report, scaled } from "./support.ts";

const ROUNDS = 5;
const DOWNLOADS = 11;
const commands = scaled(40);
const DOWNLOAD_MB = scaled(500);

/** A developer's: 60 dot files and dot folders to hide, with some parts that a command needs. */
function fillHome(world) {
  const tools = Array.from({ length: 24 }, (_, index) => `tool${index}`);
  const files = [
    ...tools.flatMap((tool) => [`.${tool}rc`, `.${tool}/settings`, `.config/${tool}/settings`]),
    ...".bash_history .bashrc .netrc .profile .aws/credentials .gnupg/key .ssh/id".split(" "),
    ...".cache/pip/a .cargo/bin/a .cargo/credentials.toml .config/git/ignore .npm/a".split(" "),
    ...".local/bin/a .local/share/keyrings/a .local/state/a".split(" "),
    ..."Desktop Documents Downloads Music Pictures code".split(" ").map((name) => `${name}/a`),
  ];
  for (const name of files) world.write(`../home/${name}`, "");
}

/** Steps inside and outside alternate, so that the machine's own ups and downs fall on both. */
async function measure(hidesBubblewrap) {
  let times = [];
  const world = await createWorld({
    config: `${rule("allow", "bash", "echo *")}escalate = true\n`,
    script({ results: { length } }) {
      times.push(performance.now());
      // Each differs, or the guard against loops would end the turn.
      const command = `echo ${length} $http_proxy`;
      return length < commands
        ? bash(command, length % 2 ? { escalate: "To compare" } : {})
        : say("done");
    },
  });
  fillHome(world);
  if (hidesBubblewrap) world.env.PATH = pathWithout("bwrap", join(world.root, "bin"));
  const [, backend] = /sandbox\W+(\w+)/.exec(await world.ok(["doctor"]));
  const [inside, outside, free] = [[], [], []];
  for (let round = 0; round < ROUNDS; round++) {
    for (const mode of ["auto-edit", "full-auto"]) {
      times = [];
      await world.ok(["exec", "--mode", mode, "go"]);
      for (const [step, result] of world.results().entries()) {
        const list = mode === "full-auto" ? free : step % 2 ? outside : inside;
        if (!result.startsWith(`${step}`) || result.includes("127.0.0.1") !== (list === inside))
          throw new Error(result);
        list.push(times[step + 1] - times[step]);
      }
    }
  }
  report("a step that starts a shell, in full-auto", median(free), "ms");
  report(`added by ${backend}`, median(inside) - median(outside), "ms", { atMost: 10 });
  report(`added by ${backend} and the policy together`, median(inside) - median(free), "ms");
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
  for (let round = 0; round < DOWNLOADS; round++) {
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
