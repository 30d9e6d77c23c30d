import type { SessionEvent } from "../wire/events/index.ts";
import type { SubagentInfo } from "../wire/methods/subagents.ts";
import { relativeTo, toolTitle } from "./calls.ts";

export interface AgentSummary {
  description: string;
  /** What it did last, if this client saw it. */
  activity?: string;
}

/** The subagents at work under a session, at any depth. */
export class AgentTracker {
  /** By task id, in the order that they started. */
  readonly running = new Map<string, AgentSummary>();
  /** While a list is on its way, which may still name them. */
  private ended: Set<string> | undefined;

  apply({ type, payload }: SessionEvent, cwd: string): void {
    if (type === "subagent.started") {
      this.running.set(payload.id, { description: payload.description });
    } else if (type === "subagent.completed") {
      this.running.delete(payload.id);
      this.ended?.add(payload.id);
    } else if (type === "subagent.progress") {
      const summary = this.running.get(payload.id);
      const { tool, target = "", activity } = payload;
      if (summary)
        summary.activity = tool ? `${toolTitle(tool)} ${relativeTo(cwd, target)}` : activity;
    }
  }

  /** Adds those that started before the first event. */
  async add(listing: Promise<{ subagents: SubagentInfo[] }>): Promise<void> {
    const ended = (this.ended = new Set());
    const { subagents } = await listing.finally(() => (this.ended = undefined));
    for (const { id, status, description } of subagents.map(({ task }) => task)) {
      if (status === "running" && !ended.has(id) && !this.running.has(id))
        this.running.set(id, { description });
    }
  }
}
