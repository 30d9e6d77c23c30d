// Messages between sessions. The user sees each one, with its sender, in the inbox.
import Type from "typebox";
import { approvalMessages } from "#protocol/messages/daemon/approvals";
import { text } from "#protocol/wire/schema";
import { projectOf } from "../../../base/repository.ts";
import { ToolError } from "../../../base/tool-error.ts";
import { defineProjection } from "../../../journal/projection.ts";
import type { Feature } from "../../../session/feature.ts";
import type { Sessions } from "../../../session/sessions.ts";
import { defineTool, howToCall } from "../../../tools/tool.ts";
import type { Turn } from "../../../turn/turn.ts";
import { inbox } from "./inbox.ts";
import type { Mailbox } from "./mailbox.ts";

const SOURCE = "message";
const MAX_MESSAGE_LENGTH = 20_000;
const SESSIONS_SUGGESTED = 10;
/** Two sessions that answer each other would otherwise spend without end. */
const MAX_TURNS_WITHOUT_USER = 20;

const sinceUser = defineProjection<{ turns: number }>({
  initial: () => ({ turns: 0 }),
  apply(count, { type, payload }) {
    if (type !== "turn.started") return;
    if (payload.source === undefined) count.turns = 0;
    if (payload.source === SOURCE) count.turns++;
  },
});

export function messages(sessions: Sessions, mailbox: Mailbox): Feature {
  const { journals } = sessions;

  function recipientOf(id: string, { sessionId, cwd }: Turn) {
    let found;
    try {
      found = journals.findByPrefix(id);
    } catch {
      const others = journals
        .list({ cwd, limit: SESSIONS_SUGGESTED })
        .sessions.filter((session) => session.id !== sessionId)
        .map((session) => `${session.id} (${session.status}) ${session.title}`);
      throw new ToolError(
        `No single session has the id "${id}". Other sessions of this folder:\n${others.join("\n") || "none"}`,
      );
    }
    if (found.id === sessionId) throw new ToolError("That is this session's own id.");
    if (found.parentId)
      throw new ToolError(
        `That is a subagent. Use ${howToCall("subagent_message", "task_id, message")}.`,
      );
    if (found.archived) throw new ToolError("That session is archived.");
    return found;
  }

  const sessionMessage = defineTool({
    name: "session_message",
    description:
      "Send a message to another Orca session on this machine. It reads it at its next step, or starts a turn for it.",
    parameters: Type.Object({
      session_id: text(),
      message: Type.String({ minLength: 1, maxLength: MAX_MESSAGE_LENGTH }),
    }),
    intent({ session_id: id }, turn) {
      const { id: target, mode, workspace } = recipientOf(id, turn);
      const isElsewhere = projectOf(workspace) !== projectOf(turn.workspace);
      const risk = isElsewhere ? approvalMessages.otherProject({ workspace }) : undefined;
      return { action: "agent", target, childMode: mode, risk };
    },
    preview: ({ args }) => args.message,
    async run({ args, intent, turn }) {
      const recipient = sessions.get(intent.target);
      await recipient.journal.prepare();
      const { title, settings } = recipient.state;
      if (settings.mode !== intent.childMode)
        throw new ToolError("That session's mode has just changed. Nothing was sent.");
      const sender = sessions.get(turn.sessionId).root.state;
      const from = `session ${sender.id} (${sender.title})`;
      const words = turn.secrets.mask(args.message);
      const wakes = recipient.journal.project(sinceUser).turns < MAX_TURNS_WITHOUT_USER;
      const lead = `From ${from}, which is another agent and not the user. You can answer with ${howToCall("session_message", "session_id, message")}.`;
      recipient.tell(SOURCE, `${lead}\n\n${words}`, { wakes });
      mailbox.post({ sessionId: recipient.id, title, from, text: words });
      return {
        output: recipient.state.turn
          ? "Delivered."
          : "Delivered. That session is not at work, and will read it when the user next prompts it.",
      };
    },
  });

  return { ...inbox(sessions, mailbox), tools: () => [sessionMessage] };
}
