import Type from "typebox";
import { Nothing, count, method, oneOf, optional, text } from "../schema.ts";
import { Answers, ApprovalScope, Environment, Input, TurnOptions } from "../shapes.ts";

const sessionId = text();
/** Used only when the session has no environment, as after a reboot. */
const env = optional(Environment);
const idempotencyKey = optional(Type.String({ maxLength: 200 }));
const Accepted = Type.Object({ turnId: text() });

export const turnMethods = {
  "turn/start": method(
    "Stores a prompt, which runs at once or queues. The same key gives the same turn.",
    { sessionId, input: Input, idempotencyKey, env, ...TurnOptions.properties },
    Accepted,
  ),
  "turn/steer": method(
    "Adds words to the running turn or, when none runs, starts one with them.",
    { sessionId, input: Input, idempotencyKey, env, ...TurnOptions.properties },
    Accepted,
  ),
  "turn/continue": method(
    "Carries on a turn that was interrupted by a reboot.",
    { sessionId, env, ...TurnOptions.properties },
    Accepted,
  ),
  "turn/interrupt": method(
    "Cancels the running turn, or the given one even if it is still queued, and its tasks.",
    { sessionId, turnId: optional(text()), reason: optional(text()) },
    Nothing,
  ),
  "queue/edit": method(
    "Replaces a queued prompt, if it is still at this revision.",
    { sessionId, turnId: text(), revision: count(), input: Input },
    Nothing,
  ),
  "queue/delete": method(
    "Removes a queued prompt, if it is still at this revision.",
    { sessionId, turnId: text(), revision: count() },
    Nothing,
  ),
  "approval/respond": method(
    "Allows or denies a call. The first answer wins; an unknown or settled id is an error.",
    {
      sessionId,
      id: text(),
      decision: oneOf("allow", "deny"),
      note: optional(text("Passed on to the model")),
      scope: optional(ApprovalScope),
      env,
    },
    Nothing,
  ),
  "question/respond": method(
    "Answers questions, or dismisses them with an empty list. The first answer wins.",
    { sessionId, id: text(), answers: Answers, env },
    Nothing,
  ),
};
