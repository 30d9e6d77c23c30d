import Type from "typebox";
import { method, oneOf, optional, text } from "../schema.ts";
import { Environment } from "../shapes.ts";

export const planMethods = {
  "plan/respond": method(
    "Answers the plan that the state's `proposal` names. An approved one is carried out in `mode`, or in `auto-edit`. The first answer wins.",
    {
      sessionId: text(),
      env: optional(Environment),
      turnId: text("That of the proposal"),
      decision: oneOf("approve", "keep_planning"),
      mode: optional(oneOf("suggest", "auto-edit", "full-auto")),
    },
    Type.Object({ turnId: optional(text("Of the turn that carries the plan out")) }),
  ),
};
