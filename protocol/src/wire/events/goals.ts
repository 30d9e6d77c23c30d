import { optional, storedEvent, text, oneOf } from "../schema.ts";
import { Goal } from "../shapes.ts";

export const goalEvents = {
  "goal.updated": storedEvent("The session's goal changed or, without `goal`, was cleared.", {
    goal: optional(Goal),
  }),
  "goal.claimed": storedEvent(
    "The model says that the goal is over. It is checked when the model stops.",
    {
      status: oneOf("complete", "blocked"),
      evidence: text(),
    },
  ),
};
