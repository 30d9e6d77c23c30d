import { type SessionSummary, ago, resumeSession, titleOf } from "#protocol";
import { makeFork, searchTranscripts } from "#protocol/actions/session-list";
import { keyHints } from "#protocol/messages/tui/key-hints";
import { texts } from "#protocol/messages/tui/sessions";
import type { App, Extension } from "../app/extension.ts";
import { pick } from "../panels/picker.ts";
import { shortPath } from "../text/short-path.ts";
import { muted, span, wrap } from "../text/styled.ts";
import { sessionActions, statusLabel } from "./session-rows.ts";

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
    title: texts.resumeTitle(),
    fullScreen: true,
    async items() {
      const { sessions: all } = await client.request("session/list", {
        archived,
        from: app.options.cwd,
        limit: 1000,
      });
      return byProject(
        all.filter(({ id }) => id !== app.session?.state.id || !app.session.isUnused),
        app.folderParams.cwd,
      );
    },
    async search(query) {
      const hits = await searchTranscripts(client, query);
      return hits.map(({ session, snippet }) => ({ ...session, snippet }));
    },
    preview: ({ snippet }, width) => (snippet ? wrap([muted(snippet)], width) : []),
    row: (session) => ({
      id: session.id,
      label: [
        span(titleOf(session)),
        muted(session.id === app.session?.state.id ? ` ${texts.current()}` : ""),
      ],
      detail: [
        ...(session.status === "idle" ? [] : [statusLabel(session), span("  ")]),
        muted(ago(session.updatedAt)),
      ],
      group: session.snippet
        ? texts.foundInTranscript()
        : shortPath(session.workspace) + (archived ? ` ${texts.archivedGroup()}` : ""),
    }),
    pickLabel: keyHints.resume(),
    actions: [
      {
        key: "ctrl+f",
        label: keyHints.fork(),
        async run(source) {
          forkId = (await makeFork(app, source)).sessionId;
          return "close";
        },
      },
      ...sessionActions(app),
    ],
    keys: [{ key: "tab", label: keyHints.archived(), run: () => void (archived = !archived) }],
    empty: texts.noneHere(),
  });
  return forkId ?? picked?.id;
}

export const sessions: Extension = {
  commands: {
    async resume({ app, client }, id) {
      const sessionId = id
        ? (await client.request("session/find", { id, cwd: app.options.cwd })).id
        : await pickSession(app);
      if (sessionId) await resumeSession(app, sessionId);
    },
  },
  onEvent({ app }, { type }) {
    if (type !== "session.deleted") return;
    app.attempt(async () => {
      const { draft } = app.composer;
      app.composer.draft = { text: "", attachments: {} };
      await app.newSession();
      app.composer.restore(draft);
      app.notify(texts.wasDeleted(), "warning");
    });
  },
};
