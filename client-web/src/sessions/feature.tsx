import { type SessionState, resumeSession, statusOf } from "#protocol/core";
import { texts } from "#protocol/messages/app/sessions";
import {
  type Context,
  type Feature,
  folderName,
  hrefOf,
  useRoute,
  useSession,
} from "../app/index.ts";
import { Button, Callout, ListRow, lazy } from "../ui/index.ts";
import { keepListLive, sessionList } from "./live-list.ts";
import { menuOf, toggleArchived } from "./menu.ts";
import { SessionList } from "./session-list.tsx";

const href = hrefOf(["sessions"]);
const listed = (state: SessionState) => ({ ...state, status: statusOf(state) });

const AllLink = () => (
  <ListRow
    icon="list"
    title={texts.all()}
    href={href}
    current={useRoute().path[0] === "sessions"}
  />
);

function Archived() {
  const { app, session } = useSession();
  if (!session.state.archived) return null;
  const unarchive = (
    <Button small onClick={() => toggleArchived(app, listed(session.state))}>
      {texts.unarchive()}
    </Button>
  );
  return <Callout actions={unarchive}>{texts.isArchived()}</Callout>;
}

/** A command that takes a session's id or its start, and without one shows them all. */
const withSession =
  (use: (context: Context, id: string) => Promise<void>) => async (context: Context, id: string) =>
    id
      ? use(context, (await context.client.request("session/find", { id })).id)
      : context.app.go(href);

export const sessions: Feature = {
  onStart: keepListLive,
  screens: { sessions: lazy(async () => (await import("./all-sessions.tsx")).AllSessions) },
  slots: { navigation: AllLink, sidebar: SessionList, dock: Archived },
  commands: {
    resume: withSession(({ app }, id) => resumeSession(app, id)),
    attach: withSession(({ app }, id) => app.attach(id)),
  },
  actions: (app) => [
    { label: texts.all(), icon: "list", shortcut: "mod+shift+f", run: () => app.go(href) },
    ...(sessionList.value ?? [])
      .filter(({ title, archived }) => title && !archived)
      .map(({ id, title, workspace }) => ({
        label: title,
        detail: folderName(workspace),
        icon: "comment" as const,
        group: texts.sessions(),
        run: () => app.attach(id),
      })),
  ],
  sessionActions({ app, session }) {
    const menu = menuOf(app, listed(session.state));
    // An unused one can only be named: there is nothing in it to copy, keep or delete.
    return session.isUnused ? menu.slice(0, 1) : menu;
  },
};
