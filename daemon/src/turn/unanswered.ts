// Calls that were refused because nobody could approve them. The work goes on, but is no plain success.
import { approvalMessages } from "#protocol/messages/daemon/approvals";
import { type Phrase, phraseFrom } from "../base/phrases.ts";
import type { Journal } from "../journal/journal.ts";
import { defineProjection } from "../journal/projection.ts";
import type { TurnEnding } from "./turn-end.ts";

interface Calls {
  /** The session that asked last. An ask that nobody can answer is settled at once. */
  asker?: string;
  refused: { at: number; origin?: string; text: Phrase }[];
}

const unanswered = defineProjection<Calls>({
  initial: () => ({ refused: [] }),
  apply(calls, { type, payload, at }) {
    if (type === "approval.requested") calls.asker = payload.origin;
    if (type === "approval.resolved" && payload.unanswered)
      calls.refused.push({
        at,
        origin: calls.asker,
        text: phraseFrom(payload.unanswered, payload.wordings?.unanswered),
      });
    // It shows that the work did not need them.
    if (type === "verification.completed" && payload.success) calls.refused = [];
  },
});

/** How work that began at `startedAt` ends, if it had such calls: anywhere in the tree, or in one session. */
export function unapprovedSince(
  root: Journal,
  startedAt: number,
  sessionId?: string,
): TurnEnding | undefined {
  const calls = root
    .project(unanswered)
    .refused.filter(({ at, origin }) => at >= startedAt && origin === (sessionId ?? origin));
  const last = calls.at(-1);
  return (
    last && {
      status: "approval_required",
      message: approvalMessages.refusedCalls({ count: calls.length, last: last.text }),
    }
  );
}
