import {
  changeGoal,
  currentGoal,
  goalChoices,
  goalLooks,
  spendingOf,
} from "#protocol/actions/goal";
import { goalCards } from "#protocol/messages/common/goal-cards";
import { heads } from "#protocol/messages/common/heads";
import { texts } from "#protocol/messages/tui/goal";
import { keyHints } from "#protocol/messages/tui/key-hints";
import type { Context, Extension } from "../app/extension.ts";
import { choose } from "../panels/choice.ts";
import { type Line, fields, indent, muted, span, wrap } from "../text/styled.ts";

async function showGoal(context: Context): Promise<void> {
  const goal = currentGoal(context);
  const [label, color] = goalLooks[goal.status];
  const state: Line = [span(label, { color }), muted(goal.reason ? `: ${goal.reason}` : "")];
  const act = await choose(context.app, {
    title: texts.title(),
    body: (width) =>
      fields(
        [
          [heads.objective(), goal.objective],
          [heads.status(), state],
          [heads.used(), spendingOf(goal)],
        ],
        width,
      ),
    choices: goalChoices(goal),
    cancelLabel: keyHints.close(),
  });
  await act?.(context);
}

export const goal: Extension = {
  commands: {
    goal: (context, argument) => (argument ? changeGoal(context, argument) : showGoal(context)),
  },
  eventCards: {
    "goal.updated"({ goal: changed }, layout) {
      if (!changed) return layout.notice(goalCards.cleared(), "muted", "◎");
      if (changed.status === "active") return [];
      const [, color] = goalLooks[changed.status];
      const title = [
        span(goalCards.card({ status: changed.status }), { color, bold: true }),
        muted(` · ${spendingOf(changed)}`),
      ];
      return [
        ...layout.heading(title, color, "◎"),
        ...(changed.reason ? indent(wrap([muted(changed.reason)], layout.width - 2)) : []),
      ];
    },
  },
  status({ session: { state } }) {
    if (!state.goal || state.goal.status === "complete") return undefined;
    const [, color] = goalLooks[state.goal.status];
    return [span(texts.status({ status: state.goal.status }), { color })];
  },
};
