import { conversationTexts } from "#protocol/messages/common/conversation";
import type { Context, Extension } from "../app/extension.ts";
import { markdown } from "../text/markdown.ts";
import { bold, indent } from "../text/styled.ts";

/** The user did not ask for this one, so its failure is not theirs to deal with. */
function recapIfDue({ app, client, session, sessionId }: Context): void {
  if (session.state.lastTurn && !session.state.turn)
    client.request("recap/write", { sessionId, env: app.env, ifDue: true }).catch(() => {});
}

export const recap: Extension = {
  eventCards: {
    "recap.written": ({ text }, layout) => [
      ...layout.heading([bold(conversationTexts.recap())], "accent", "◆"),
      ...indent(markdown(text, layout.width - 2)),
    ],
  },
  onOpen: recapIfDue,
  onReturn: recapIfDue,
};
