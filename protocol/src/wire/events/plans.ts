import { oneOf, storedEvent, text } from "../schema.ts";

export const planEvents = {
  "plan.proposed": storedEvent(
    "The answer of this turn in plan mode awaits `plan/respond`. A prompt, a rewind or a change of mode withdraws it.",
    { turnId: text() },
  ),
  "plan.resolved": storedEvent("The user answered the proposed plan.", {
    turnId: text(),
    decision: oneOf("approve", "keep_planning"),
  }),
};
