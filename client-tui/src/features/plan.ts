import type { Params, Plan } from "#protocol";
import { amounts } from "#protocol/messages/common/amounts";
import { keyHints } from "#protocol/messages/tui/key-hints";
import { texts } from "#protocol/messages/tui/requests";
import type { Context, Extension } from "../app/extension.ts";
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
      [bold(texts.plan()), muted(` ${amounts.done({ done, count: steps.length })}`)],
      "accent",
    ),
    ...indent([...(explanation ? wrap([muted(explanation)], layout.width - 2) : []), ...rows]),
  ];
}

type WorkMode = Params<"plan/respond">["mode"];

/** Without a mode to work in, the plan is turned down. */
function respond({ app, client, session, sessionId }: Context, turnId: string, mode: WorkMode) {
  if (mode) session.showLatest();
  const decision = mode ? "approve" : "keep_planning";
  return client.request("plan/respond", { sessionId, turnId, decision, mode, env: app.env });
}

export const plan: Extension = {
  eventCards: { "plan.updated": checklist },
  callCards: { update_plan: ({ result }) => (result?.status === "failed" ? undefined : []) },
  request(context) {
    const { proposal } = context.session.state;
    if (!proposal) return undefined;
    const choices = [
      { label: texts.approveAutoEdit(), value: "auto-edit" as const },
      { label: texts.approveSuggest(), value: "suggest" as const },
      { label: texts.keepPlanning(), value: undefined },
    ];
    return {
      id: `plan:${proposal.turnId}`,
      summary: texts.planSummary(),
      yieldsToTyping: true,
      panel: (answer) =>
        new ChoicePanel<WorkMode>(
          {
            title: texts.planTitle(),
            tone: "blue",
            choices,
            initial: "auto-edit",
            cancelLabel: keyHints.keepPlanning(),
          },
          (mode) => answer(() => respond(context, proposal.turnId, mode)),
        ),
    };
  },
};
