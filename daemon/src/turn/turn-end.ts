import type { TurnOutcome } from "#protocol";

/** Thrown from anywhere in a turn to end it with this outcome. */
export class TurnEnd extends Error {
  constructor(readonly outcome: TurnOutcome) {
    super(outcome.message ?? outcome.status);
  }
}
