import { sep } from "node:path";
import type { CallItem, CallStatus } from "#protocol";
import { diffLines, diffStat } from "../text/diff.ts";
import { plural } from "../text/format.ts";
import { type Line, bold, faint, hang, indent, muted, span, wrap } from "../text/styled.ts";
import type { Color } from "../text/theme.ts";
import type { CardLayout } from "./card.ts";

const titles = new Map(
  Object.entries({
    bash: "Bash",
    read_file: "Read",
    write_file: "Write",
    edit: "Edit",
    grep: "Grep",
    glob: "Glob",
    web_fetch: "Fetch",
    web_search: "Search",
    read_skill: "Skill",
    subagent: "Agent",
    ask_user_question: "Ask",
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

/** The end of a result that is meant for the model: the card's title, or `/agents`, tells the user. */
const trailer = /\n(\[Exit code \d+\.\]|continuation_id: \S+)\s*$/;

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
  const isQuiet = result?.status === "completed" && request.name === "read_file";
  const remark: Line = result?.diff
    ? diffStat(result.diff)
    : isQuiet
      ? [muted(plural(result.output.trimEnd().split("\n").length, "line"))]
      : [span(result?.exitCode ? `exit ${result.exitCode}` : word, { color })];

  const target =
    request.action === "shell" ? request.target : relativeTo(layout.cwd, request.target);
  const lines = target
    .trim()
    .split("\n")
    .map((text): Line => [span(text)]);
  lines[0]?.unshift(bold(toolTitle(request.name) + (target.trim() && " ")));
  if (remark[0]?.text) lines.at(-1)?.push(faint(" · "), ...remark);
  const title = layout.fold(lines, (line) => wrap(line, layout.width - 2), 3);
  const head = hang([span(result ? "● " : "○ ", { color })], title);

  if (!result) return [...head, ...layout.output(liveOutput, "end")];
  if (result.diff) {
    return [
      ...head,
      ...indent(layout.fold(diffLines(result.diff, layout.width - 2), (row) => [row], 16)),
    ];
  }
  layout.folds ||= isQuiet;
  if (isQuiet && !layout.isExpanded) return head;
  const keep = request.action === "shell" ? "end" : "start";
  return [
    ...head,
    ...layout.output(result.output.replace(trailer, "") || (result.error ?? ""), keep),
  ];
}
