// Actions on whole sessions.
import { texts } from "../messages/common/actions.ts";
import type { Settings } from "../wire/shapes.ts";
import type { ActionContext, Shell } from "./context.ts";

export const titleOf = ({ title }: { title: string }): string => title || texts.untitled();

export function forkTitle(source: { title: string }): string {
  const title = titleOf(source);
  const [before = "", after = ""] = texts.forkTitle({ title: "\n" }).split("\n");
  const isMarked = title.startsWith(before) && title.endsWith(after);
  return isMarked ? title : texts.forkTitle({ title: title.slice(0, 180).toWellFormed() });
}

/** Unlike attaching, this gives the session this client's environment. */
export async function resumeSession(
  app: Shell,
  sessionId: string,
  settings: Partial<Settings> = {},
): Promise<void> {
  const request = { sessionId, env: app.env, ...settings };
  await app.attach(sessionId, (await app.client.request("session/resume", request)).warnings);
}

export async function forkSession(
  { app, client, session, sessionId }: ActionContext,
  name: string,
): Promise<void> {
  const title = name || (session.state.title ? forkTitle(session.state) : undefined);
  const fork = await client.request("session/fork", { sessionId, env: app.env, title });
  await app.attach(fork.sessionId, fork.warnings);
}

export async function renameSession(
  app: Shell,
  { id, title }: { id: string; title: string },
  name = "",
): Promise<void> {
  const chosen = name || (await app.ask({ title: texts.renameTitle(), initial: title }));
  if (!chosen) return;
  await app.client.request("session/update", { sessionId: id, title: chosen });
  app.notify(texts.renamed({ title: chosen }));
}
