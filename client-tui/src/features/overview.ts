import { basename } from "node:path";
import type { SessionSummary } from "#protocol";
import type { App } from "../app/app.ts";
import type { Extension } from "../app/extension.ts";
import { watchSessions } from "../app/watch.ts";
import { pick } from "../panels/picker.ts";
import { ago, shortPath } from "../text/format.ts";
import { fields, muted, span } from "../text/styled.ts";
import { firstRun } from "./first-run.ts";
import { sessionActions, statusMark, titleOf } from "./session-rows.ts";

const groups: Record<SessionSummary["status"], string> = {
  waiting: "Needs you",
  interrupted: "Cut off",
  running: "Running",
  idle: "Idle",
};
const order = Object.keys(groups);

/** Every session on the machine, live. Attaches to the one that the user picks. */
export async function showOverview(app: App): Promise<void> {
  const { client } = app;
  const listed = await client.request("session/list", { limit: 500 });
  const sessions = new Map(listed.sessions.map((session) => [session.id, session]));
  let inbox: { sessionId: string; text: string }[] = [];
  let wantsNew = false;

  const picked = await pick<SessionSummary>(app, {
    title: "Sessions",
    fullScreen: true,
    async items() {
      const all = [...sessions.values()];
      inbox = all.some(({ status }) => status === "waiting")
        ? (await client.persist("inbox/list", {})).items
        : [];
      // Running sessions keep their places, though each step updates them.
      const time = (session: SessionSummary) =>
        session.status === "idle" ? session.updatedAt : session.createdAt;
      return all.sort(
        (a, b) => order.indexOf(a.status) - order.indexOf(b.status) || time(b) - time(a),
      );
    },
    row: (session) => ({
      id: session.id,
      label: [
        statusMark(session),
        span(titleOf(session)),
        muted(session.id === app.session?.state.id ? " (this one)" : ""),
      ],
      detail: `${basename(session.cwd)} · ${ago(session.updatedAt)}`,
      group: groups[session.status],
    }),
    preview({ id, cwd, model, mode }, width) {
      const asks = inbox
        .filter(({ sessionId }) => sessionId === id)
        .map(({ text }): [string, string] => ["Asks", text.slice(0, 200)]);
      return fields(
        [...asks, ["Folder", shortPath(cwd)], ["Session", `${id} · ${model} · ${mode}`]],
        width,
      );
    },
    pickLabel: "attach",
    actions: [
      {
        key: "ctrl+s",
        label: "stop",
        run: ({ id }) => client.request("session/stop", { sessionId: id }),
      },
      ...sessionActions(app),
    ],
    keys: [
      {
        key: "ctrl+t",
        label: "new",
        run() {
          wantsNew = true;
          return "close";
        },
      },
    ],
    empty: "No sessions yet.",
    watch(reload) {
      const watching = new AbortController();
      app.attempt(() =>
        watchSessions(client, watching.signal, ({ session, deleted }) => {
          if (session.status === "waiting" && sessions.get(session.id)?.status !== "waiting")
            app.alert(`${titleOf(session)} needs you`);
          if (deleted || session.archived || session.parentId) sessions.delete(session.id);
          else sessions.set(session.id, session);
          reload();
        }),
      );
      return () => watching.abort();
    },
  });
  if (picked) await app.attach(picked.id);
  else if (wantsNew && (await firstRun(app, await app.readConfig()))) await app.newSession();
}

export const overview: Extension = {
  commands: [
    {
      name: "attach",
      aliases: ["overview"],
      takes: "[id]",
      description: "See every session on this machine, live",
      run: async ({ app, client }, id) =>
        id ? app.attach((await client.request("session/find", { id })).id) : showOverview(app),
    },
  ],
};
