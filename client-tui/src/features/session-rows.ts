// How a session looks in a list, and what can be done to it there.
import { type SessionSummary, confirm, renameSession, titleOf } from "#protocol";
import { sessionStatuses } from "#protocol/messages/common/states/session";
import { keyHints } from "#protocol/messages/tui/key-hints";
import { texts } from "#protocol/messages/tui/sessions";
import type { App } from "../app/extension.ts";
import type { PickerOptions } from "../panels/picker.ts";
import { type Span, span } from "../text/styled.ts";
import type { Color } from "../text/theme.ts";

const looks: Record<SessionSummary["status"], [mark: string, color: Color]> = {
  waiting: ["◆", "warning"],
  interrupted: ["◇", "danger"],
  running: ["●", "accent"],
  idle: ["○", "faint"],
};

export const statusMark = ({ status }: SessionSummary): Span =>
  span(`${looks[status][0]} `, { color: looks[status][1] });
export const statusLabel = ({ status }: SessionSummary): Span =>
  span(sessionStatuses[status](), { color: looks[status][1] });

export function sessionActions(app: App): NonNullable<PickerOptions<SessionSummary>["actions"]> {
  const { client } = app;
  return [
    { key: "ctrl+r", label: keyHints.rename(), run: (session) => renameSession(app, session) },
    {
      key: "ctrl+a",
      label: keyHints.archive(),
      async run({ id, archived }) {
        await client.request("session/update", { sessionId: id, archived: !archived });
        app.notify(archived ? texts.restored() : texts.archived());
      },
    },
    {
      key: "ctrl+x",
      label: keyHints.delete(),
      async run(session) {
        const body = texts.deleteBody({ title: titleOf(session) });
        if (await confirm(app, { title: texts.deleteTitle(), body, action: texts.delete() })) {
          await client.request("session/delete", { sessionId: session.id });
        }
      },
    },
    {
      key: "ctrl+y",
      label: keyHints.copyId(),
      run: ({ id }) => app.copy(id, texts.copiedId({ id })),
    },
  ];
}
