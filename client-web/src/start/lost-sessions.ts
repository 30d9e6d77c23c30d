// The daemon deletes a new session that nobody uses or has open. A page may yet come back to its
// address, as after sleep or by Back, and then gets another in the same folder.
import { ErrorCode, codeOf, watchSessions } from "#protocol/core";
import { type App, hrefOf } from "../app/index.ts";
import { madeBy, remember } from "../app/unused.ts";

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
    if (title && rest.length < made.length) remember(app, rest);
  });
}
