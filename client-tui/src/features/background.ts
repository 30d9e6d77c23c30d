import { OrcaError, type SessionSummary, forkTitle, titleOf, watchSessions } from "#protocol";
import { commandDescriptions } from "#protocol/messages/common/commands/description";
import { texts } from "#protocol/messages/tui/sessions";
import type { Context, Extension } from "../app/extension.ts";
import { faint, span, spread } from "../text/styled.ts";
import { statusLabel, statusMark } from "./session-rows.ts";

/** The sessions that this terminal left at work, until it returns to them. */
const docked = new Map<string, SessionSummary>();

async function leaveRunning({ app, client, session, sessionId }: Context): Promise<void> {
  if (!session.isBusy) throw new OrcaError(texts.noTurn());
  const { draft } = app.composer;
  const summary = await client.request("session/find", { id: sessionId });
  const fork = await client.request("session/fork", {
    sessionId,
    env: app.env,
    title: forkTitle(summary),
  });
  docked.set(sessionId, summary);
  app.composer.draft = { text: "", attachments: {} };
  await app.attach(fork.sessionId);
  app.composer.restore(draft);
  app.notify(texts.leftRunning());
}

function returnToDocked({ app }: Context): Promise<void> {
  const all = [...docked.values()];
  const next = all.findLast(({ status }) => status === "waiting") ?? all.at(-1);
  if (!next) throw new OrcaError(texts.noneInBackground());
  return app.attach(next.id);
}

export const background: Extension = {
  commands: { background: leaveRunning, foreground: returnToDocked },
  keys: [
    {
      keys: ["ctrl+b"],
      description: commandDescriptions.background,
      when: ({ session }) => session.isBusy,
      run: leaveRunning,
    },
  ],
  async onOpen({ app, client, session, sessionId }) {
    docked.delete(sessionId);
    if (docked.size === 0) return;
    await watchSessions(client, session.closed, ({ session: changed, deleted }) => {
      const known = docked.get(changed.id);
      if (!known) return;
      if (deleted) docked.delete(changed.id);
      else docked.set(changed.id, changed);
      if (changed.status !== known.status && changed.status !== "running")
        app.alert(`${titleOf(changed)}: ${statusLabel(changed).text}`);
      app.redraw();
    });
  },
  dock: (_, width) =>
    [...docked.values()].map((each) => {
      const state =
        each.status === "idle" ? span(texts.done(), { color: "success" }) : statusLabel(each);
      return spread(
        [span("  "), statusMark(each), span(titleOf(each))],
        [state, faint(" · /fg")],
        width - 1,
      );
    }),
};
