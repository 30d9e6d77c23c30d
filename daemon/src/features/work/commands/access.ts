// Which tasks a session may see and steer.
import type { Task } from "../../../scheduler/tasks.ts";
import type { Sessions } from "../../../session/sessions.ts";
import type { SessionScope } from "../../../turn/turn.ts";
import { recordOf } from "./commands.ts";

/** Whether a session is `ancestorId`, or one of its subagents at any depth. */
export function isUnder(sessions: Sessions, sessionId: string, ancestorId: string): boolean {
  if (sessionId === ancestorId) return true;
  const parentId = sessions.journals.summary(sessionId)?.parentId;
  return parentId !== undefined && isUnder(sessions, parentId, ancestorId);
}

/** Its own work, its subagents', and what any session's model left running for this workspace. */
export function mayAccess(sessions: Sessions, task: Task, scope: SessionScope): boolean {
  if (task.type === "turn") return false;
  if (isUnder(sessions, task.sessionId, scope.sessionId)) return true;
  const origin = task.type === "command" ? recordOf(task).origin : undefined;
  return origin !== undefined && !origin.ownerId && origin.workspace === scope.workspace;
}
