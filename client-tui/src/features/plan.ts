import { type Mode, type Plan, type SessionEvent, send, setMode } from "#protocol";
import type { Context, Extension } from "../app/extension.ts";
import type { OpenSession } from "../app/session.ts";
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
    ...layout.heading([bold("Plan"), muted(` ${done} of ${steps.length} done`)], "accent"),
    ...indent([...(explanation ? wrap([muted(explanation)], layout.width - 2) : []), ...rows]),
  ];
}

/** The sessions whose mode has not changed since their last turn ended. */
const inModeOfLastTurn = new WeakSet<OpenSession>();

function track(session: OpenSession, event: SessionEvent): void {
  if (event.type === "turn.completed") inModeOfLastTurn.add(session);
  if (event.type === "session.updated" && event.payload.settings?.mode)
    inModeOfLastTurn.delete(session);
}

async function carryOut(context: Context, mode: Mode | undefined): Promise<void> {
  if (!mode) return;
  await setMode(context, mode);
  await send(context, "The plan is approved. Carry it out.");
}

export const plan: Extension = {
  eventCards: { "plan.updated": checklist },
  callCards: { update_plan: ({ result }) => (result?.status === "failed" ? undefined : []) },
  onOpen({ session }) {
    for (const event of session.recentEvents) track(session, event);
  },
  onEvent: ({ session }, event) => track(session, event),
  request(context) {
    const { settings, turn, queue, lastTurn } = context.session.state;
    const isProposal =
      settings.mode === "plan" &&
      lastTurn?.status === "success" &&
      inModeOfLastTurn.has(context.session);
    if (!isProposal || turn || queue.length > 0) return undefined;
    const choices = [
      { label: "Yes, in auto-edit", value: "auto-edit" as const },
      { label: "Yes, and ask before each change", value: "suggest" as const },
      { label: "No, keep planning", value: undefined },
    ];
    return {
      id: `plan ${lastTurn.turnId}`,
      summary: "A plan is ready for your approval",
      yieldsToTyping: true,
      panel: (answer) =>
        new ChoicePanel<Mode | undefined>(
          {
            title: "Approve this plan?",
            tone: "blue",
            choices,
            initial: "auto-edit",
            cancelLabel: "keep planning",
          },
          (mode) => answer(() => carryOut(context, mode)),
        ),
    };
  },
};
