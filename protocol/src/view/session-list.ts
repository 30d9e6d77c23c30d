// The order of a list of all sessions.
import type { SessionSummary } from "../wire/shapes.ts";

const ranks = { waiting: 0, interrupted: 1, running: 2, idle: 3 };

/** Sessions at work keep their places, though each step updates them. */
const timeOf = ({ status, createdAt, updatedAt }: SessionSummary) =>
  status === "idle" ? updatedAt : createdAt;

/** Those that need the user, then those at work, then the rest. The newest first among each. */
export const byUrgency = (a: SessionSummary, b: SessionSummary): number =>
  ranks[a.status] - ranks[b.status] || timeOf(b) - timeOf(a);

export const needsUser = ({ status }: SessionSummary): boolean => ranks[status] < ranks.running;
