// The servers' tools as a turn's own, and which of them requests list.
import { messageOf } from "#protocol";
import { approvalMessages } from "#protocol/messages/daemon/approvals";
import type { ServerTool } from "../../../mcp/catalog.ts";
import type { Caller } from "../../../mcp/connection.ts";
import { Unanswered } from "../../../mcp/errors.ts";
import type { ToolSpec } from "../../../models/types.ts";
import type { RunningCall, Tool, ToolResult } from "../../../tools/tool.ts";
import { type Attached, request } from "./attached.ts";
import { contentOfResult, stored } from "./content.ts";
import { offersTool } from "./definitions.ts";
import { elicit } from "./elicitation.ts";

const MAX_EAGER_BYTES = 16_000;
/** OpenAI and DeepSeek refuse a request with over 128 tools, Orca's own included. */
const MAX_LISTED_TOOLS = 100;
const MAX_TARGET_LENGTH = 2000;

type Arguments = Record<string, unknown>;

const offeredBy = ({ config, server }: Attached): ServerTool[] =>
  server.catalog.tools.filter(({ name }) => offersTool(config, name));

async function run(
  attached: Attached,
  tool: ServerTool,
  call: RunningCall<Arguments>,
): Promise<ToolResult> {
  const { id, args, turn } = call;
  const serverName = attached.config.name;
  let wasUnheard = false;
  const attendance: Pick<Caller, "onProgress" | "elicit"> = {
    onProgress: (text) => call.showOutput(`${text}\n`),
    async elicit(params) {
      wasUnheard = turn.options.unattended === true;
      if (wasUnheard) return { action: "cancel" };
      return elicit(serverName, params, (questions) => turn.ask(id, questions));
    },
  };
  try {
    const result = await request(attached, turn, (connection, caller) =>
      connection.callTool(tool.name, args, { ...caller, ...attendance }),
    );
    const { output, images } = await stored(contentOfResult(result), turn);
    const remark = wasUnheard
      ? "\nThe server asked for input, and nobody can answer in this run."
      : "";
    return { output: output + remark, images, status: result.isError ? "failed" : "completed" };
  } catch (error) {
    if (!(error instanceof Unanswered) || tool.readOnly) throw error;
    const advice = "Whether the call took effect is unknown. Check before you repeat it.";
    return { status: "indeterminate", output: `${messageOf(error)} ${advice}` };
  }
}

const toolOf = (attached: Attached, tool: ServerTool, listed: boolean): Tool<Arguments> => ({
  name: tool.fullName,
  description: tool.description,
  parameters: tool.parameters,
  listed,
  concurrent: tool.readOnly,
  findFault: (args) => tool.findFault(args),
  intent: (args) => ({
    action: tool.readOnly ? "read" : "write",
    target: JSON.stringify(args).slice(0, MAX_TARGET_LENGTH).toWellFormed(),
    risk: tool.destructive ? approvalMessages.destructiveTool() : undefined,
    unhinted: tool.destructive === undefined,
  }),
  preview: ({ args }) => JSON.stringify(args, null, 2),
  run: (call) => run(attached, tool, call),
});

function eagerTools(servers: Attached[]): Set<ServerTool> {
  const loaded = (how: Attached["config"]["tool_loading"]) =>
    servers.filter(({ config }) => config.tool_loading === how).flatMap(offeredBy);
  const eager = loaded("eager");
  const all = [...eager, ...loaded(undefined)];
  const specs = all.map(({ fullName: name, description, parameters }) => ({
    name,
    description,
    parameters,
  }));
  const fits =
    all.length <= MAX_LISTED_TOOLS && Buffer.byteLength(JSON.stringify(specs)) <= MAX_EAGER_BYTES;
  return new Set(fits ? all : eager.slice(0, MAX_LISTED_TOOLS));
}

/**
 * Once the list is frozen, only a tool that it shows as it is counts as listed. One that came or
 * changed later is found through `find_tools`, so requests keep their prefix.
 */
export function serverTools(servers: Attached[], frozen: readonly ToolSpec[] | undefined): Tool[] {
  const eager = frozen ? undefined : eagerTools(servers);
  const shown = new Map(frozen?.map(({ name, parameters }) => [name, parameters]));
  const isListed = (tool: ServerTool) =>
    eager?.has(tool) ??
    (shown.has(tool.fullName) &&
      JSON.stringify(shown.get(tool.fullName)) === JSON.stringify(tool.parameters));
  return servers.flatMap((attached) =>
    offeredBy(attached).map((tool) => toolOf(attached, tool, isListed(tool))),
  );
}
