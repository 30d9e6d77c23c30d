import Type, { type Static } from "typebox";
import { count, method, optional, text } from "../schema.ts";
import { Environment, TaskInfo } from "../shapes.ts";

const env = optional(Environment);
const Started = Type.Object({ taskId: text() });
const fenced = {
  continuationId: text(),
  revision: count("From `subagent/list`. The request is refused if the subagent has changed since"),
  env,
};

const SubagentInfo = Type.Object({
  continuationId: text("Also the id of the session that holds its conversation"),
  revision: count(),
  type: text(),
  model: text(),
  depth: count("1 for a child of the session itself"),
  worktree: optional(Type.Object({ path: text(), branch: text() })),
  task: TaskInfo,
});
export type SubagentInfo = Static<typeof SubagentInfo>;

export const subagentMethods = {
  "subagent/list": method(
    "A session's subagents, each followed by its own, with their latest attempts.",
    { sessionId: text() },
    Type.Object({ subagents: Type.Array(SubagentInfo) }),
  ),
  "subagent/followUp": method(
    "Steers a running subagent, or continues a finished one in the background. " +
      "Without a message, it is told to finish its task.",
    { ...fenced, message: optional(text()) },
    Started,
  ),
  "subagent/retry": method(
    "Gives a finished subagent's first prompt to a fresh one.",
    fenced,
    Started,
  ),
  "subagent/explore": method(
    "Has a read-only subagent answer a question about the code. The session then relays its report.",
    { sessionId: text(), question: text(), env },
    Started,
  ),
  "subagent/review": method(
    "Has a read-only subagent review what has changed. The session then relays its report.",
    { sessionId: text(), focus: optional(text()), env },
    Started,
  ),
};
