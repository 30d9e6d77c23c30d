import Type, { type Static } from "typebox";
import type { SessionEvent } from "../events/index.ts";
import { count, flag, notification, optional, text } from "../schema.ts";
import { SessionSummary } from "../shapes.ts";
import { appMethods } from "./app.ts";
import { automationMethods } from "./automations.ts";
import { asideMethods } from "./asides.ts";
import { changeMethods } from "./changes.ts";
import { commandMethods } from "./commands.ts";
import { configSchemaMethods } from "./config-schema.ts";
import { daemonMethods } from "./daemon.ts";
import { fileMethods } from "./files.ts";
import { goalMethods } from "./goals.ts";
import { planMethods } from "./plans.ts";
import { pluginMethods } from "./plugins.ts";
import { projectMethods } from "./project.ts";
import { memoryMethods } from "./memory.ts";
import { listChanged } from "./lists.ts";
import { mcpMethods } from "./mcp.ts";
import { modelMethods } from "./models.ts";
import { ruleMethods } from "./rules.ts";
import { searchMethods } from "./search.ts";
import { sessionMethods } from "./session.ts";
import { settingsMethods } from "./settings.ts";
import { skillMethods } from "./skills.ts";
import { startMethods } from "./start.ts";
import { storageMethods } from "./storage.ts";
import { subagentMethods } from "./subagents.ts";
import { taskMethods } from "./tasks.ts";
import { terminalMethods } from "./terminals.ts";
import { ticketMethods } from "./tickets.ts";
import { turnMethods } from "./turn.ts";
import { workflowMethods } from "./workflows.ts";
import { worktreeMethods } from "./worktrees.ts";

/** The one declaration of each method: types, validation and the reference all come from it. */
export const methods = {
  ...daemonMethods,
  ...ticketMethods,
  ...appMethods,
  ...sessionMethods,
  ...startMethods,
  ...turnMethods,
  ...planMethods,
  ...commandMethods,
  ...taskMethods,
  ...terminalMethods,
  ...ruleMethods,
  ...changeMethods,
  ...fileMethods,
  ...storageMethods,
  ...subagentMethods,
  ...workflowMethods,
  ...goalMethods,
  ...asideMethods,
  ...automationMethods,
  ...searchMethods,
  ...modelMethods,
  ...memoryMethods,
  ...settingsMethods,
  ...configSchemaMethods,
  ...projectMethods,
  ...skillMethods,
  ...pluginMethods,
  ...mcpMethods,
  ...worktreeMethods,
};

export const notifications = {
  "session/event": notification(
    "An event of an attached session. Stored events have a `seq`; live ones have none.",
    Type.Unsafe<SessionEvent & { sessionId: string }>(
      Type.Object({
        sessionId: text(),
        seq: optional(count()),
        at: optional(count()),
        type: text(),
        payload: Type.Object({}),
      }),
    ),
  ),
  "session/changed": notification(
    "After `session/watch`: a session was made, changed or deleted.",
    Type.Object({ session: SessionSummary, deleted: optional(flag()) }),
  ),
  "list/changed": listChanged,
  "side/delta": notification(
    "More of the answer to a `side/ask`. `text` replaces everything from `offset` on.",
    Type.Object({ streamId: text(), offset: count(), text: text() }),
  ),
  "daemon/stopping": notification(
    "The daemon is about to exit. Clients should come back only after a handover.",
    Type.Object({ handover: flag() }),
  ),
};

export type MethodName = keyof typeof methods;
export type Params<Name extends MethodName> = Static<(typeof methods)[Name]["params"]>;
export type Result<Name extends MethodName> = Static<(typeof methods)[Name]["result"]>;
export type NotificationName = keyof typeof notifications;
export type Notification<Name extends NotificationName> = Static<
  (typeof notifications)[Name]["params"]
>;
