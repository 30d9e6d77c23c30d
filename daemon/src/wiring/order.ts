import type { HookOrder } from "../agent/hook-order.ts";
import type { createFeatures } from "./features.ts";

/** The daemon does not start while a feature has a hook that its list here leaves out. */
export const hookOrder: HookOrder<keyof ReturnType<typeof createFeatures>["named"]> = {
  // Sections of the system prompt, and tools. Of two tools with one name, the earlier stands.
  prompt: [
    "instructions",
    "skills",
    "files",
    "commands",
    "web",
    "browser",
    "planning",
    "subagents",
    "workflows",
    "messages",
    "supervisor",
    "goals",
    "mcp",
    "customTools",
  ],
  request: [
    "upgrades",
    "changes",
    "secrets",
    "permissions",
    "project",
    "commands",
    "guardedFiles",
    "subagents",
    // Outside the next three, so that a request is fitted afresh to the model that stands in.
    "fallback",
    "compaction",
    "vision",
    "refusedItems",
    // Inside those, so that nothing is compacted or set aside for the light model's sake.
    "light",
    "supervisor",
    "goals",
    "mcp",
    // Inside those that hold a request back.
    "warmUp",
    // Innermost, so that they fire once for each request sent, and name the model that gets it.
    "hooks",
  ],
  call: [
    "upgrades",
    // Outside the hooks, so that what a formatter does to a written file is undone with it.
    "changes",
    // A hook's rewrite of a call is checked for masks, and judged by the policy, like any other call.
    "hooks",
    "deniedFiles",
    "secrets",
    "permissions",
    "project",
    "instructions",
    "commands",
    // Inside undo and the hooks, so that they meet the files as they were put back.
    "guardedFiles",
    "subagents",
  ],
  // The first to object sends the model back, so each judges only work that those before it passed.
  finish: ["upgrades", "commands", "subagents", "verifier", "supervisor", "goals"],
};
