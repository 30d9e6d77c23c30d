import type { Plan } from "#protocol";
import { answerProposal, proposalQuestion } from "#protocol/actions/proposal";
import { amounts } from "#protocol/messages/common/amounts";
import { conversationTexts } from "#protocol/messages/common/conversation";
import { keyHints } from "#protocol/messages/tui/key-hints";
import { texts } from "#protocol/messages/tui/requests";
import type { Extension } from "../app/extension.ts";
import { ChoicePanel } from "../panels/choice.ts";
import {
  type Line,
  type Span,
  type Style,
  accent,
  bold,
  hang,
  indent,
  muted,
  span,
  wrap,
} from "../text/styled.ts";
import type { CardLayout } from "../transcript/card.ts";

const looks: Record<Plan["plan"][number]["status"], [mark: Span, text: Style]> = {
  completed: [span("✓ ", { color: "success" }), { color: "muted", strike: true }],
  in_progress: [accent("▸ "), { bold: true }],
  pending: [muted("○ "), {}],
};

function checklist({ explanation, plan: steps }: Plan, layout: CardLayout): Line[] {
  const done = steps.filter(({ status }) => status === "completed").length;
  const rows = steps.flatMap(({ step, status }) =>
    hang([looks[status][0]], wrap([span(step, looks[status][1])], layout.width - 4)),
  );
  return [
    ...layout.heading(
      [bold(conversationTexts.plan()), muted(` ${amounts.done({ done, count: steps.length })}`)],
      "accent",
    ),
    ...indent([...(explanation ? wrap([muted(explanation)], layout.width - 2) : []), ...rows]),
  ];
}

export const plan: Extension = {
  eventCards: { "plan.updated": checklist },
  callCards: { update_plan: ({ result }) => (result?.status === "failed" ? undefined : []) },
  request(context) {
    const { proposal } = context.session.state;
    if (!proposal) return undefined;
    return {
      id: `plan:${proposal.turnId}`,
      summary: texts.planSummary(),
      yieldsToTyping: true,
      panel: (answer) =>
        new ChoicePanel(
          { ...proposalQuestion(), tone: "blue", cancelLabel: keyHints.keepPlanning() },
          (mode) => answer(() => answerProposal(context, proposal.turnId, mode)),
        ),
    };
  },
};
