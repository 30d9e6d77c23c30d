import { interruptTurn } from "#protocol";
import { conversationTexts } from "#protocol/messages/common/conversation";
import { keyHelp } from "#protocol/messages/tui/key-help";
import { keyHints } from "#protocol/messages/tui/key-hints";
import { texts } from "#protocol/messages/tui/requests";
import type { Extension } from "../app/extension.ts";
import { submit } from "../app/submit.ts";
import { ChoicePanel } from "../panels/choice.ts";

/** A turn that took longer than this may have lost its audience, so its end rings. */
const LONG_TURN_MS = 10_000;

export const turn: Extension = {
  keys: [
    {
      keys: ["escape"],
      description: keyHelp.interrupt,
      when: ({ session }) => session.isBusy,
      run: interruptTurn,
    },
    {
      keys: ["ctrl+enter"],
      description: keyHelp.steer,
      run: (context) => submit(context, "turn/steer"),
    },
  ],
  onEvent({ app, session }, event) {
    if (event.type === "storage.failed") app.notify(event.payload.message, "danger");
    if (event.type !== "turn.completed" || session.state.queue.length > 0) return;
    const { status, message } = event.payload;
    const isAway = app.terminal.isFocused === false || Date.now() - app.lastKeyAt > LONG_TURN_MS;
    if (isAway && status !== "cancelled")
      app.alert(message ?? texts.finished({ title: session.state.title }));
  },
  request(context) {
    const { app, client, session, sessionId } = context;
    if (!session.state.turn?.suspended) return undefined;
    const resume = () => client.request("turn/continue", { sessionId, env: app.env });
    const choices = [
      { label: texts.continueTurn(), value: resume },
      { label: conversationTexts.stopTurn(), value: () => interruptTurn(context) },
    ];
    return {
      id: `suspended:${session.state.turn.turnId}`,
      summary: texts.cutOffSummary(),
      panel: (answer) =>
        new ChoicePanel<() => unknown>(
          {
            title: conversationTexts.cutOffTitle(),
            body: conversationTexts.cutOffBody(),
            choices,
            cancelLabel: keyHints.decideLater(),
          },
          (act) => answer(() => act?.()),
        ),
    };
  },
};
