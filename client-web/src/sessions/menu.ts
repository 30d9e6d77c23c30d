import type { ListedSession } from "#protocol/actions/session-list";
import { renameSession } from "#protocol/core";
import { texts } from "#protocol/messages/app/sessions";
import type { App } from "../app/index.ts";
import type { MenuItem } from "../ui/index.ts";

const operations = () => import("./operations.ts");

export const toggleArchived = async (app: App, session: ListedSession) =>
  (await operations()).toggleArchived(app, session);

/** The same in the sidebar, in the list of all, and in a session's header. */
export function menuOf(app: App, session: ListedSession): MenuItem[] {
  const { id, archived } = session;
  async function fork() {
    const { sessionId, warnings } = await (await operations()).makeFork(app, session);
    await app.attach(sessionId, warnings);
  }
  const download = async (format: "md" | "json") =>
    app.waitFor(texts.exporting(), (await operations()).download(app, id, format));
  async function remove() {
    const isDeleted = await (await operations()).deleteSession(app, session);
    if (isDeleted && app.context?.sessionId === id) await app.newSession();
  }
  return [
    { label: texts.rename(), icon: "pencil", run: () => renameSession(app, session) },
    { label: texts.fork(), icon: "branch", run: fork },
    { label: texts.exportMarkdown(), icon: "download", run: () => download("md") },
    { label: texts.exportJson(), icon: "download", run: () => download("json") },
    {
      label: archived ? texts.unarchive() : texts.archive(),
      icon: "archive",
      run: () => toggleArchived(app, session),
    },
    { label: texts.delete(), icon: "trash", danger: true, run: remove },
  ];
}
