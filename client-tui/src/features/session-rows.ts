// How a session looks in a list, and what can be done to it there.
import { type SessionSummary, renameSession } from "#protocol";
import { deleteSession, toggleArchived } from "#protocol/actions/session-list";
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
  return [
    { key: "ctrl+r", label: keyHints.rename(), run: (session) => renameSession(app, session) },
    { key: "ctrl+a", label: keyHints.archive(), run: (session) => toggleArchived(app, session) },
    { key: "ctrl+x", label: keyHints.delete(), run: (session) => deleteSession(app, session) },
    {
      key: "ctrl+y",
      label: keyHints.copyId(),
      run: ({ id }) => app.copy(id, texts.copiedId({ id })),
    },
  ];
}
