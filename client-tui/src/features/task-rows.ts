// How a task looks in a list.
import { type TaskInfo, type TaskStatus, duration } from "#protocol";
import { workStatuses } from "#protocol/messages/common/states/work";
import { taskTones } from "#protocol/view/tasks";
import { type Line, type Span, muted, span } from "../text/styled.ts";

const marks: Record<TaskStatus, string> = {
  queued: "○",
  running: "●",
  completed: "✓",
  failed: "✗",
  cancelled: "■",
  indeterminate: "?",
};

export const taskMark = ({ status }: TaskInfo): Span =>
  span(`${marks[status]} `, { color: taskTones[status] });

/** Its status and, once it has ended, how long it took. */
export const taskState = ({ status, createdAt, endedAt }: TaskInfo): Line => [
  span(workStatuses[status](), { color: taskTones[status] }),
  ...(endedAt ? [muted(` ${duration(endedAt - createdAt)}`)] : []),
];
