// Decides, when the model stops, whether a goal is over or what it is told next.
import type { Goal, SessionState } from "#protocol";
import { goalMessages } from "#protocol/messages/daemon/goals";
import type { Phrase } from "../../../base/phrases.ts";
import type { Worded } from "../../../base/wordings.ts";
import type { Progress } from "./progress.ts";
import { UPDATE_GOAL } from "./tools.ts";

const MAX_IDLE_ROUNDS = 3;

export const briefOn = ({ objective }: Goal): string =>
  `Your goal:\n${objective}\n\nWork toward it; you are asked to go on each time that you stop. ` +
  `When it is reached, or nothing more can be done, use ${UPDATE_GOAL}.`;

/** Its unfinished subagents and workflows. */
export const agentsOf = ({ tasks }: SessionState) => tasks.filter(({ type }) => type !== "command");

/** Why a claim does not stand, if it does not. */
function doubtAbout(
  { claim, hasTried, failingCall }: Progress,
  state: SessionState,
): string | undefined {
  if (!hasTried) return "nothing has been done or checked for this goal";
  if (claim?.status !== "complete") return undefined;
  const openStep = state.plan?.plan.find(({ status }) => status !== "completed");
  if (openStep) return `the plan's step "${openStep.step}" is not completed`;
  if (agentsOf(state).length > 0) return "subagents are still at work";
  return failingCall && `the last call before it, ${failingCall}, failed`;
}

export function assess(
  goal: Goal,
  progress: Progress,
  state: SessionState,
): { goal: Worded<Goal>; next?: string } {
  const { claim, tokensUsed, roundProgressed } = progress;
  const idleRounds = roundProgressed ? 0 : goal.idleRounds + 1;
  const counted = { ...goal, tokensUsed, idleRounds, rounds: goal.rounds + 1 };
  const stop = (status: Goal["status"], reason: Phrase) => ({
    goal: { ...counted, status, reason },
  });
  const doubt = claim && doubtAbout(progress, state);

  if (claim && !doubt) return stop(claim.status, claim.evidence);
  if (tokensUsed >= (goal.tokenBudget ?? Infinity))
    return stop("budget_exhausted", goalMessages.tokensSpent({ count: goal.tokenBudget ?? 0 }));
  if (idleRounds >= MAX_IDLE_ROUNDS)
    return stop("stalled", goalMessages.stalled({ count: MAX_IDLE_ROUNDS }));
  if (state.settings.mode === "plan") return stop("paused", goalMessages.planMode());
  if (state.queue.length > 0) return stop("paused", goalMessages.promptWaiting());
  const refusal = claim
    ? `Your claim that the goal is ${claim.status} was not accepted: ${doubt}.\n\n`
    : "";
  return { goal: counted, next: refusal + briefOn(goal) };
}
