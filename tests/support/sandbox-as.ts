// Forked by a test: becomes the given user, says how Orca would launch each command, and is its broker.
import { spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { Sandboxes } from "../../daemon/src/features/safety/permissions/sandboxes.ts";
import { Broker } from "../../daemon/src/sandbox/broker/broker.ts";
// These load on first use, when the other user may have no way to them.
import "../../daemon/src/sandbox/broker/name-server.ts";
import "../../daemon/src/sandbox/broker/proxy.ts";
import "../../daemon/src/sandbox/network/registries.ts";

const [uid, home, packageRoot] = [Number(process.argv[2]), ...process.argv.slice(3)];
if (uid !== process.getuid()) {
  process.setgroups([]);
  process.setgid(uid);
  process.setuid(uid);
}
mkdirSync(join(home, "run"), { recursive: true });
const broker = new Broker(home);
const sandboxes = new Sandboxes({
  packageRoot,
  issuePass: (reach) => broker.issue(reach),
  rootIdOf: (id) => id,
  children: {
    async run({ argv: [program, ...args], cwd, env }) {
      const { status, stdout, stderr, error } = spawnSync(program, args, { cwd, env });
      if (error) throw error;
      return { exitCode: status, stdout, stderr };
    },
  },
});

async function answer({ setup, mode, script, frozen, ticket }) {
  if (ticket) return broker.claim(ticket).refused.map(({ kind, target }) => `${kind} ${target}`);
  await sandboxes.freeze(setup, mode, frozen);
  return sandboxes.wrap(
    { turn: setup, mode },
    { argv: ["bash", "-c", script], env: setup.env },
    script,
  );
}

process.on("message", async (question) => process.send(await answer(question)));
process.send("ready");
