import type { TurnOutcome } from "#protocol";
import { englishOf } from "../base/phrases.ts";
import type { Worded } from "../base/wordings.ts";

export type TurnEnding = Worded<TurnOutcome>;

/** Thrown from anywhere in a turn to end it with this outcome. */
export class TurnEnd extends Error {
  constructor(readonly outcome: TurnEnding) {
    super(englishOf(outcome.message ?? outcome.status));
  }
}
