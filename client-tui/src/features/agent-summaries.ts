// The subagents at work, at the end of the transcript.
import { activities } from "#protocol/messages/common/activity";
import { texts } from "#protocol/messages/tui/agents";
import type { Context, Extension } from "../app/extension.ts";
import { type Line, accent, bold, faint, muted, pad, span, widthOf } from "../text/styled.ts";

const MAX_SUMMARIES = 4;

function summaries({ session }: Context, width: number): Line[] {
  const running = [...session.agents.running.values()];
  if (running.length === 0) return [];
  const queued = session.state.tasks.filter(
    (task) => task.type === "subagent" && task.status === "queued",
  );
  const counts =
    queued.length > 0
      ? texts.runningAndQueued({ running: running.length, queued: queued.length })
      : texts.running({ running: running.length });
  const shown = running.slice(0, MAX_SUMMARIES);
  const widest = Math.max(...shown.map(({ description }) => widthOf([span(description)])));
  return [
    [accent("○ "), bold(texts.title()), muted(` ${counts}`), faint(" · /agents")],
    ...shown.map(({ description, activity = activities.thinking() }, index) => [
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
