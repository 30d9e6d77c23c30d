import { interruptTurn } from "#protocol";
import type { Extension } from "../app/extension.ts";
import { submit } from "../app/submit.ts";
import { ChoicePanel } from "../panels/choice.ts";

/** A turn that took longer than this may have lost its audience, so its end rings. */
const LONG_TURN_MS = 10_000;

export const turn: Extension = {
  keys: [
    {
      keys: ["escape"],
      description: "Interrupt the turn",
      when: ({ session }) => session.isBusy,
      run: interruptTurn,
    },
    {
      keys: ["ctrl+enter"],
      description: "Steer the running turn",
      run: (context) => submit(context, "turn/steer"),
    },
  ],
  onEvent({ app, session }, event) {
    if (event.type === "storage.failed") app.notify(event.payload.message, "danger");
    if (event.type !== "turn.completed" || session.state.queue.length > 0) return;
    const { status, message } = event.payload;
    const isAway = app.terminal.isFocused === false || Date.now() - app.lastKeyAt > LONG_TURN_MS;
    if (isAway && status !== "cancelled") app.alert(message ?? `Finished: ${session.state.title}`);
  },
  request(context) {
    const { app, client, session, sessionId } = context;
    if (!session.state.turn?.suspended) return undefined;
    const resume = () => client.request("turn/continue", { sessionId, env: app.env });
    const choices = [
      { label: "Continue it", value: resume },
      { label: "Stop it", value: () => interruptTurn(context) },
    ];
    return {
      id: `suspended ${session.state.turn.turnId}`,
      summary: "A turn was cut off",
      panel: (answer) =>
        new ChoicePanel<() => unknown>(
          {
            title: "This turn was cut off",
            body: "The machine or Orca stopped while it ran. It can go on from where it was.",
            choices,
            cancelLabel: "decide later",
          },
          (act) => answer(() => act?.()),
        ),
    };
  },
};
