// The `tools` of an agent file, which may have been written for Claude Code.
import { OrcaError } from "#protocol";
import { subagentMessages } from "#protocol/messages/daemon/subagents";
import { orcaNameOf } from "../../../tools/foreign-names.ts";

const TASK_TOOLS = ["task_read_output", "task_wait", "task_stop", "task_list"];

/** Claude Code's names begin with a capital; another may be a tool of the user's. `LS` reads no file. */
const ownName = (name: string) =>
  name === "LS" ? "glob" : ((/^[A-Z]/.test(name) ? orcaNameOf(name) : undefined) ?? name);

/** Work that goes on in the background is of no use without the tools that follow it. */
const companions = new Map([
  ["bash", [...TASK_TOOLS, "task_send_input"]],
  ["subagent", [...TASK_TOOLS, "subagent_message"]],
]);

export function toolNamesIn(list: string | string[] = []): string[] {
  const written = [list].flat().join();
  const [withPattern] = /\w+\([^)]*\)?/.exec(written) ?? [];
  if (withPattern) throw new OrcaError(subagentMessages.notAToolName({ name: withPattern }));
  return (written.match(/[^\s,]+/g) ?? []).map(ownName);
}

export const withCompanions = (names: string[]): string[] => [
  ...new Set(names.flatMap((name) => [name, ...(companions.get(name) ?? [])])),
];

/** `mcp__SERVER` and `mcp__SERVER__*` stand for all of a server's tools, and `*` for every tool. */
export const covers = (names: string[], tool: string): boolean =>
  names.some(
    (name) =>
      name === tool ||
      (name.endsWith("*") && tool.startsWith(name.slice(0, -1))) ||
      (name.startsWith("mcp__") && tool.startsWith(`${name}__`)),
  );

/** The tools that both lists allow. No list allows all. */
export const narrowed = (a: string[] | undefined, b: string[] | undefined): string[] | undefined =>
  a && b
    ? [...new Set([...a, ...b])].filter((name) => covers(a, name) && covers(b, name))
    : (a ?? b);
