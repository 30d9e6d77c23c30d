// The daemon deletes a new session that nobody uses or has open. A page may yet come back to its
// address, as after sleep or by Back, and then gets another in the same folder.
import { ErrorCode, codeOf, watchSessions } from "#protocol/core";
import { type App, type Context, hrefOf, readSaved, save } from "../app/index.ts";

const KEY = "unused";
const MAX_REMEMBERED = 50;

type Made = [sessionId: string, cwd: string];

/** Read afresh each time, since other tabs write it too. */
const madeBy = ({ host }: App) => readSaved<Made[]>(host.storage, KEY) ?? [];

export async function begin(app: App, cwd: string): Promise<Context> {
  const context = await app.create(cwd);
  const { sessionId } = context;
  save(app.host.storage, KEY, [...madeBy(app), [sessionId, cwd]].slice(-MAX_REMEMBERED));
  await app.client.persist("session/deleteIfUnused", { sessionId });
  return context;
}

export async function replaceLostSessions(app: App): Promise<void> {
  const shownId = () => app.route.value.path[1];
  function replaceIfGone() {
    const [id, cwd] = madeBy(app).find(([each]) => each === shownId()) ?? [];
    if (!id) return;
    app.client.persist("session/find", { id }).catch((error: unknown) => {
      // Any other failure is the session's screen's to show.
      if (codeOf(error) === ErrorCode.notFound && shownId() === id)
        app.go(hrefOf(["new"], { cwd }), { replace: true });
    });
  }
  app.route.subscribe(replaceIfGone);
  app.reconnections.subscribe(replaceIfGone);
  replaceIfGone();
  await watchSessions(app.client, new AbortController().signal, ({ session: { id, title } }) => {
    const made = madeBy(app);
    const rest = made.filter(([each]) => each !== id);
    if (title && rest.length < made.length) save(app.host.storage, KEY, rest);
  });
}
