import { resumeSession, send } from "#protocol";
import { showOverview } from "../features/overview.ts";
import { firstRun } from "../features/first-run.ts";
import { pickSession } from "../features/sessions.ts";
import type { Screen } from "./screen.ts";
import { submit } from "./submit.ts";

/** Takes the app from an empty screen to what the command line asked for. */
export async function openFirst(app: Screen): Promise<void> {
  const { client, env } = app;
  const { opening, settings, cwd, prompt } = app.options;
  const config = await app.readConfig();
  const find = async (id?: string) =>
    (await client.request("session/find", { id: id || undefined, cwd })).id;

  if (opening.kind === "new") {
    if (!(await firstRun(app, config))) return app.exit();
    await app.newSession();
  } else if (opening.kind === "overview") {
    await showOverview(app);
  } else if (opening.kind === "attach") {
    await app.attach(await find(opening.id));
  } else if (opening.kind === "fork") {
    const fork = await client.request("session/fork", {
      sessionId: await find(opening.id),
      env,
      ...settings,
    });
    await app.attach(fork.sessionId, fork.warnings);
  } else {
    const id =
      opening.kind === "continue"
        ? await find()
        : opening.id
          ? await find(opening.id)
          : await pickSession(app);
    if (id) await resumeSession(app, id, settings);
  }

  const { context } = app;
  if (!context) return app.exit();
  app.attempt(async () => {
    if (prompt) {
      await send(context, prompt).catch((error: unknown) => {
        app.composer.restore({ text: prompt, attachments: {} });
        throw error;
      });
    }
    // What was typed ahead is sent only as it was typed, never joined to a saved draft.
    if (app.sendOnOpen === app.composer.buffer.text) await submit(context);
  });
}
