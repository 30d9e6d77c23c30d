// The cards of the transcript.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("tui.transcript", {
  moreLines: "{count, plural, one {# more line} other {# more lines}}",
  onPlan: "on the new plan",
  onFailures: "after three failed calls",
  onRepetition: "on a repeated call",
  onStall: "after twelve steps without progress",
  onChange: "on a change",
  onStep: "on a step",
  onQuestion: "on the agent's question",
  onDone: "on the finished work",
});
