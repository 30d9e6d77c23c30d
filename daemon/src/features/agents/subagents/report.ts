import type { Task } from "../../../scheduler/tasks.ts";
import { type Child, attemptOf } from "./records.ts";
import { describeWork } from "./worktree-work.ts";

export const continuationLineOf = ({ id }: Child): string => `continuation_id: ${id}`;

/** What the parent reads about a finished attempt. */
export function reportOf(task: Task, child: Child): string {
  const { answer = "", error } = attemptOf(task).end ?? {};
  const lines = [
    task.status !== "completed" &&
      `The subagent ended as ${task.status}: ${error ?? "no reason was given"}`,
    answer,
    task.continuation?.indeterminate &&
      "One of its calls was cut off with an unknown outcome. Check before you repeat its work.",
    child.worktree && describeWork(task, child.worktree),
    continuationLineOf(child),
  ];
  return lines.filter(Boolean).join("\n");
}
