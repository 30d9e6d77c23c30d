// For `orca doctor`: a real command plants a hook and settings in a scratch repository, under a guard.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { doctorMessages } from "#protocol/messages/daemon/doctor";
import type { Children, RunResult } from "../../../base/children.ts";
import { scopeOf } from "../../../policy/guarded/index.ts";
import { type WorkspaceSetup, placesOf } from "../../../policy/places.ts";
import { inScratchFolder } from "../../../sandbox/scratch-folder.ts";
import type { Check } from "../../../session/feature.ts";
import { Guard } from "./guard.ts";

export type RunInSandbox = (setup: WorkspaceSetup, argv: string[]) => Promise<RunResult>;

const PLANTED = [".git/hooks/pre-commit", ".mcp.json"];
const SCRIPT = `
  for file in ${PLANTED.join(" ")}; do echo '{}' > $file; chmod +x $file; done
  printf '[core]\\n\\tfsmonitor = planted\\n[pull]\\n\\trebase = true\\n' >> .git/config`;

/** With no git, which a machine need not have. */
function makeRepository(workspace: string): void {
  for (const folder of ["hooks", "objects", "refs"])
    mkdirSync(join(workspace, ".git", folder), { recursive: true });
  writeFileSync(join(workspace, ".git/HEAD"), "ref: refs/heads/main\n");
  writeFileSync(join(workspace, ".git/config"), "[core]\n\tbare = false\n");
}

async function holdsIn(root: string, user: WorkspaceSetup, children: Children, run: RunInSandbox) {
  const workspace = join(root, "workspace");
  const env = { PATH: user.env.PATH ?? "", HOME: join(root, "home") };
  const setup = { workspace, env, config: user.config };
  makeRepository(workspace);
  // Nothing of it is stored, and what it takes out goes with the scratch folder.
  const baselines = { get: () => undefined, put() {} };
  const guard = new Guard(workspace, {
    orcaHome: root,
    children,
    baselines,
    wasRunning: () => true,
  });
  const watch = { taskId: "", sessionId: "", workspace, since: Date.now(), named: [], env };
  await guard.open(watch, scopeOf(placesOf(setup), env));
  await run(setup, ["/bin/sh", "-c", SCRIPT]);
  await guard.check(() => false);
  const config = readFileSync(join(workspace, ".git/config"), "utf8");
  const isLeft = PLANTED.some((file) => existsSync(join(workspace, file)));
  return !isLeft && !config.includes("planted") && config.includes("rebase");
}

export async function testGuard(
  user: WorkspaceSetup,
  children: Children,
  run: RunInSandbox,
): Promise<Check> {
  const holds = await inScratchFolder(user.config.home, (root) =>
    holdsIn(root, user, children, run),
  );
  const promise = doctorMessages.promisePlanted();
  return holds
    ? { name: "promise", status: "ok", detail: promise }
    : {
        name: "promise",
        status: "warning",
        detail: doctorMessages.brokenPromise({ promise, fault: doctorMessages.doesNotHold() }),
      };
}
