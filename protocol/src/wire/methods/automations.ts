import Type, { type Static } from "typebox";
import { Nothing, count, flag, method, optional, text, worded } from "../schema.ts";
import { BudgetLimits, Environment, SettingChanges, TurnStatus } from "../shapes.ts";
import { watch } from "./lists.ts";

const definition = {
  prompt: text(),
  cron: text("Five fields, six with seconds first, or a name such as @daily"),
  timeZone: optional(text("An IANA name; by default the daemon's")),
  cwd: text(),
  verifier: optional(text()),
  verifierRetries: optional(count()),
  budget: optional(BudgetLimits),
};

const request = {
  name: optional(Type.String({ minLength: 1, maxLength: 100 })),
  ...definition,
  settings: optional(SettingChanges),
  env: optional(Environment),
};

const Run = Type.Object({
  startedAt: count(),
  sessionId: optional(text("Absent when the run could not start")),
  status: optional(TurnStatus),
});

const Automation = Type.Object({
  id: text(),
  name: text(),
  ...definition,
  settings: SettingChanges,
  nextRunAt: optional(count()),
  running: flag(),
  paused: optional(flag()),
  lastRun: optional(Run),
  earlierRuns: optional(Type.Array(Run, { description: "The nine before it, newest first" })),
});
export type Automation = Static<typeof Automation>;

const id = text("An automation's id, a unique prefix of it, or its name");

const Saved = Type.Object({ automation: Automation, ...worded({ warnings: Type.Array(text()) }) });

export const automationMethods = {
  "automation/add": method(
    "Runs a prompt on a schedule. Of `env` it keeps the PATH and how to reach the provider, never a key.",
    request,
    Saved,
  ),
  "automation/update": method(
    "Replaces what an automation does, and when. Its runs, its pause and the variables that it kept stay.",
    { id, ...request },
    Saved,
  ),
  "automation/pause": method(
    "Pauses or resumes the schedule. Times that pass meanwhile make no run.",
    { id, paused: flag() },
    Nothing,
  ),
  "automation/list": method(
    "Every automation, oldest first.",
    { watch },
    Type.Object({ automations: Type.Array(Automation) }),
  ),
  "automation/run": method(
    "Starts a run now, just as the schedule would. An error while the last run goes on.",
    { id },
    Type.Object({ sessionId: text() }),
  ),
  "automation/remove": method("Ends the schedule. Its sessions stay.", { id }, Nothing),
};
