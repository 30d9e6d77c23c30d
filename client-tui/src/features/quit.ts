import { statusOf } from "#protocol";
import type { Context, Extension } from "../app/extension.ts";
import { secondPress } from "../app/second-press.ts";
import { choose } from "../panels/choice.ts";

const isSecondPress = secondPress();

async function leave({ app, client, session, sessionId }: Context): Promise<void> {
  const isAtWork =
    ["running", "waiting"].includes(statusOf(session.state)) || session.state.tasks.length > 0;
  if (!isAtWork || !app.isConnected) return app.exit();
  const choice = await choose(app, {
    title: "Work is still running",
    choices: [
      { label: "Leave it running", detail: "Come back to it with orca attach", value: "detach" },
      { label: "Stop it and quit", value: "stop" },
    ],
    cancelLabel: "stay",
  });
  if (choice === "stop") await client.request("session/stop", { sessionId });
  if (choice) app.exit();
}

/** Takes back the smallest thing first: the draft, then the turn, then the app. */
async function cancel(context: Context): Promise<void> {
  const { app, client, session, sessionId } = context;
  if (!app.composer.isEmpty) {
    app.composer.take();
    return app.notify("Cleared. ↑ brings it back.");
  }
  if (isSecondPress()) return leave(context);
  app.notify("Press ctrl+c again to quit.");
  if (session.isBusy) await client.request("turn/interrupt", { sessionId });
}

export const quit: Extension = {
  commands: { detach: ({ app }) => app.exit(), exit: leave },
  keys: [
    { keys: ["ctrl+c"], description: "Clear the draft or interrupt; twice, quit", run: cancel },
    { keys: ["ctrl+d"], description: "Quit", when: ({ app }) => app.composer.isEmpty, run: leave },
  ],
};
