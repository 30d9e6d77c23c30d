// How a task looks in a list.
import { type TaskInfo, type TaskStatus, duration } from "#protocol";
import { workStatuses } from "#protocol/messages/common/states/work";
import type { OpenSession } from "../app/session.ts";
import { type Line, type Span, muted, span } from "../text/styled.ts";
import type { Color } from "../text/theme.ts";

const looks: Record<TaskStatus, [mark: string, color: Color]> = {
  queued: ["○", "muted"],
  running: ["●", "accent"],
  completed: ["✓", "success"],
  failed: ["✗", "danger"],
  cancelled: ["■", "muted"],
  indeterminate: ["?", "warning"],
};

export const taskMark = ({ status }: TaskInfo): Span =>
  span(`${looks[status][0]} `, { color: looks[status][1] });

/** Its status and, once it has ended, how long it took. */
export const taskState = ({ status, createdAt, endedAt }: TaskInfo): Line => [
  span(workStatuses[status](), { color: looks[status][1] }),
  ...(endedAt ? [muted(` ${duration(endedAt - createdAt)}`)] : []),
];

/** Calls `listener` when any task under the session may have changed. Returns the function that stops. */
export const watchTasks = (session: OpenSession, listener: () => void): (() => void) =>
  session.onEvent(({ type }) => /^(task|subagent)\./.test(type) && listener());
