import { statusOf } from "#protocol";
import { commandDescriptions } from "#protocol/messages/common/commands/description";
import { keyHelp } from "#protocol/messages/tui/key-help";
import { keyHints } from "#protocol/messages/tui/key-hints";
import { texts } from "#protocol/messages/tui/screen";
import type { Context, Extension } from "../app/extension.ts";
import { secondPress } from "../app/second-press.ts";
import { choose } from "../panels/choice.ts";

const isSecondPress = secondPress();

async function leave({ app, client, session, sessionId }: Context): Promise<void> {
  const isAtWork =
    ["running", "waiting"].includes(statusOf(session.state)) || session.state.tasks.length > 0;
  if (!isAtWork || !app.isConnected) return app.exit();
  const choice = await choose(app, {
    title: texts.quitTitle(),
    choices: [
      { label: texts.leaveRunning(), detail: texts.leaveRunningDetail(), value: "detach" },
      { label: texts.stopAndQuit(), value: "stop" },
    ],
    cancelLabel: keyHints.stay(),
  });
  if (choice === "stop") await client.request("session/stop", { sessionId });
  if (choice) app.exit();
}

/** Takes back the smallest thing first: the draft, then the turn, then the app. */
async function cancel(context: Context): Promise<void> {
  const { app, client, session, sessionId } = context;
  if (!app.composer.isEmpty) {
    app.composer.take();
    return app.notify(texts.draftCleared());
  }
  if (isSecondPress()) return leave(context);
  app.notify(texts.pressAgainToQuit());
  if (session.isBusy) await client.request("turn/interrupt", { sessionId });
}

export const quit: Extension = {
  commands: { detach: ({ app }) => app.exit(), exit: leave },
  keys: [
    { keys: ["ctrl+c"], description: keyHelp.cancel, run: cancel },
    {
      keys: ["ctrl+d"],
      description: commandDescriptions.exit,
      when: ({ app }) => app.composer.isEmpty,
      run: leave,
    },
  ],
};
