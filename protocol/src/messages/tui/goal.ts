// A goal in its panel, the transcript and the status line.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("tui.goal", {
  title: "Goal",
  cleared: "Goal cleared",
  card: "{status, select, paused {Goal paused} complete {Goal complete} blocked {Goal blocked} budget_exhausted {Goal out of tokens} other {Goal stalled}}",
  status:
    "{status, select, active {goal active} paused {goal paused} blocked {goal blocked} budget_exhausted {goal out of tokens} other {goal stalled}}",
});
