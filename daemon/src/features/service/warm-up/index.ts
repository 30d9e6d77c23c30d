// Loads what a daemon's first call needs while the model works on its first reply.
import { setTimeout as sleep } from "node:timers/promises";
import { yieldIfBusy } from "../../../base/steps.ts";
import { schemaFault } from "../../../base/validate.ts";
import { parseScript } from "../../../policy/shell/script.ts";
import type { Feature } from "../../../session/feature.ts";
import { toolsOf } from "../../../tools/catalog.ts";
import type { ToolHooks } from "../../../tools/hooks.ts";
import type { Turn } from "../../../turn/turn.ts";

/** The request goes out first. */
const AFTER_MS = 20;
/** V8 compiles each of the parser's functions at its first use, so this has the usual forms. */
const SAMPLE = `cd a && B=c d -e "$f" 'g' $(h) $((1 + 2)) 2>&1 | i >> j; k`;

async function load(turn: Turn, hooks: ToolHooks[]): Promise<void> {
  const tools = await toolsOf(turn, hooks);
  await sleep(AFTER_MS, undefined, { ref: false });
  if (tools.some(({ name }) => name === "bash")) await parseScript(SAMPLE);
  for (const tool of tools) {
    await yieldIfBusy();
    if (tool.listed && !tool.findFault) schemaFault(tool.parameters, {});
  }
}

export function warmUp(hooks: ToolHooks[]): Feature {
  let loading: Promise<void> | undefined;
  return {
    aroundRequest(turn, route, send) {
      // A failure shows when a call needs what failed.
      loading ??= load(turn, hooks).catch(() => {});
      return send(route);
    },
  };
}
