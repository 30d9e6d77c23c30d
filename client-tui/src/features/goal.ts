import { type Goal, OrcaError, type Params } from "#protocol";
import type { Context, Extension } from "../app/extension.ts";
import { type Choice, choose } from "../panels/choice.ts";
import { ask } from "../panels/prompt.ts";
import { tokens } from "../text/format.ts";
import { type Line, fields, indent, muted, span, wrap } from "../text/styled.ts";
import type { Color } from "../text/theme.ts";

const looks: Record<Goal["status"], [label: string, color: Color]> = {
  active: ["active", "accent"],
  paused: ["paused", "muted"],
  complete: ["complete", "success"],
  blocked: ["blocked", "warning"],
  budget_exhausted: ["out of tokens", "warning"],
  stalled: ["stalled", "warning"],
};

const spending = ({ tokensUsed, tokenBudget }: Goal) =>
  `${tokens(tokensUsed)}${tokenBudget ? ` of ${tokens(tokenBudget)}` : ""} tokens`;

function currentGoal({ session }: Context): Goal {
  if (!session.state.goal) throw new OrcaError("There is no goal. Set one with /goal OBJECTIVE.");
  return session.state.goal;
}

const update = ({ app, client, sessionId }: Context, change: Partial<Params<"goal/update">>) =>
  client.request("goal/update", { ...change, sessionId, env: app.env });

async function edit(context: Context, given = ""): Promise<void> {
  const initial = currentGoal(context).objective;
  const objective = given || (await ask(context.app, { title: "Edit the goal", initial }));
  if (!objective || objective === initial) return;
  await update(context, { objective });
  context.app.notify("The goal is changed.");
}

async function limit(context: Context, given = ""): Promise<void> {
  const body = `It has used ${spending(currentGoal(context))}.`;
  const text =
    given || (await ask(context.app, { title: "Token budget", body, placeholder: "500k" }));
  if (!text) return;
  const [, digits, unit = ""] = /^(\d+(?:\.\d+)?)([km]?)$/i.exec(text) ?? [];
  const tokenBudget = Math.round(
    Number(digits) * 1000 ** ["", "k", "m"].indexOf(unit.toLowerCase()),
  );
  if (!(tokenBudget >= 1)) throw new OrcaError("Give a number of tokens, such as 500k.");
  await update(context, { tokenBudget });
  context.app.notify(`The goal may use ${tokens(tokenBudget)} tokens.`);
}

const pause = (context: Context) => update(context, { status: "paused" });
const resume = (context: Context) => update(context, { status: "active" });

function clear(context: Context): Promise<unknown> {
  currentGoal(context);
  return context.client.request("goal/clear", { sessionId: context.sessionId });
}

async function showGoal(context: Context): Promise<void> {
  const goal = currentGoal(context);
  const [label, color] = looks[goal.status];
  const choices: Choice<(context: Context) => unknown>[] = [
    goal.status === "active"
      ? { label: "Pause", value: pause }
      : { label: "Resume", value: resume },
    { label: "Edit", value: edit },
    { label: "Set a token budget", value: limit },
    { label: "Clear", value: clear },
  ];
  const state: Line = [span(label, { color }), muted(goal.reason ? `: ${goal.reason}` : "")];
  const act = await choose(context.app, {
    title: "Goal",
    body: (width) =>
      fields(
        [
          ["Objective", goal.objective],
          ["Status", state],
          ["Used", spending(goal)],
        ],
        width,
      ),
    choices,
    cancelLabel: "close",
  });
  await act?.(context);
}

/** An objective may begin with any of these words, so only `edit` and `budget N` take more. */
function run(context: Context, argument: string): unknown {
  const { app, client, session, sessionId } = context;
  if (!argument) return showGoal(context);
  if (argument === "pause") return pause(context);
  if (argument === "resume") return resume(context);
  if (argument === "clear") return clear(context);
  const [, word, rest = ""] = /^(edit|budget)(?:\s+([^]*))?$/.exec(argument) ?? [];
  if (word === "edit" && (session.state.goal || !rest)) return edit(context, rest);
  if (word === "budget" && !/\s/.test(rest)) return limit(context, rest);
  session.viewport.follow();
  return client.request("goal/set", { sessionId, objective: argument, env: app.env });
}

export const goal: Extension = {
  commands: [
    {
      name: "goal",
      takes: "[objective]",
      description: "Work until an objective is met; also edit, pause, resume, budget, clear",
      run,
    },
  ],
  eventCards: {
    "goal.updated"({ goal: changed }, layout) {
      if (!changed) return layout.notice("Goal cleared", "muted", "◎");
      if (changed.status === "active") return [];
      const [label, color] = looks[changed.status];
      const title = [
        span(`Goal ${label}`, { color, bold: true }),
        muted(` · ${spending(changed)}`),
      ];
      return [
        ...layout.heading(title, color, "◎"),
        ...(changed.reason ? indent(wrap([muted(changed.reason)], layout.width - 2)) : []),
      ];
    },
  },
  status({ session: { state } }) {
    if (!state.goal || state.goal.status === "complete") return undefined;
    const [label, color] = looks[state.goal.status];
    return [span(`goal ${label}`, { color })];
  },
};
