// What becomes of a run in which nobody can approve a call.
import type { TurnOutcome, TurnStatus } from "#protocol";
import { type Turn, TurnEnd } from "../../../turn/turn.ts";
import { unapprovedSince } from "../../../turn/unanswered.ts";

const MAX_IN_A_ROW = 5;
/** The endings that an approval might have changed. */
const OWN_ENDINGS: TurnStatus[] = ["success", "blocked", "verification_failed"];

const inARow = new WeakMap<Turn, number>();

export const noteAllowed = (turn: Turn): void => void inARow.delete(turn);

/** What the model is told. One that only tries forbidden things is stopped. */
export function refuseUnattended(turn: Turn, why: string, unanswered: string): string {
  const times = (inARow.get(turn) ?? 0) + 1;
  inARow.set(turn, times);
  if (times >= MAX_IN_A_ROW) {
    const message = `${times} calls in a row were refused. The last: ${unanswered}`;
    throw new TurnEnd({ status: "approval_required", message });
  }
  return (
    `Refused: it needs approval, and nobody can give it in this run. ${why} ` +
    "Go on with what is allowed, and say in your answer what was left undone."
  );
}

export async function reportRefusals(
  turn: Turn,
  work: () => Promise<TurnOutcome>,
): Promise<TurnOutcome> {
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
  const message = [outcome.message, refused.message].filter(Boolean).join("\n");
  return { ...outcome, ...refused, message };
}
