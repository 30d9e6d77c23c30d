// How a goal stands, by its value on the wire.
import { defineTexts } from "../../message.ts";

export const goalStatuses = defineTexts("common.states.goal", {
  active: "active",
  paused: "paused",
  complete: "complete",
  blocked: "blocked",
  budget_exhausted: "out of tokens",
  stalled: "stalled",
});
