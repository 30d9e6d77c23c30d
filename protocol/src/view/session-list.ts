// The order of a list of all sessions.
import type { SessionSummary } from "../wire/shapes.ts";

const ranks = { waiting: 0, interrupted: 1, running: 2, idle: 3 };

/** Its status, but that a plan which awaits approval counts as waiting. */
export const standingOf = ({ status, proposalId }: SessionSummary): SessionSummary["status"] =>
  status === "idle" && proposalId ? "waiting" : status;

/** Sessions at work keep their places, though each step updates them. */
const timeOf = ({ status, createdAt, updatedAt }: SessionSummary) =>
  status === "idle" ? updatedAt : createdAt;

/** Those that need the user, then those at work, then the rest. The newest first among each. */
export const byUrgency = (a: SessionSummary, b: SessionSummary): number =>
  ranks[standingOf(a)] - ranks[standingOf(b)] || timeOf(b) - timeOf(a);

export const needsUser = (session: SessionSummary): boolean =>
  ranks[standingOf(session)] < ranks.running;
