import { type SessionSummary, type Settings, ago } from "#protocol";
import type { App } from "../app/app.ts";
import type { Extension } from "../app/extension.ts";
import { pick } from "../panels/picker.ts";
import { shortPath } from "../text/format.ts";
import { muted, span, wrap } from "../text/styled.ts";
import { forkTitle, rename, sessionActions, statusLabel, titleOf } from "./session-rows.ts";

/** Unlike attaching, this gives the session this terminal's environment. */
export async function resume(
  app: App,
  sessionId: string,
  settings: Partial<Settings> = {},
): Promise<void> {
  const { warnings } = await app.client.request("session/resume", {
    sessionId,
    env: app.env,
    ...settings,
  });
  await app.attach(sessionId, warnings);
}

/** This project first, then the others by how recently they were used. */
function byProject(all: SessionSummary[], cwd: string): SessionSummary[] {
  const here = all.find((session) => session.cwd === cwd)?.workspace ?? cwd;
  const projects = [...new Set([here, ...all.map(({ workspace }) => workspace)])];
  return all.toSorted((a, b) => projects.indexOf(a.workspace) - projects.indexOf(b.workspace));
}

/** Resolves to the id of the session to resume, which may be a fork that was just made. */
export async function pickSession(app: App): Promise<string | undefined> {
  const { client } = app;
  let [archived, forkId]: [boolean, string?] = [false];
  const picked = await pick<SessionSummary & { snippet?: string }>(app, {
    title: "Resume a session",
    fullScreen: true,
    async items() {
      const { sessions: all } = await client.request("session/list", {
        archived,
        from: app.options.cwd,
        limit: 1000,
      });
      return byProject(
        all.filter(({ id }) => id !== app.session?.state.id || !app.session.isUnused),
        app.site.cwd,
      );
    },
    async search(query) {
      if (!/[\p{L}\p{N}]/u.test(query)) return [];
      const { hits } = await client.request("session/search", { query: query.slice(0, 1000) });
      return hits.map(({ session, snippet }) => ({ ...session, snippet }));
    },
    preview: ({ snippet }, width) => (snippet ? wrap([muted(snippet)], width) : []),
    row: (session) => ({
      id: session.id,
      label: [
        span(titleOf(session)),
        muted(session.id === app.session?.state.id ? " (this one)" : ""),
      ],
      detail: [
        ...(session.status === "idle" ? [] : [statusLabel(session), span("  ")]),
        muted(ago(session.updatedAt)),
      ],
      group: session.snippet
        ? "Found in the transcript"
        : shortPath(session.workspace) + (archived ? " (archived)" : ""),
    }),
    pickLabel: "resume",
    actions: [
      {
        key: "ctrl+f",
        label: "fork",
        async run(source) {
          forkId = (
            await client.request("session/fork", {
              sessionId: source.id,
              env: app.env,
              title: forkTitle(source),
            })
          ).sessionId;
          return "close";
        },
      },
      ...sessionActions(app),
    ],
    keys: [{ key: "tab", label: "archived", run: () => void (archived = !archived) }],
    empty: "No sessions here yet.",
  });
  return forkId ?? picked?.id;
}

export const sessions: Extension = {
  commands: [
    {
      name: "new",
      aliases: ["clear"],
      description: "Start a new session. Running work goes on",
      run: ({ app }) => app.newSession(),
    },
    {
      name: "resume",
      aliases: ["sessions"],
      takes: "[id]",
      description: "Go back to an earlier session",
      async run({ app, client }, id) {
        const sessionId = id
          ? (await client.request("session/find", { id, cwd: app.options.cwd })).id
          : await pickSession(app);
        if (sessionId) await resume(app, sessionId);
      },
    },
    {
      name: "fork",
      takes: "[name]",
      description: "Go on in a copy of this conversation",
      async run({ app, client, session, sessionId }, name) {
        const fork = await client.request("session/fork", {
          sessionId,
          env: app.env,
          title: name || (session.state.title ? forkTitle(session.state) : undefined),
        });
        await app.attach(fork.sessionId, fork.warnings);
      },
    },
    {
      name: "rename",
      takes: "[name]",
      description: "Name this session",
      run: ({ app, session }, name) => rename(app, session.state, name),
    },
  ],
  onEvent({ app }, { type }) {
    if (type !== "session.deleted") return;
    app.attempt(async () => {
      const { draft } = app.composer;
      app.composer.draft = { text: "", attachments: {} };
      await app.newSession();
      app.composer.restore(draft);
      app.notify("That session was deleted. This is a new one.", "warning");
    });
  },
};
