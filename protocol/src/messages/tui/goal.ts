// A goal in its panel, the transcript and the status line.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("tui.goal", {
  title: "Goal",
  status:
    "{status, select, active {goal active} paused {goal paused} blocked {goal blocked} budget_exhausted {goal out of tokens} other {goal stalled}}",
});
