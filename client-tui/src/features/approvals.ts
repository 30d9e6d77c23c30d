import {
  type Approval,
  type Verdict,
  choicesFor,
  relativeTo,
  toolTitle,
  withVisibleControls,
} from "#protocol";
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
    label: id === "deny" ? `${label}, and say what to do instead` : label,
    value: verdict,
  }));
  /** Escape denies at once. */
  async function respond(verdict: Verdict | undefined): Promise<unknown> {
    const question = { title: "What should it do instead?", placeholder: "Optional" };
    const note =
      verdict?.decision === "deny" ? await ask(app, { ...question, cancelLabel: "back" }) : "";
    if (note === undefined) return "ask again";
    const answer = { decision: "deny", ...verdict, note: note || undefined } as const;
    return client.request("approval/respond", { sessionId, id, env: app.env, ...answer });
  }
  const isSubagents = (approval.origin ?? sessionId) !== sessionId;
  const waiting = session.state.approvals.length;
  return {
    id,
    summary: `${tool} needs your approval`,
    panel: (answer) =>
      new ChoicePanel(
        {
          title: `${tool}${isSubagents ? ", for a subagent," : ""} needs approval${waiting > 1 ? ` (1 of ${waiting})` : ""}`,
          tone: "warning",
          body: (width) => bodyOf(approval, session.state.cwd, width),
          choices,
          cancelLabel: "deny",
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
