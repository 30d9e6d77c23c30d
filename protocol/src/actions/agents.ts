// What can be done to a subagent and to a workflow's run, and when.
import { texts } from "../messages/common/agents.ts";
import { isFinished } from "../view/state.ts";
import type { SubagentInfo } from "../wire/methods/subagents.ts";
import type { WorkflowRun } from "../wire/methods/workflows.ts";
import type { ActionContext } from "./context.ts";

export interface Control<Subject> {
  when: (subject: Subject) => boolean;
  run: (subject: Subject, text?: string) => Promise<unknown>;
}

const isResumable = ({ task }: SubagentInfo) => task.continuation?.resumable === true;

/** Each is offered only where it is safe, and names the revision that the user was looking at. */
export function agentControls({
  app,
  client,
}: ActionContext): Record<"stop" | "resume" | "retry" | "message", Control<SubagentInfo>> {
  const fence = ({ continuationId, revision }: SubagentInfo) => ({
    continuationId,
    revision,
    env: app.env,
  });
  return {
    stop: {
      when: ({ task }) => !isFinished(task.status),
      run: ({ task }) => client.request("task/stop", { taskId: task.id }),
    },
    resume: {
      when: (agent) => isResumable(agent) && agent.task.status !== "completed",
      run: (agent) => client.request("subagent/followUp", fence(agent)),
    },
    retry: {
      when: ({ task }) => isFinished(task.status),
      async run(agent) {
        await client.request("subagent/retry", fence(agent));
        app.notify(texts.retried());
      },
    },
    message: {
      when: (agent) => agent.task.status === "running" || isResumable(agent),
      run: (agent, message) => client.request("subagent/followUp", { ...fence(agent), message }),
    },
  };
}

const isLive = ({ task }: WorkflowRun) => !isFinished(task.status);

export const runControls = ({
  app,
  client,
}: ActionContext): Record<"stop" | "pause" | "resume", Control<WorkflowRun>> => ({
  stop: {
    when: isLive,
    run: ({ task }) => client.request("workflow/stop", { runId: task.id }),
  },
  pause: {
    when: (run) => isLive(run) && !run.paused,
    run: ({ task }) => client.request("workflow/pause", { runId: task.id }),
  },
  resume: {
    when: (run) =>
      isLive(run)
        ? run.paused
        : run.task.status !== "completed" || run.outcome === "approval_required",
    run: ({ task }) => client.request("workflow/resume", { runId: task.id, env: app.env }),
  },
});
