import Type from "typebox";
import { liveEvent, optional, storedEvent, text, worded } from "../schema.ts";
import { TaskStatus } from "../shapes.ts";

const attempt = { id: text("The id of its task"), description: text(), continuationId: text() };

/** These go to the root session, whatever the depth of the subagent. */
export const subagentEvents = {
  "subagent.started": storedEvent("A subagent got its first lease.", attempt),
  "subagent.progress": liveEvent("What a subagent is doing now.", {
    id: text(),
    activity: text("The two below, as one line"),
    tool: optional(text()),
    target: optional(text()),
  }),
  "subagent.completed": storedEvent("A subagent's attempt ended.", {
    ...attempt,
    status: TaskStatus,
    output: text(),
    ...worded({ error: Type.Union([text(), Type.Null()]) }),
  }),
};
