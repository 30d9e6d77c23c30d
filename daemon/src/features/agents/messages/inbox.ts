// Everything that waits for the user, in all sessions.
import { type SessionSummary, approvalSummary } from "#protocol";
import { approvalMessages } from "#protocol/messages/daemon/approvals";
import type { Feature } from "../../../session/feature.ts";
import { ListWatchers } from "../../../session/list-watchers.ts";
import type { Sessions } from "../../../session/sessions.ts";
import type { Mailbox } from "./mailbox.ts";

/** The events after which what waits in a session, or its title, may differ. */
const INBOX_EVENT =
  /^(approval|question|session)\.|^plan\.(proposed|resolved)$|^turn\.(completed|suspended|resumed)$|^prompt\.queued$|^conversation\.rewound$/;

export function inbox(sessions: Sessions, mailbox: Mailbox): Feature {
  const { journals } = sessions;
  const watchers = new ListWatchers("inbox");
  mailbox.onChange.add(() => watchers.tell());

  function asksOf({ id: sessionId, title }: SessionSummary) {
    const { approvals, questions } = sessions.get(sessionId).journal.published.state;
    return [
      ...approvals.map((approval) => {
        const text = approvalSummary(approval);
        return { id: approval.id, sessionId, title, kind: "approval" as const, text };
      }),
      ...questions.map(({ id, questions: asked }) => {
        const text = asked.map(({ question }) => question).join(" ");
        return { id, sessionId, title, kind: "question" as const, text };
      }),
    ];
  }

  const planOf = ({ id: sessionId, title, proposalId: id }: SessionSummary) =>
    id ? { id, sessionId, title, kind: "plan" as const, text: approvalMessages.planWaits() } : [];

  return {
    methods: {
      "inbox/list"({ watch }, peer) {
        if (watch) watchers.add(peer);
        return {
          items: [
            ...journals.busySessions().flatMap(asksOf),
            ...journals.proposingSessions().flatMap(planOf),
            ...mailbox.list(),
          ],
        };
      },
      "inbox/dismiss"({ id }) {
        if (id === undefined) mailbox.dismissAll();
        else mailbox.dismiss(id);
        return {};
      },
    },
    onEvent({ type, payload }, { id }) {
      if (INBOX_EVENT.test(type)) watchers.tell();
      // Whoever writes to a session has seen what was in it.
      if (type === "turn.steered" || (type === "prompt.queued" && payload.source === undefined))
        mailbox.dismissAll(id);
    },
    sessionDeleted(sessionId) {
      mailbox.dismissAll(sessionId);
      watchers.tell();
    },
  };
}
