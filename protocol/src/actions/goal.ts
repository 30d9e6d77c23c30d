import { amounts } from "../messages/common/amounts.ts";
import { texts } from "../messages/common/goal.ts";
import { goalStatuses } from "../messages/common/states/goal.ts";
import { type Tone, tokens } from "../text/format.ts";
import { OrcaError } from "../wire/errors.ts";
import type { Params } from "../wire/methods/index.ts";
import type { Goal } from "../wire/shapes.ts";
import type { ActionContext, Choice } from "./context.ts";

const lookOf = (status: Goal["status"], tone: Tone): [string, Tone] => [
  goalStatuses[status](),
  tone,
];

export const goalLooks: Record<Goal["status"], [label: string, tone: Tone]> = {
  get active() {
    return lookOf("active", "accent");
  },
  get paused() {
    return lookOf("paused", "muted");
  },
  get complete() {
    return lookOf("complete", "success");
  },
  get blocked() {
    return lookOf("blocked", "warning");
  },
  get budget_exhausted() {
    return lookOf("budget_exhausted", "warning");
  },
  get stalled() {
    return lookOf("stalled", "warning");
  },
};

export const spendingOf = ({ tokensUsed, tokenBudget }: Goal) =>
  tokenBudget
    ? amounts.tokensOf({ used: tokens(tokensUsed), limit: tokens(tokenBudget) })
    : amounts.tokens({ count: tokens(tokensUsed) });

export function currentGoal({ session }: ActionContext): Goal {
  if (!session.state.goal) throw new OrcaError(texts.none());
  return session.state.goal;
}

const update = (
  { app, client, sessionId }: ActionContext,
  change: Partial<Params<"goal/update">>,
) => client.request("goal/update", { ...change, sessionId, env: app.env });

async function edit(context: ActionContext, given = ""): Promise<void> {
  const initial = currentGoal(context).objective;
  const objective = given || (await context.app.ask({ title: texts.editTitle(), initial }));
  if (!objective || objective === initial) return;
  await update(context, { objective });
  context.app.notify(texts.changed());
}

/** Reads a count of tokens such as "500k". */
export function budgetIn(text: string): number {
  const [, digits, unit = ""] = /^(\d+(?:\.\d+)?)([km]?)$/i.exec(text) ?? [];
  const count = Math.round(Number(digits) * 1000 ** ["", "k", "m"].indexOf(unit.toLowerCase()));
  if (!(count >= 1)) throw new OrcaError(texts.notABudget());
  return count;
}

async function limit(context: ActionContext, given = ""): Promise<void> {
  const body = texts.used({ tokens: spendingOf(currentGoal(context)) });
  const text =
    given || (await context.app.ask({ title: texts.budgetTitle(), body, placeholder: "500k" }));
  if (!text) return;
  const tokenBudget = budgetIn(text);
  await update(context, { tokenBudget });
  context.app.notify(texts.budgetSet({ count: tokens(tokenBudget) }));
}

const pause = (context: ActionContext) => update(context, { status: "paused" });
const resume = (context: ActionContext) => update(context, { status: "active" });

function clear(context: ActionContext): Promise<unknown> {
  currentGoal(context);
  return context.client.request("goal/clear", { sessionId: context.sessionId });
}

/** What can be done to the goal as it stands. */
export const goalChoices = (goal: Goal): Choice<(context: ActionContext) => unknown>[] => [
  goal.status === "active"
    ? { label: texts.pause(), value: pause }
    : { label: texts.resume(), value: resume },
  { label: texts.edit(), value: edit },
  { label: texts.setBudget(), value: limit },
  { label: texts.clear(), value: clear },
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
