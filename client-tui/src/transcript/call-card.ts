import { sep } from "node:path";
import { type CallItem, type CallStatus, plural } from "#protocol";
import { diffLines, diffStat } from "../text/diff.ts";
import { type Line, bold, hang, indent, muted, packed, span, wrap } from "../text/styled.ts";
import type { Color } from "../text/theme.ts";
import type { CardLayout } from "./card.ts";

const titles = new Map(
  Object.entries({
    bash: "Bash",
    read_file: "Read",
    write_file: "Write",
    edit: "Edit",
    apply_patch: "Patch",
    grep: "Grep",
    glob: "Glob",
    web_fetch: "Fetch",
    web_search: "Search",
    read_skill: "Skill",
    subagent: "Agent",
    ask_user_question: "Ask",
    code_outline: "Outline",
    browser: "Browser",
    find_tools: "Find tools",
    task_list: "List tasks",
    task_read_output: "Task output",
    task_send_input: "Task input",
    task_wait: "Wait for",
    task_stop: "Stop task",
    subagent_message: "Message agent",
    session_message: "Message session",
    list_mcp_resources: "List resources",
    read_mcp_resource: "Read resource",
    get_goal: "Read goal",
    create_goal: "Set goal",
    update_goal: "Update goal",
    report_blocker: "Report blocker",
  }),
);

const outcomes: Record<CallStatus, [Color, string]> = {
  completed: ["success", ""],
  running: ["accent", "went on in the background"],
  failed: ["danger", "failed"],
  denied: ["warning", "denied"],
  cancelled: ["muted", "cancelled"],
  indeterminate: ["warning", "outcome unknown"],
};

/** What these return is only shown once the card is expanded. */
const quietTools = new Set(["read_file", "read_skill", "find_tools", "get_goal"]);

/** The parts of a result that the card's title, the dock or `/agents` tells the user. */
const forTheModel =
  /^The user denied this call\. (Do not try it another way\.|Their note: )|((^|\n)(\[Exit code \d+\.\]|\[Still running\.\]|(task|continuation)_id: \S+)){1,3}\s*$/g;

export const toolTitle = (name: string): string =>
  titles.get(name) ?? name.replace(/^mcp__(.+?)__/, "$1: ");

export const relativeTo = (cwd: string, target: string): string =>
  target.startsWith(cwd + sep) ? target.slice(cwd.length + 1) : target;

/** A tool call: what it is aimed at, how it ended, and its output or diff. */
export function callCard(
  { request, result, phase, liveOutput }: CallItem,
  layout: CardLayout,
): Line[] {
  const pending: [Color, string] =
    phase === "abandoned" ? ["muted", "no result"] : [phase === "running" ? "accent" : "faint", ""];
  const [color, word] = result ? outcomes[result.status] : pending;
  const isQuiet = result?.status === "completed" && quietTools.has(request.name);
  const remark: Line = result?.diff
    ? diffStat(result.diff)
    : isQuiet && request.name === "read_file"
      ? [muted(plural(result.output.trimEnd().split("\n").length, "line"))]
      : [span(result?.exitCode ? `exit ${result.exitCode}` : word, { color })];

  const target =
    request.action === "shell" ? request.target : relativeTo(layout.cwd, request.target);
  const lines = target
    .trim()
    .split("\n")
    .map((text): Line => [span(text)]);
  lines[0]?.unshift(bold(toolTitle(request.name) + (target.trim() && " ")));
  const title = layout.fold(lines, (line) => wrap(line, layout.width - 2), 3);
  if (remark[0]?.text) title.push(...packed([title.pop() ?? [], remark], layout.width - 2));
  const head = hang([span(result ? "● " : "○ ", { color })], title);

  if (!result) return [...head, ...layout.output(liveOutput, "end")];
  if (result.diff) {
    return [
      ...head,
      ...indent(layout.fold(diffLines(result.diff, layout.width - 2), (row) => [row], 16)),
      ...(result.warnings ?? []).flatMap((warning) =>
        indent(wrap([span(warning, { color: "warning" })], layout.width - 2)),
      ),
    ];
  }
  layout.folds ||= isQuiet;
  if (isQuiet && !layout.isExpanded) return head;
  const keep = request.action === "shell" ? "end" : "start";
  return [
    ...head,
    ...layout.output((result.output || (result.error ?? "")).replace(forTheModel, ""), keep),
  ];
}
