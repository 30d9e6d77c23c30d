import Type from "typebox";
import { Nothing, method, oneOf, optional, text } from "../schema.ts";
import { Environment, Goal, GoalRequest } from "../shapes.ts";

const sessionId = text();
const env = optional(Environment);
const Current = Type.Object({ goal: Goal });

export const goalMethods = {
  "goal/set": method(
    "Gives the session a goal, in place of any other, and starts working toward it.",
    { sessionId, ...GoalRequest.properties, env },
    Current,
  ),
  "goal/update": method(
    "Edits, pauses or resumes the goal. Its count of tokens carries on.",
    {
      sessionId,
      ...Type.Partial(GoalRequest).properties,
      status: optional(oneOf("active", "paused")),
      env,
    },
    Current,
  ),
  "goal/clear": method(
    "Drops the goal. A running turn goes on to its end.",
    { sessionId },
    Nothing,
  ),
};
