// Tests kill most of Orca's processes, which then save no code cache. So a new build first does
// some usual work and stops, as it would for a user.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { runCleanups } from "./cleanup.ts";
import { processesWithHome } from "./processes.ts";
import { bash, call, inOrder, until } from "./script.ts";

export async function mochaGlobalSetup() {
  const { builtInstall, createWorld } = await import("./world.ts");
  const { packageRoot, build } = builtInstall();
  if (existsSync(join(packageRoot, "dist", `host.${build.id}.cache`))) return;
  try {
    const w = await createWorld({
      script: inOrder(
        call("read_file", { path: "README.md" }),
        call("edit", { path: "README.md", old_text: "sample", new_text: "example" }),
        bash("git status && echo made > made.txt"),
      ),
    });
    await w.run(["exec", "--json", "work"]);
    for (const args of [["diff"], ["undo"], ["daemon", "stop"]]) await w.run(args);
    await until(() => processesWithHome(w.home).length === 0, "the daemon to stop");
  } finally {
    await runCleanups();
  }
}
