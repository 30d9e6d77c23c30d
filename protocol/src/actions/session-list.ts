// What can be done to a session from a list, without showing it.
import type { Client } from "../client/client.ts";
import { texts } from "../messages/common/session-list.ts";
import type { SearchHit } from "../wire/methods/search.ts";
import type { SessionSummary } from "../wire/shapes.ts";
import { type Shell, confirm } from "./context.ts";
import { forkTitle, titleOf } from "./sessions.ts";

const MAX_QUERY_LENGTH = 1000;

export type ListedSession = Pick<SessionSummary, "id" | "title" | "status" | "archived">;

export const makeFork = ({ client, env }: Shell, source: ListedSession) =>
  client.request("session/fork", { sessionId: source.id, env, title: forkTitle(source) });

/** Archiving stops a session's work, so that asks first. */
export async function toggleArchived(app: Shell, session: ListedSession): Promise<void> {
  const { id, archived, status } = session;
  if (!archived && status !== "idle") {
    const body = texts.stopBody({ title: titleOf(session) });
    if (!(await confirm(app, { title: texts.stopTitle(), body, action: texts.stop() }))) return;
  }
  await app.client.request("session/update", { sessionId: id, archived: !archived });
  app.notify(archived ? texts.restored() : texts.archived());
}

/** Resolves to whether the user went through with it. */
export async function deleteSession(app: Shell, session: ListedSession): Promise<boolean> {
  const body = texts.deleteBody({ title: titleOf(session) });
  const isMeant = await confirm(app, { title: texts.deleteTitle(), body, action: texts.delete() });
  if (isMeant) await app.client.request("session/delete", { sessionId: session.id });
  return isMeant;
}

/** For a search as the user types, where a query without a word is no mistake. */
export async function searchTranscripts(
  client: Client,
  typed: string,
  filter: { cwd?: string; limit?: number } = {},
): Promise<SearchHit[]> {
  const query = typed.slice(0, MAX_QUERY_LENGTH);
  if (!/[\p{L}\p{N}]/u.test(query)) return [];
  return (await client.persist("session/search", { query, ...filter })).hits;
}
