// How a session looks in a list, and what can be done to it there.
import { type SessionSummary, confirm, renameSession, titleOf } from "#protocol";
import type { App } from "../app/extension.ts";
import type { PickerOptions } from "../panels/picker.ts";
import { type Span, span } from "../text/styled.ts";
import type { Color } from "../text/theme.ts";

const looks: Record<SessionSummary["status"], [mark: string, label: string, color: Color]> = {
  waiting: ["◆", "needs you", "warning"],
  interrupted: ["◇", "cut off", "danger"],
  running: ["●", "running", "accent"],
  idle: ["○", "idle", "faint"],
};

export const statusMark = ({ status }: SessionSummary): Span =>
  span(`${looks[status][0]} `, { color: looks[status][2] });
export const statusLabel = ({ status }: SessionSummary): Span =>
  span(looks[status][1], { color: looks[status][2] });

export function sessionActions(app: App): NonNullable<PickerOptions<SessionSummary>["actions"]> {
  const { client } = app;
  return [
    { key: "ctrl+r", label: "rename", run: (session) => renameSession(app, session) },
    {
      key: "ctrl+a",
      label: "archive",
      async run({ id, archived }) {
        await client.request("session/update", { sessionId: id, archived: !archived });
        app.notify(archived ? "Restored." : "Archived.");
      },
    },
    {
      key: "ctrl+x",
      label: "delete",
      async run(session) {
        const body = `${titleOf(session)}\nIts conversation is gone for good, and its work is stopped.`;
        if (await confirm(app, { title: "Delete this session?", body, action: "Delete it" })) {
          await client.request("session/delete", { sessionId: session.id });
        }
      },
    },
    { key: "ctrl+y", label: "copy id", run: ({ id }) => app.copy(id, id) },
  ];
}
