import { type Tone, tokens } from "../text/format.ts";
import { OrcaError } from "../wire/errors.ts";
import type { Params } from "../wire/methods/index.ts";
import type { Goal } from "../wire/shapes.ts";
import type { ActionContext, Choice } from "./context.ts";

export const goalLooks: Record<Goal["status"], [label: string, tone: Tone]> = {
  active: ["active", "accent"],
  paused: ["paused", "muted"],
  complete: ["complete", "success"],
  blocked: ["blocked", "warning"],
  budget_exhausted: ["out of tokens", "warning"],
  stalled: ["stalled", "warning"],
};

export const spendingOf = ({ tokensUsed, tokenBudget }: Goal) =>
  `${tokens(tokensUsed)}${tokenBudget ? ` of ${tokens(tokenBudget)}` : ""} tokens`;

export function currentGoal({ session }: ActionContext): Goal {
  if (!session.state.goal) throw new OrcaError("There is no goal. Set one with /goal OBJECTIVE.");
  return session.state.goal;
}

const update = (
  { app, client, sessionId }: ActionContext,
  change: Partial<Params<"goal/update">>,
) => client.request("goal/update", { ...change, sessionId, env: app.env });

async function edit(context: ActionContext, given = ""): Promise<void> {
  const initial = currentGoal(context).objective;
  const objective = given || (await context.app.ask({ title: "Edit the goal", initial }));
  if (!objective || objective === initial) return;
  await update(context, { objective });
  context.app.notify("The goal is changed.");
}

async function limit(context: ActionContext, given = ""): Promise<void> {
  const body = `It has used ${spendingOf(currentGoal(context))}.`;
  const text =
    given || (await context.app.ask({ title: "Token budget", body, placeholder: "500k" }));
  if (!text) return;
  const [, digits, unit = ""] = /^(\d+(?:\.\d+)?)([km]?)$/i.exec(text) ?? [];
  const tokenBudget = Math.round(
    Number(digits) * 1000 ** ["", "k", "m"].indexOf(unit.toLowerCase()),
  );
  if (!(tokenBudget >= 1)) throw new OrcaError("Give a number of tokens, such as 500k.");
  await update(context, { tokenBudget });
  context.app.notify(`The goal may use ${tokens(tokenBudget)} tokens.`);
}

const pause = (context: ActionContext) => update(context, { status: "paused" });
const resume = (context: ActionContext) => update(context, { status: "active" });

function clear(context: ActionContext): Promise<unknown> {
  currentGoal(context);
  return context.client.request("goal/clear", { sessionId: context.sessionId });
}

/** What can be done to the goal as it stands. */
export const goalChoices = (goal: Goal): Choice<(context: ActionContext) => unknown>[] => [
  goal.status === "active" ? { label: "Pause", value: pause } : { label: "Resume", value: resume },
  { label: "Edit", value: edit },
  { label: "Set a token budget", value: limit },
  { label: "Clear", value: clear },
];

/** An objective may begin with any of these words, so only `edit` and `budget N` take more. */
export function changeGoal(context: ActionContext, argument: string): unknown {
  const { app, client, session, sessionId } = context;
  if (argument === "pause") return pause(context);
  if (argument === "resume") return resume(context);
  if (argument === "clear") return clear(context);
  const [, word, rest = ""] = /^(edit|budget)(?:\s+([^]*))?$/.exec(argument) ?? [];
  if (word === "edit" && (session.state.goal || !rest)) return edit(context, rest);
  if (word === "budget" && !/\s/.test(rest)) return limit(context, rest);
  session.showLatest();
  return client.request("goal/set", { sessionId, objective: argument, env: app.env });
}
