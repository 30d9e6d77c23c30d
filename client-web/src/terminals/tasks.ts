import { ErrorCode, type TaskInfo, codeOf, confirm, oneLine } from "#protocol/core";
import { texts } from "#protocol/messages/app/terminals";
import { words } from "#protocol/messages/app/work";
import { type App, hrefOf, sessionHref } from "../app/index.ts";

/** Of a terminal or a command or, without `id`, of their list: beside a session, or on a screen. */
export const terminalHref = (sessionId: string | undefined, id?: string) =>
  sessionId ? sessionHref(sessionId, "terminal", { id }) : hrefOf(["terminals"], { id });

export async function taskNamed({ client, env }: App, taskId: string) {
  try {
    return (await client.persist("task/read", { taskId, env })).task;
  } catch (error) {
    if (codeOf(error) === ErrorCode.notFound) return undefined;
    throw error;
  }
}

export async function openShell(app: App, cwd: string, sessionId?: string): Promise<void> {
  const { id } = await app.client.request("terminal/create", { cwd, env: app.env });
  app.go(terminalHref(sessionId, id));
}

export async function stopTask(
  app: App,
  { id, description }: Pick<TaskInfo, "id" | "description">,
) {
  const question = {
    title: texts.stopTitle(),
    body: oneLine(description, 300),
    action: words.stop(),
  };
  if (await confirm(app, question)) await app.client.request("task/stop", { taskId: id });
}
