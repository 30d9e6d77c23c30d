// Forked by a test: becomes the given user, then says how Orca would launch each command for that user.
import { spawnSync } from "node:child_process";
import { Sandboxes } from "../../daemon/src/features/permissions/sandboxes.ts";

const sandboxes = new Sandboxes({
  async run({ argv: [program, ...args], cwd, env }) {
    const { status, stderr, error } = spawnSync(program, args, { cwd, env });
    if (error) throw error;
    return { exitCode: status, stderr };
  },
});

const uid = Number(process.argv[2]);
process.on("message", async ({ site, mode, script }) => {
  if (uid !== process.getuid()) {
    // Modules load on first use, and the other user may have no way to them.
    await sandboxes.check({ ...site, env: { ...site.env, PATH: "" } });
    process.setgroups([]);
    process.setgid(uid);
    process.setuid(uid);
  }
  const { detail } = await sandboxes.check(site);
  const bare = { argv: ["bash", "-c", script], env: site.env };
  process.send({ detail, launch: await sandboxes.wrap(site, mode, bare, script) });
});
