// The hooks before and after a tool call.
import { isDeepStrictEqual } from "node:util";
import { messageOf } from "#protocol";
import { hookMessages } from "#protocol/messages/daemon/hooks";
import { isTable } from "../../../config/toml.ts";
import { argumentFault } from "../../../tools/parse-call.ts";
import type { TextChange, ToolCall, ToolResult } from "../../../tools/tool.ts";
import { TurnEnd } from "../../../turn/turn.ts";
import type { Answer } from "./answer.ts";
import { type Hook, covers } from "./catalog.ts";
import { type Part, changeFrom, partsAfter, partsBefore } from "./parts.ts";
import { type HookInput, type HookRunner, stoppedBy } from "./runner.ts";

/** Linux refuses a variable of 128 KiB. */
const MAX_TARGET_BYTES = 120 * 1024;
const MAX_REWRITE_SHOWN = 500;
/** Each is one run of a hook. */
const MAX_CHANGES = 500;

/** The first of these that a call has is what `modified_target` replaces. */
const targetParameters = ["command", "url", "pattern", "query", "path"];

/** A hook that judges ORCA_TOOL_TARGET must see all of it. */
const fitsVariable = (target: string) =>
  Buffer.byteLength(target) <= MAX_TARGET_BYTES && !target.includes("\0");

function inputOf({ id, turn }: ToolCall, part: Part, result?: ToolResult): HookInput {
  const { name, args, target } = part;
  const status = result && (result.status ?? "completed");
  return {
    payload: {
      tool_call: { id, name, arguments: args },
      result: result && {
        status,
        output: turn.secrets.mask(result.output),
        exit_code: result.exitCode ?? null,
      },
    },
    env: {
      ORCA_TOOL_NAME: name,
      ORCA_TOOL_TARGET: fitsVariable(target) ? target : "",
      ORCA_TOOL_STATUS: status ?? "",
    },
  };
}

function rewritten(hook: Hook, { name, args }: Part, answer: Answer): unknown {
  const given = answer.modified_input ?? (isTable(args) ? args : {});
  if (answer.modified_target === undefined) return given;
  const parameter = targetParameters.find((each) => typeof given[each] === "string");
  if (!parameter) throw stoppedBy(hook, hookMessages.needsModifiedInput({ tool: name }));
  return { ...given, [parameter]: answer.modified_target };
}

/** The part's own change, unless the answer makes a difference to it. */
function changeAfter(hook: Hook, part: Part, old: TextChange, answer: Answer): TextChange {
  if (answer.action !== "modify") return old;
  const change = changeFrom(part.name, rewritten(hook, part, answer), old);
  if (!change) {
    const needs = part.name === "edit" ? hookMessages.editFields() : hookMessages.writeFields();
    throw stoppedBy(hook, hookMessages.rewriteLacksFields({ tool: part.name, fields: needs }));
  }
  const isSame =
    (["path", "old_text", "new_text"] as const).every((key) => change[key] === old[key]) &&
    !change.replace_all === !old.replace_all;
  return isSame ? old : change;
}

/** The call as one hook leaves it, or why it is refused. */
async function check(runner: HookRunner, hook: Hook, call: ToolCall): Promise<ToolCall | string> {
  const { tool, turn } = call;
  if (!fitsVariable(call.intent.target))
    return "Hooks cannot check a target of over 120 KiB, or one that holds a NUL.";
  const parts = partsBefore(hook, call);
  if (parts.filter(({ change }) => change).length > MAX_CHANGES)
    return `Hooks check up to ${MAX_CHANGES} edits, hunks and files in one call. Split it.`;
  const withArgs = async (args: unknown) => {
    const fault = argumentFault(tool, args);
    if (fault) throw stoppedBy(hook, hookMessages.badRewrite({ fault }));
    return { ...call, args, intent: await tool.intent(args, turn) };
  };
  const told = new Set<string>();
  const changes: TextChange[] = [];
  for (const part of parts) {
    const answer = await runner.run(turn, hook, { ...inputOf(call, part), told });
    if (answer.action === "deny") {
      const which = part.change && parts.length > 1 ? `, for a change to ${part.target}` : "";
      return `A hook denied this call${which}: ${answer.reason ?? "it gave no reason."}`;
    }
    if (part.change) changes.push(changeAfter(hook, part, part.change, answer));
    else if (answer.action === "modify") {
      const args = rewritten(hook, part, answer);
      if (!isDeepStrictEqual(args, call.args)) return withArgs(args);
    }
  }
  const own = new Set(parts.map(({ change }) => change));
  if (changes.every((change) => own.has(change))) return call;
  const args = tool.withTextChanges?.(call.args, changes);
  return args === undefined
    ? "A hook must rewrite this change. Make it with edit or write_file, one change to a call."
    : withArgs(args);
}

/** Each hook sees the call as the one before left it. */
export async function runBeforeTool(runner: HookRunner, hooks: Hook[], original: ToolCall) {
  const { tool, turn } = original;
  let call = original;
  for (const hook of hooks) {
    // A rewrite can change which hooks cover it.
    if (!covers(hook.tool, call)) continue;
    const checked = await check(runner, hook, call);
    if (typeof checked === "string") return { refusal: checked };
    call = checked;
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
      const told = new Set<string>();
      for (const part of partsAfter(hook, call)) {
        const input = { ...inputOf(call, part, result), told };
        const { action, reason } = await runner.run(turn, hook, input);
        if (action === "deny") return withheld(`A hook says: ${reason ?? "no reason given."}`);
      }
    }
    return result;
  } catch (error) {
    if (error instanceof TurnEnd) turn.end(error.outcome);
    return withheld(messageOf(error));
  }
}
