import {
  type Approval,
  type Verdict,
  choicesFor,
  relativeTo,
  toolTitle,
  withVisibleControls,
} from "#protocol";
import { conversationTexts } from "#protocol/messages/common/conversation";
import { keyHints } from "#protocol/messages/tui/key-hints";
import { texts } from "#protocol/messages/tui/requests";
import type { Context, Extension, Request } from "../app/extension.ts";
import { ChoicePanel } from "../panels/choice.ts";
import { ask } from "../panels/prompt.ts";
import { QuestionsPanel } from "../panels/questions.ts";
import { diffLines, isDiff } from "../text/diff.ts";
import { type Line, bold, faint, hang, muted, span, wrap } from "../text/styled.ts";

/** All of what is being approved, with nothing in it hidden from the user. */
function bodyOf(
  { action, target, preview, description }: Approval,
  cwd: string,
  width: number,
): Line[] {
  const text = withVisibleControls(
    action === "write" ? preview.replaceAll("\r\n", "\n") : preview || target,
  );
  const name = action === "shell" || !preview ? "" : withVisibleControls(relativeTo(cwd, target));
  const shown =
    action === "write" && isDiff(text)
      ? diffLines(text, width)
      : hang([faint(action === "shell" ? "$ " : "")], wrap([span(text)], width - 2, "anywhere"));
  return [
    // The reason comes first, since a long command would push it out of sight.
    ...wrap([muted(description)], width),
    ...(name && name !== text ? wrap([bold(name)], width) : []),
    ...shown,
  ];
}

function approvalRequest(
  { app, client, session, sessionId }: Context,
  approval: Approval,
): Request {
  const { id } = approval;
  const tool = toolTitle(approval.tool);
  const choices = choicesFor(approval, tool).map(({ id, label, verdict }) => ({
    label: id === "deny" ? conversationTexts.denyWithNote() : label,
    value: verdict,
  }));
  /** Escape denies at once. */
  async function respond(verdict: Verdict | undefined): Promise<unknown> {
    const question = { title: texts.noteTitle(), placeholder: texts.notePlaceholder() };
    const note =
      verdict?.decision === "deny"
        ? await ask(app, { ...question, cancelLabel: keyHints.back() })
        : "";
    if (note === undefined) return "askAgain";
    const answer = { decision: "deny", ...verdict, note: note || undefined } as const;
    return client.request("approval/respond", { sessionId, id, env: app.env, ...answer });
  }
  const isSubagents = (approval.origin ?? sessionId) !== sessionId;
  const title = isSubagents ? texts.subagentApprovalTitle : texts.approvalTitle;
  const waiting = session.state.approvals.length;
  return {
    id,
    summary: texts.approvalSummary({ tool }),
    panel: (answer) =>
      new ChoicePanel(
        {
          title: title({ tool, count: waiting }),
          tone: "warning",
          body: (width) => bodyOf(approval, session.state.cwd, width),
          choices,
          cancelLabel: keyHints.deny(),
        },
        (verdict) => answer(() => respond(verdict)),
      ),
  };
}

export const approvals: Extension = {
  request(context) {
    const { app, client, session, sessionId } = context;
    const {
      approvals: [approval],
      questions: [set],
    } = session.state;
    if (approval) return approvalRequest(context, approval);
    return (
      set && {
        id: set.id,
        summary: set.questions[0]?.question ?? "",
        panel: (answer) =>
          new QuestionsPanel(set.questions, (answers) =>
            answer(() =>
              client.request("question/respond", { sessionId, id: set.id, answers, env: app.env }),
            ),
          ),
      }
    );
  },
};
