import { basename } from "node:path";
import {
  type SessionSummary,
  type TerminalInfo,
  type Worktree,
  ago,
  titleOf,
  watchSessions,
} from "#protocol";
import { heads } from "#protocol/messages/common/heads";
import { keyHints } from "#protocol/messages/tui/key-hints";
import { texts } from "#protocol/messages/tui/sessions";
import { byUrgency, standingOf } from "#protocol/view/session-list";
import type { App, Extension } from "../app/extension.ts";
import { type PickerAction, type PickerRow, pick } from "../panels/picker.ts";
import { enterPty } from "../panels/pty.ts";
import { shortPath } from "../text/short-path.ts";
import { fields, muted, span } from "../text/styled.ts";
import { firstRun } from "./first-run.ts";
import { discard, fleetPreview, fleetRow, isTerminal } from "./fleet-rows.ts";
import { sessionActions, statusMark } from "./session-rows.ts";

const groups: Record<SessionSummary["status"], () => string> = {
  waiting: texts.waiting,
  interrupted: texts.interrupted,
  running: texts.running,
  idle: texts.idle,
};

type Item = SessionSummary | TerminalInfo | Worktree;

const isSession = (item: Item): item is SessionSummary => "model" in item;

const forSessions = (action: PickerAction<SessionSummary>): PickerAction<Item> => ({
  ...action,
  when: (item) => isSession(item) && (action.when?.(item) ?? true),
  run: (item) => isSession(item) && action.run(item),
});

const sessionRow = (app: App, session: SessionSummary): PickerRow => ({
  id: session.id,
  label: [
    statusMark(session),
    span(titleOf(session)),
    muted(session.id === app.session?.state.id ? ` ${texts.current()}` : ""),
  ],
  detail: `${basename(session.cwd)} · ${ago(session.updatedAt)}`,
  group: groups[standingOf(session)](),
});

/** Every session on the machine, live, then the terminals and worktrees. Opens the one that the user picks. */
export async function showOverview(app: App): Promise<void> {
  const { client } = app;
  const listed = await client.request("session/list", { from: app.options.cwd, limit: 500 });
  const sessions = new Map(listed.sessions.map((session) => [session.id, session]));
  let inbox: { sessionId: string; text: string }[] = [];
  let wantsNew = false;
  let picked: SessionSummary | Worktree | undefined;
  let worktrees: Worktree[] = [];
  // This runs git in each repository, so the list does not wait for it, nor repeat it at each step.
  const listWorktrees = async () => {
    const listing = await client.persist("worktree/list", {
      cwd: app.options.cwd,
      env: app.env,
      all: true,
    });
    worktrees = listing.worktrees.filter(({ kind }) => kind !== "main");
  };

  await pick<Item>(app, {
    title: texts.title(),
    fullScreen: true,
    async items() {
      const all = [...sessions.values()];
      inbox = all.some((session) => standingOf(session) === "waiting")
        ? (await client.persist("inbox/list", {})).items
        : [];
      all.sort(byUrgency);
      const { terminals } = await client.persist("terminal/list", {});
      return [...all, ...terminals, ...worktrees];
    },
    row: (item) => (isSession(item) ? sessionRow(app, item) : fleetRow(item)),
    preview(item, width) {
      if (!isSession(item)) return fleetPreview(item, width);
      const { id, cwd, model, mode } = item;
      const asks = inbox
        .filter(({ sessionId }) => sessionId === id)
        .map(({ text }): [string, string] => [heads.asks(), text.slice(0, 200)]);
      return fields(
        [
          ...asks,
          [heads.folder(), shortPath(cwd)],
          [heads.session(), `${id} · ${model} · ${mode}`],
        ],
        width,
      );
    },
    actions: [
      {
        key: "enter",
        label: keyHints.attach(),
        run(item) {
          if (!isSession(item) && isTerminal(item))
            return enterPty(
              app,
              client,
              { id: item.id, description: item.title },
              keyHints.leaveItRunning(),
            );
          picked = item;
          return "close";
        },
      },
      forSessions({
        key: "ctrl+s",
        label: keyHints.stop(),
        run: ({ id }) => client.request("session/stop", { sessionId: id }),
      }),
      ...sessionActions(app).map(forSessions),
      {
        key: "ctrl+x",
        label: keyHints.remove(),
        when: (item) => !isSession(item),
        run: (item) => !isSession(item) && discard(app, item).then(listWorktrees),
      },
    ],
    keys: [
      {
        key: "ctrl+t",
        label: keyHints.new(),
        run() {
          wantsNew = true;
          return "close";
        },
      },
    ],
    empty: texts.none(),
    watch(reload) {
      const watching = new AbortController();
      const findWorktrees = () => app.attempt(() => listWorktrees().then(reload));
      findWorktrees();
      app.attempt(() =>
        watchSessions(client, watching.signal, ({ session, deleted }) => {
          if (session.status === "waiting" && sessions.get(session.id)?.status !== "waiting")
            app.alert(texts.needsYou({ title: titleOf(session) }));
          if (!deleted && !sessions.has(session.id) && !session.archived) findWorktrees();
          if (deleted || session.archived || session.parentId) sessions.delete(session.id);
          else sessions.set(session.id, session);
          reload();
        }),
      );
      return () => watching.abort();
    },
  });
  if (picked && isSession(picked)) await app.attach(picked.id);
  else if ((picked ?? wantsNew) && (await firstRun(app, await app.readConfig())))
    await app.newSession(picked?.path);
}

export const overview: Extension = {
  commands: {
    attach: async ({ app, client }, id) =>
      id ? app.attach((await client.request("session/find", { id })).id) : showOverview(app),
  },
};
