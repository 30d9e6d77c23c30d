import Type, { type Static } from "typebox";
import { Nothing, flag, method, optional, text, worded } from "../schema.ts";
import { BudgetLimits, Environment, TaskInfo, TurnStatus } from "../shapes.ts";
import { folderParams } from "./folder-params.ts";

const env = optional(Environment);
const runId = text("The id of its task");

const terms = {
  unattended: optional(flag("Nobody can answer an approval")),
  budget: optional(BudgetLimits),
  env,
};

const WorkflowRun = Type.Object({
  task: TaskInfo,
  paused: flag(),
  phase: optional(text("The phase that began last")),
  result: optional(Type.Unknown({ description: "The script's default export" })),
  ...worded({ error: optional(text()) }),
  outcome: optional(TurnStatus),
});
export type WorkflowRun = Static<typeof WorkflowRun>;

export const workflowMethods = {
  "workflow/run": method(
    "Starts a script, or a saved workflow by its name. A script that does not compile starts nothing.",
    {
      sessionId: text(),
      name: text("Without `script`, the saved workflow to run"),
      script: optional(text()),
      args: optional(Type.Unknown()),
      report: optional(flag("Tell the session's model the result")),
      ...terms,
    },
    Type.Object({ runId }),
  ),
  "workflow/list": method(
    "The saved workflows that a folder can use, and the latest runs.",
    { ...folderParams, sessionId: optional(text("Only this session's runs")) },
    Type.Object({
      saved: Type.Array(Type.Object({ name: text(), path: text() })),
      runs: Type.Array(WorkflowRun),
    }),
  ),
  "workflow/show": method(
    "A run, and its agent calls in the order that they were made.",
    { runId },
    Type.Object({
      run: WorkflowRun,
      calls: Type.Array(Type.Object({ phase: optional(text()), task: TaskInfo })),
    }),
  ),
  "workflow/wait": method("Returns when the run has ended.", { runId }, WorkflowRun),
  "workflow/stop": method("Cancels a run and its agents.", { runId }, Nothing),
  "workflow/pause": method("Lets a run's agents finish, and starts no more.", { runId }, Nothing),
  "workflow/resume": method(
    "Carries on a paused run, in its session's present mode. One that ended early runs again under a new id, with a fresh budget, and reuses its finished calls.",
    { runId, ...terms },
    Type.Object({ runId }),
  ),
};
