// The subagents at work, at the end of the transcript.
import type { Context, Extension } from "../app/extension.ts";
import { type Line, accent, bold, faint, muted, pad, span, widthOf } from "../text/styled.ts";

const MAX_SUMMARIES = 4;

function summaries({ session }: Context, width: number): Line[] {
  const running = [...session.agents.running.values()];
  if (running.length === 0) return [];
  const queued = session.state.tasks.filter(
    (task) => task.type === "subagent" && task.status === "queued",
  );
  const counts = `${running.length} running${queued.length > 0 ? `, ${queued.length} queued` : ""}`;
  const shown = running.slice(0, MAX_SUMMARIES);
  const widest = Math.max(...shown.map(({ description }) => widthOf([span(description)])));
  return [
    [accent("○ "), bold("Agents"), muted(` ${counts}`), faint(" · /agents")],
    ...shown.map(({ description, activity = "Thinking" }, index) => [
      faint(index === shown.length - 1 ? "  └ " : "  ├ "),
      ...pad([span(description)], Math.min(widest, width >> 1)),
      muted(`  ${activity}`),
    ]),
  ];
}

export const agentSummaries: Extension = {
  tail: summaries,
  onOpen: ({ session }) => session.loadAgents(),
};
