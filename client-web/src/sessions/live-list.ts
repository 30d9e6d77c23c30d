import { type SessionSummary, watchSessions } from "#protocol/core";
import type { App } from "../app/index.ts";
import { Store, attempt } from "../ui/index.ts";

/** The latest sessions, newest first. Undefined until they have been read. */
export const sessionList = new Store<SessionSummary[] | undefined>(undefined);

export async function keepListLive({ client, reconnections }: App): Promise<void> {
  let known = new Map<string, SessionSummary>();
  const publish = () =>
    sessionList.set(
      [...known.values()]
        .filter(({ archived, parentId }) => !archived && !parentId)
        .sort((a, b) => b.updatedAt - a.updatedAt),
    );
  async function read() {
    const { sessions } = await client.persist("session/list", {});
    known = new Map(sessions.map((session) => [session.id, session]));
    publish();
  }
  // A watch tells nothing of idle sessions that changed while the link was down.
  reconnections.subscribe(() => void attempt(read));
  await watchSessions(client, new AbortController().signal, ({ session, deleted }) => {
    if (deleted) known.delete(session.id);
    else known.set(session.id, session);
    if (sessionList.value) publish();
  });
  await read();
}
