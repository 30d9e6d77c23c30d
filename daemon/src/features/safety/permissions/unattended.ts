// What becomes of a run in which nobody can approve a call.
import type { TurnStatus } from "#protocol";
import { approvalMessages } from "#protocol/messages/daemon/approvals";
import { type Phrase, joined } from "../../../base/phrases.ts";
import type { TurnEnding } from "../../../turn/turn-end.ts";
import { type Turn, TurnEnd } from "../../../turn/turn.ts";
import { unapprovedSince } from "../../../turn/unanswered.ts";

const MAX_IN_A_ROW = 5;
/** The endings that an approval might have changed. */
const OWN_ENDINGS: TurnStatus[] = ["success", "blocked", "verification_failed"];

const inARow = new WeakMap<Turn, number>();

export const noteAllowed = (turn: Turn): void => void inARow.delete(turn);

/** What the model is told. A run that only makes refused calls is stopped. */
export function refuseUnattended(turn: Turn, why: string, unanswered: Phrase): string {
  const times = (inARow.get(turn) ?? 0) + 1;
  inARow.set(turn, times);
  if (times >= MAX_IN_A_ROW) {
    const message = approvalMessages.refusedInARow({ count: times, unanswered });
    throw new TurnEnd({ status: "approval_required", message });
  }
  return (
    `Refused: it needs approval, and nobody can give it in this run. ${why} ` +
    "Go on with what is allowed, and say in your answer what was left undone."
  );
}

export async function reportRefusals(
  turn: Turn,
  work: () => Promise<TurnEnding>,
): Promise<TurnEnding> {
  const outcome = await work().catch((error: unknown) => {
    if (error instanceof TurnEnd && OWN_ENDINGS.includes(error.outcome.status))
      return error.outcome;
    throw error;
  });
  const { journal } = turn;
  const refused =
    OWN_ENDINGS.includes(outcome.status) &&
    unapprovedSince(journal, journal.state.turn?.startedAt ?? 0);
  if (!refused) return outcome;
  const message = joined([outcome.message, refused.message], "lines");
  return { ...outcome, ...refused, message };
}
