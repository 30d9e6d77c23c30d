// A goal in the transcript.
import { defineTexts } from "../message.ts";

export const goalCards = defineTexts("common.goal-cards", {
  cleared: "Goal cleared",
  card: "{status, select, paused {Goal paused} complete {Goal complete} blocked {Goal blocked} budget_exhausted {Goal out of tokens} other {Goal stalled}}",
});
