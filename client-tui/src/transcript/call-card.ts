import { type CallItem, summaryOfCall } from "#protocol";
import { diffLines, diffStat } from "../text/diff.ts";
import { type Line, bold, hang, indent, packed, span, wrap } from "../text/styled.ts";
import type { CardLayout } from "./card.ts";

/** A tool call: what it is aimed at, how it ended, and its output or diff. */
export function callCard(call: CallItem, layout: CardLayout): Line[] {
  const { result } = call;
  const { title, target, tone, remark, output, keep, isQuiet } = summaryOfCall(call, layout.cwd);
  const width = layout.width - 2;
  const outcome = result?.diff
    ? diffStat(result.diff)
    : [span(remark, { color: isQuiet ? "muted" : tone })];
  const lines = target.split("\n").map((text): Line => [span(text)]);
  lines[0]?.unshift(bold(title + (target && " ")));
  const rows = layout.fold(lines, (line) => wrap(line, width), 3);
  if (outcome[0]?.text) rows.push(...packed([rows.pop() ?? [], outcome], width));
  const head = hang([span(result ? "● " : "○ ", { color: tone })], rows);

  if (result?.diff) {
    return [
      ...head,
      ...indent(layout.fold(diffLines(result.diff, width), (row) => [row], 16)),
      ...(result.warnings ?? []).flatMap((warning) =>
        indent(wrap([span(warning, { color: "warning" })], width)),
      ),
    ];
  }
  layout.folds ||= isQuiet;
  return isQuiet && !layout.isExpanded ? head : [...head, ...layout.output(output, keep)];
}
