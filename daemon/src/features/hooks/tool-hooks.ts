// The hooks before and after a tool call.
import { existsSync } from "node:fs";
import { messageOf } from "#protocol";
import { nameFrom } from "../../base/real-path.ts";
import { isTable } from "../../config/toml.ts";
import { argumentFault } from "../../tools/parse-call.ts";
import type { ToolCall, ToolResult } from "../../tools/tool.ts";
import { TurnEnd } from "../../turn/turn.ts";
import type { Answer } from "./answer.ts";
import { type Hook, names } from "./catalog.ts";
import { type HookInput, type HookRunner, stoppedBy } from "./runner.ts";

/** Linux refuses a variable of 128 KiB. */
const MAX_TARGET_BYTES = 120 * 1024;
const MAX_REWRITE_SHOWN = 500;

/** The first of these that a call has is what `modified_target` replaces. */
const targetParameters = ["command", "url", "pattern", "query", "path"];

/** A hook that judges ORCA_TOOL_TARGET must see all of it. */
const fitsVariable = (target: string) =>
  Buffer.byteLength(target) <= MAX_TARGET_BYTES && !target.includes("\0");

function inputOf({ id, tool, args, intent, turn }: ToolCall, result?: ToolResult): HookInput {
  const status = result && (result.status ?? "completed");
  return {
    payload: {
      tool_call: { id, name: tool.name, arguments: args },
      result: result && {
        status,
        output: turn.secrets.mask(result.output),
        exit_code: result.exitCode ?? null,
      },
    },
    env: {
      ORCA_TOOL_NAME: tool.name,
      ORCA_TOOL_TARGET: fitsVariable(intent.target) ? intent.target : "",
      ORCA_TOOL_STATUS: status ?? "",
    },
  };
}

/** A hook that was written for a tool that changes one file sees each file of a patch by itself. */
function partsFor(hook: Hook, call: ToolCall): ToolCall[] {
  const { tool, args, intent, turn } = call;
  if (names(hook.tool, tool.name) || !intent.paths || !isTable(args)) return [call];
  return intent.paths.map((path) => {
    const target = nameFrom(turn.cwd, path);
    return {
      ...call,
      args: { ...args, path: target },
      intent: { ...intent, target, paths: [path] },
    };
  });
}

function rewritten(hook: Hook, { tool, args }: ToolCall, answer: Answer): unknown {
  const given = answer.modified_input ?? (isTable(args) ? args : {});
  const parameter = targetParameters.find((name) => typeof given[name] === "string");
  if (answer.modified_target !== undefined && !parameter)
    throw stoppedBy(hook, `gave "modified_target", but ${tool.name} needs "modified_input"`);
  const changed =
    parameter && answer.modified_target !== undefined
      ? { ...given, [parameter]: answer.modified_target }
      : given;
  const fault = argumentFault(tool, changed);
  if (fault) throw stoppedBy(hook, `rewrote a call wrongly. ${fault}`);
  return changed;
}

/** Each hook sees the call as the one before left it. */
export async function runBeforeTool(runner: HookRunner, hooks: Hook[], original: ToolCall) {
  const { tool, turn } = original;
  let call = original;
  for (const hook of hooks) {
    if (!fitsVariable(call.intent.target))
      return { refusal: "Hooks cannot check a target of over 120 KiB, or one that holds a NUL." };
    for (const part of partsFor(hook, call)) {
      const answer = await runner.run(turn, hook, inputOf(part));
      if (answer.action === "deny")
        return { refusal: `A hook denied this call: ${answer.reason ?? "it gave no reason."}` };
      if (answer.action !== "modify") continue;
      if (part !== call)
        return { refusal: "A hook must rewrite this change. Make it with edit or write_file." };
      const args = rewritten(hook, call, answer);
      call = { ...call, args, intent: await tool.intent(args, turn) };
    }
  }
  if (call === original) return undefined;
  const target = call.intent.target.slice(0, MAX_REWRITE_SHOWN).toWellFormed();
  turn.note("hook", `A hook rewrote your ${tool.name} call. It became: ${target}`);
  return { args: call.args };
}

export async function runAfterTool(
  runner: HookRunner,
  hooks: Hook[],
  call: ToolCall,
  run: () => Promise<ToolResult>,
): Promise<ToolResult> {
  const { turn } = call;
  const result = await run().catch((error: unknown): ToolResult => {
    if (error instanceof TurnEnd || turn.signal.aborted) throw error;
    return { status: "failed", output: messageOf(error) };
  });
  // The call has had its effect, so its status and diff stand whatever a hook says.
  const withheld = (why: string) => ({
    ...result,
    output: `The call ran, and its result is withheld. ${why}`,
  });
  try {
    for (const hook of hooks) {
      for (const part of partsFor(hook, call)) {
        // A formatter would fail on a file that the patch deleted.
        if (part !== call && !part.intent.paths?.every((path) => existsSync(path))) continue;
        const { action, reason } = await runner.run(turn, hook, inputOf(part, result));
        if (action === "deny") return withheld(`A hook says: ${reason ?? "no reason given."}`);
      }
    }
    return result;
  } catch (error) {
    if (error instanceof TurnEnd) turn.end(error.outcome);
    return withheld(messageOf(error));
  }
}
