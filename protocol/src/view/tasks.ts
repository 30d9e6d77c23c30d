// How every client arranges tasks, subagents and a workflow's calls.
import { amounts } from "../messages/common/amounts.ts";
import type { Tone } from "../text/format.ts";
import type { Result } from "../wire/methods/index.ts";
import type { SubagentInfo } from "../wire/methods/subagents.ts";
import type { TaskInfo, TaskStatus } from "../wire/shapes.ts";
import type { SessionView } from "./session.ts";

export const taskTones: Record<TaskStatus, Tone> = {
  queued: "muted",
  running: "accent",
  completed: "success",
  failed: "danger",
  cancelled: "muted",
  indeterminate: "warning",
};

/** Calls `listener` when any task under the session may have changed. Returns the function that stops. */
export const watchTasks = (session: Pick<SessionView, "onEvent">, listener: () => void) =>
  session.onEvent(({ type }) => /^(task|subagent)\./.test(type) && listener());

/** In the order that they began. Calls outside any phase are under `undefined`. */
export const phasesOf = (calls: Result<"workflow/show">["calls"]) =>
  [...new Set(calls.map(({ phase }) => phase))].map((phase) => ({
    phase,
    tasks: calls.filter((each) => each.phase === phase).map(({ task }) => task),
  }));

export const progressOf = (tasks: TaskInfo[]): string =>
  amounts.done({
    done: tasks.filter(({ status }) => status === "completed").length,
    count: tasks.length,
  });

export interface AgentNode extends SubagentInfo {
  children: AgentNode[];
}

/** Nests what `subagent/list` gives. */
export function agentTreeOf(subagents: SubagentInfo[]): AgentNode[] {
  const roots: AgentNode[] = [];
  const lastAt = new Map<number, AgentNode>();
  for (const agent of subagents) {
    const node = { ...agent, children: [] };
    (lastAt.get(agent.depth - 1)?.children ?? roots).push(node);
    lastAt.set(agent.depth, node);
  }
  return roots;
}
