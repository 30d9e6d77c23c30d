// Which tools a turn has, which of them requests list, and how the model finds the rest.
import Type from "typebox";
import { OrcaError } from "#protocol";
import { subagentMessages } from "#protocol/messages/daemon/subagents";
import { text } from "#protocol/wire/schema";
import { ToolError } from "../base/tool-error.ts";
import type { ToolSpec } from "../models/types.ts";
import { coversTool, rulesOf } from "../policy/rules.ts";
import type { Turn } from "../turn/turn.ts";
import type { ToolHooks } from "./hooks.ts";
import { type Tool, defineTool } from "./tool.ts";

const BARE_TOOLS = ["read_file", "grep", "glob"];
const MAX_FOUND = 8;
const MAX_HINT_LENGTH = 500;

const specOf = ({ name, description, parameters }: Tool): ToolSpec => ({
  name,
  description,
  parameters: { ...parameters },
});

/** The pipeline unwraps a valid use of it, so that rules, hooks and events see the inner call. */
export const callTool = defineTool({
  name: "call_tool",
  description:
    "Call a tool that is not listed here. If you were told its arguments, you need no find_tools first.",
  parameters: Type.Object({ name: text(), arguments: Type.Optional(Type.Object({})) }),
  listed: true,
  intent: ({ name }) => ({ action: "read", target: name }),
  run: () => Promise.reject(new ToolError("call_tool cannot call itself.")),
});

/** It offers no tool whose every call a rule would deny. */
function findToolsAmong(tools: Tool[], turn: Turn): Tool {
  const bans = rulesOf(turn).filter(
    ({ decision, pattern }) => decision === "deny" && pattern === undefined,
  );
  const unlisted = tools.filter(
    ({ listed, name }) => !listed && !bans.some((rule) => coversTool(rule, name)),
  );
  const families = new Set(unlisted.map(({ name }) => name.replace(/^(mcp__.+?)__.*/, "$1")));
  const hint = [...families].join(", ").slice(0, MAX_HINT_LENGTH);
  return defineTool({
    name: "find_tools",
    description: `Get the schemas of more tools, by name or keywords.${hint && ` Among them: ${hint}`}`,
    parameters: Type.Object({ query: text() }),
    listed: true,
    concurrent: true,
    intent: ({ query }) => ({ action: "read", target: query }),
    run({ args }) {
      const words = args.query.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
      const hits = (source: string) =>
        words.filter((word) => source.toLowerCase().includes(word)).length;
      const found = unlisted
        .map((tool) => ({ tool, score: 3 * hits(tool.name) + hits(tool.description) }))
        .filter(({ score }) => score > 0)
        .sort((a, b) => b.score - a.score)
        .slice(0, MAX_FOUND)
        .map(({ tool }) => JSON.stringify(specOf(tool)));
      const names = unlisted.map(({ name }) => name).join(", ") || "none";
      return Promise.resolve({
        output: found.join("\n") || `Nothing fits. The other tools: ${names}`,
      });
    },
  });
}

function chosenNames({ journal }: Turn): string[] | undefined {
  const { tools, bare } = journal.state.settings;
  return tools ?? (bare ? BARE_TOOLS : undefined);
}

async function offeredTools(turn: Turn, hooks: ToolHooks[]): Promise<Tool[]> {
  const byName = new Map<string, Tool>();
  for (const hook of hooks) {
    for (const tool of (await hook.tools?.(turn)) ?? []) {
      const isAllowed = hooks.every((other) => other.allowsTool?.(turn, tool) ?? true);
      if (isAllowed && !byName.has(tool.name)) byName.set(tool.name, tool);
    }
  }
  return [...byName.values()];
}

/** Every tool that the turn may call, directly or through `call_tool`. */
export async function toolsOf(turn: Turn, hooks: ToolHooks[]): Promise<Tool[]> {
  const names = chosenNames(turn);
  const isChosen = ({ name }: Tool) => names?.includes(name) ?? true;
  const tools = (await offeredTools(turn, hooks)).filter(isChosen);
  return [...tools, ...[findToolsAmong(tools, turn), callTool].filter(isChosen)];
}

/** The tools that requests list. */
export async function listedTools(turn: Turn, hooks: ToolHooks[]): Promise<ToolSpec[]> {
  const tools = await toolsOf(turn, hooks);
  const names = chosenNames(turn);
  const unknown = names?.find((name) => !tools.some((tool) => tool.name === name));
  if (unknown !== undefined) {
    const known = (await offeredTools(turn, hooks)).map(({ name }) => name).join(", ");
    throw new OrcaError(subagentMessages.unknownTool({ name: unknown, known }));
  }
  return tools.filter((tool) => names ?? tool.listed).map(specOf);
}
