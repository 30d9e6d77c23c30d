// The subagents at work, at the end of the transcript.
import type { SessionEvent } from "#protocol";
import type { Context, Extension } from "../app/extension.ts";
import type { OpenSession } from "../app/session.ts";
import { type Line, accent, bold, faint, muted, pad, span, widthOf } from "../text/styled.ts";
import { relativeTo, toolTitle } from "../transcript/call-card.ts";

const MAX_SUMMARIES = 4;

interface Summary {
  description: string;
  activity?: string;
}

/** By task id, at any depth, in the order that they started. */
const runningIn = new WeakMap<OpenSession, Map<string, Summary>>();

function track(session: OpenSession, { type, payload }: SessionEvent): void {
  const running = runningIn.get(session);
  if (type === "subagent.started") running?.set(payload.id, { description: payload.description });
  else if (type === "subagent.completed") running?.delete(payload.id);
  else if (type === "subagent.progress") {
    const summary = running?.get(payload.id);
    const [tool = "", ...target] = payload.activity.split(" ");
    if (summary)
      summary.activity = `${toolTitle(tool)} ${relativeTo(session.state.cwd, target.join(" "))}`;
  }
}

/** What a subagent's attempt did last, if it is running and this terminal saw it. */
export const activityOf = (session: OpenSession, taskId: string): string | undefined =>
  runningIn.get(session)?.get(taskId)?.activity;

function summaries({ session }: Context, width: number): Line[] {
  const running = [...(runningIn.get(session)?.values() ?? [])];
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
  onEvent: ({ session }, event) => track(session, event),
  async onOpen({ client, session, sessionId }) {
    const running = new Map<string, Summary>();
    runningIn.set(session, running);
    if (!session.state.tasks.some(({ type }) => type !== "command")) return;
    const ended = new Set<string>();
    const stop = session.onEvent(
      (event) => event.type === "subagent.completed" && ended.add(event.payload.id),
    );
    const { subagents } = await client.persist("subagent/list", { sessionId }).finally(stop);
    for (const {
      task: { id, status, description },
    } of subagents) {
      if (status === "running" && !ended.has(id) && !running.has(id))
        running.set(id, { description });
    }
  },
};
