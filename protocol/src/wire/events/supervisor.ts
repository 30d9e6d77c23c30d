import { count, oneOf, optional, storedEvent, text, worded } from "../schema.ts";

export const supervisorEvents = {
  "supervisor.checked": storedEvent("The supervisor looked at the work, or could not.", {
    reason: oneOf(
      "plan",
      "failures",
      "repetition",
      "stalled",
      "change",
      "step",
      "question",
      "done",
    ),
    model: text(),
    throughSeq: count("The last event that its brief covered"),
    guidance: optional(text("Absent when it found nothing to correct")),
    ...worded({ error: optional(text()) }),
  }),
};
