// What the model is told of a server beyond the tool list. A note is added only when that changes.
import { cutMiddle } from "../../../base/text.ts";
import { defineProjection } from "../../../journal/projection.ts";
import type { ToolSpec } from "../../../models/types.ts";
import type { Tool } from "../../../tools/tool.ts";
import type { Turn } from "../../../turn/turn.ts";
import type { Attached } from "./attached.ts";

const SOURCE = "mcp";
const MAX_PART_BYTES = 2500;

const lastNotes = defineProjection<Map<string, string>>({
  initial: () => new Map(),
  apply(notes, { type, payload }) {
    if (type === "context.noted" && payload.source === SOURCE && payload.standsFor)
      notes.set(payload.standsFor, payload.text);
  },
});

function factsOf(
  { prefix, server }: Attached,
  tools: Tool[],
  frozen: readonly ToolSpec[],
): string[] {
  const own = tools.filter(({ name }) => name.startsWith(prefix));
  const unlisted = own.filter(({ listed }) => !listed);
  const gone = frozen.filter(
    ({ name }) => name.startsWith(prefix) && !own.some((tool) => tool.name === name),
  );
  const namesOf = (list: { name: string }[]) =>
    list.map(({ name }) => name.slice(prefix.length)).join(", ");
  return Object.entries({
    [`Get these from find_tools, each named ${prefix}NAME`]: namesOf(unlisted),
    "These listed tools are gone": namesOf(gone),
    "The server describes itself so": server.catalog.instructions?.trim(),
  }).flatMap(([lead, text]) => (text ? [`${lead}: ${cutMiddle(text, MAX_PART_BYTES)}`] : []));
}

export function tellOfServers(
  turn: Turn,
  servers: Attached[],
  tools: Tool[],
  frozen: readonly ToolSpec[],
) {
  const told = turn.journal.project(lastNotes);
  for (const attached of servers.filter(({ server }) => server.live)) {
    const { prefix, config } = attached;
    const facts = factsOf(attached, tools, frozen);
    if (facts.length === 0 && !told.has(prefix)) continue;
    const text = `MCP server "${config.name}". ${facts.join("\n") || "Its tools are as listed."}`;
    if (told.get(prefix) !== turn.secrets.mask(text))
      turn.note(SOURCE, text, { standsFor: prefix });
  }
}
