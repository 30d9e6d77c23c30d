// Tools that users define: a schema, and a command that gets the arguments as data.
import { extensionMessages } from "#protocol/messages/daemon/extensions";
import { memoize } from "../../../base/maps.ts";
import { decodeText } from "../../../base/text.ts";
import { asSeen } from "../../../commands/as-seen.ts";
import type { Launcher } from "../../../commands/launcher.ts";
import { conversationOf } from "../../../context/conversation.ts";
import type { Feature } from "../../../session/feature.ts";
import type { RunningCall, Tool, ToolResult } from "../../../tools/tool.ts";
import type { Turn } from "../../../turn/turn.ts";
import { warnOnce } from "../../../turn/warn-once.ts";
import { type Definition, loadDefinitions, skipped } from "./definitions.ts";

const MAX_VARIABLE_BYTES = 64 * 1024;
const MAX_LISTED_BYTES = 16 * 1024;
const MAX_ARGUMENTS_SHOWN = 10_000;

async function runTool(
  { name, command: script, cwd, timeout_ms: timeoutMs }: Definition,
  call: RunningCall,
  launcher: Launcher,
): Promise<ToolResult> {
  const { turn, args } = call;
  const json = JSON.stringify(args);
  const env = {
    ORCA_TOOL_NAME: name,
    ORCA_CWD: turn.cwd,
    ORCA_TOOL_ARGS: Buffer.byteLength(json) <= MAX_VARIABLE_BYTES ? json : "",
  };
  const options = { script, cwd, env, stdin: `${json}\n`, timeoutMs, signal: turn.signal };
  const { stdout, stderr, exitCode, signal, timedOut, truncated } = await launcher.run(
    call,
    options,
  );
  const printed = [stdout, stderr]
    .map((bytes) => asSeen(turn.secrets.mask(decodeText(bytes))).trimEnd())
    .filter(Boolean);
  const failed = timedOut || exitCode !== 0;
  const ending = timedOut
    ? `Timed out after ${timeoutMs} ms.`
    : exitCode === null
      ? `Ended by ${signal ?? "the loss of the task host"}.`
      : `Exit code ${exitCode}.`;
  const wasStopped =
    failed && call.mode !== "full-auto" && (await launcher.explain(call, printed.join("\n"), true));
  const hint = wasStopped ? " The tool runs in the sandbox, which may have stopped it." : "";
  const output = [...printed, ...(failed ? [ending + hint] : [])].join("\n");
  return {
    output,
    status: failed ? "failed" : "completed",
    exitCode: exitCode ?? undefined,
    truncated,
  };
}

function toolOf(definition: Definition, listed: boolean, launcher: Launcher): Tool {
  const { name, description, parameters, findFault, command: script, cwd } = definition;
  return {
    name,
    description,
    parameters,
    findFault,
    listed,
    intent: (args) => ({
      action: definition.action_kind,
      target: JSON.stringify(args),
      command: { script, cwd },
    }),
    preview: ({ args }) =>
      `${script}\n\n${JSON.stringify(args, null, 2).slice(0, MAX_ARGUMENTS_SHOWN)}`,
    run: (call) => runTool(definition, call, launcher),
  };
}

/** `features` are all of the daemon's, whose tools' names are taken. */
export function customTools(features: Feature[], launcher: Launcher): Feature {
  const toolsOf = memoize(load);

  async function takenNames(turn: Turn): Promise<Set<string>> {
    const names = new Set(["find_tools", "call_tool"]);
    for (const other of features.filter((each) => each !== feature))
      for (const { name } of (await other.tools?.(turn)) ?? []) names.add(name);
    return names;
  }

  async function load(turn: Turn): Promise<Tool[]> {
    const { definitions, problems } = await loadDefinitions(turn);
    const taken = definitions.length > 0 ? await takenNames(turn) : undefined;
    const { frozen } = conversationOf(turn.journal);
    let bytes = 0;
    const tools = definitions.flatMap((definition) => {
      const { name, description, parameters, path } = definition;
      if (taken?.has(name) || name.startsWith("mcp__")) {
        problems.push(skipped(path, extensionMessages.toolNameTaken({ name })));
        return [];
      }
      bytes += Buffer.byteLength(JSON.stringify([name, description, parameters]));
      // One that came after the list was frozen can only be reached through `find_tools`.
      const listed = frozen?.tools.some((spec) => spec.name === name) ?? bytes <= MAX_LISTED_BYTES;
      return toolOf(definition, listed, launcher);
    });
    warnOnce(turn, problems);
    return tools;
  }

  const feature: Feature = {
    tools(turn) {
      const { bare, tools: chosen } = turn.journal.state.settings;
      if (bare && !chosen) return [];
      return toolsOf(turn);
    },

    diagnose: async (folder) =>
      (await loadDefinitions(folder)).problems.map((detail) => ({
        name: "tools",
        status: "warning",
        detail,
      })),
  };
  return feature;
}
