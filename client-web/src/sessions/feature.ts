import { forkSession, renameSession } from "#protocol/core";
import { texts } from "#protocol/messages/app/sessions";
import { type Feature, folderName } from "../app/index.ts";
import { keepListLive, sessionList } from "./live-list.ts";
import { SessionList } from "./session-list.tsx";

export const sessions: Feature = {
  onStart: keepListLive,
  slots: { sidebar: SessionList },
  actions: (app) =>
    (sessionList.value ?? [])
      .filter(({ title }) => title)
      .map(({ id, title, workspace }) => ({
        label: title,
        detail: folderName(workspace),
        icon: "comment",
        group: texts.sessions(),
        run: () => app.attach(id),
      })),
  sessionActions: (context) => [
    {
      label: texts.rename(),
      icon: "pencil",
      run: () => renameSession(context.app, context.session.state),
    },
    { label: texts.fork(), icon: "branch", run: () => forkSession(context, "") },
  ],
};
