// A goal keeps a session working. Each round is a turn of its own, except in a scripted run,
// whose budget, verifier and exit code have to span them all.
import { type Goal, OrcaError, type TurnResult, isFinished } from "#protocol";
import { goalMessages } from "#protocol/messages/daemon/goals";
import { phraseFrom } from "../../../base/phrases.ts";
import { type Worded, withWordings } from "../../../base/wordings.ts";
import type { Journal } from "../../../journal/journal.ts";
import type { Tasks } from "../../../scheduler/tasks.ts";
import type { Feature, MethodHandlers } from "../../../session/feature.ts";
import type { Session } from "../../../session/session.ts";
import type { Sessions } from "../../../session/sessions.ts";
import { budgetSpent } from "../../../turn/budget.ts";
import { TurnEnd } from "../../../turn/turn.ts";
import { agentsOf, assess, briefOn } from "./assess.ts";
import { progressOf } from "./progress.ts";
import { goalTools, setGoal } from "./tools.ts";

const SOURCE = "goal";

const activeGoal = ({ state: { goal } }: Journal) => (goal?.status === "active" ? goal : undefined);

function record(journal: Journal, goal: Worded<Goal>): Goal {
  const current = withWordings<Goal>({ ...goal, tokensUsed: progressOf(journal).tokensUsed });
  journal.append("goal.updated", { goal: current });
  return current;
}

/** Ends a round. Returns what to tell the model, if the goal goes on. */
function endRound(journal: Journal, active: Goal): string | undefined {
  const { goal, next } = assess(active, progressOf(journal), journal.state);
  record(journal, goal);
  return next;
}

function haltedBy({ status, message, wordings, budget }: TurnResult, goal: Goal): Worded<Goal> {
  const isOwnBudget = budget?.kind === "token_budget" && budget.limit === goal.tokenBudget;
  return {
    ...goal,
    status: isOwnBudget ? "budget_exhausted" : status === "blocked" ? status : "paused",
    reason: message && phraseFrom(message, wordings?.message),
  };
}

function workToward(session: Session, text: string): void {
  if (session.runner.takesSteering) session.tell(SOURCE, text, { wakes: true });
  else session.enqueue({ input: [{ type: "text", text }], source: SOURCE });
}

function goalMethods(sessions: Sessions): MethodHandlers {
  return {
    async "goal/set"({ sessionId, env, ...request }, peer) {
      const session = await sessions.withEnvironment(sessionId, () => peer.environment(env));
      const goal = setGoal(session.scope(), request);
      if (!session.state.title)
        session.update({
          title: goal.objective.trim().split("\n")[0]?.slice(0, 80).toWellFormed(),
        });
      workToward(session, briefOn(goal));
      await sessions.keepEnvironment(session);
      return { goal };
    },

    async "goal/update"({ sessionId, env, objective, tokenBudget, status }, peer) {
      const session = await sessions.withEnvironment(sessionId, () => peer.environment(env));
      const before = session.state.goal;
      if (!before) throw new OrcaError(goalMessages.none());
      const changed = {
        ...before,
        objective: objective?.trim() ? session.scope().secrets.mask(objective) : before.objective,
        tokenBudget: tokenBudget ?? before.tokenBudget,
        ...(status && { status, idleRounds: 0, reason: undefined, wordings: undefined }),
      };
      if (
        status === "active" &&
        progressOf(session.journal).tokensUsed >= (changed.tokenBudget ?? Infinity)
      ) {
        throw new OrcaError(goalMessages.needsLargerBudget());
      }
      const goal = record(session.journal, changed);
      if (goal.status === "active" && (before.status !== "active" || objective))
        workToward(session, briefOn(goal));
      return { goal };
    },

    "goal/clear"({ sessionId }) {
      sessions.get(sessionId).journal.append("goal.updated", {});
      return {};
    },
  };
}

export const goals = (sessions: Sessions, tasks: Tasks): Feature => ({
  methods: goalMethods(sessions),
  tools: ({ journal }) => (journal.state.parentId ? [] : goalTools),

  turnStarted(turn) {
    const { goal } = turn.options;
    if (goal && turn.journal.state.goal?.id !== turn.id)
      turn.note(SOURCE, briefOn(setGoal(turn, goal, turn.id)));
  },

  aroundRequest({ sessionId }, route, send) {
    // Subagents spend the goal's tokens too.
    const { journal } = sessions.get(sessionId).root;
    const limit = activeGoal(journal)?.tokenBudget;
    if (limit !== undefined && progressOf(journal).tokensUsed >= limit) {
      throw budgetSpent("token_budget", limit, progressOf(journal).tokensUsed);
    }
    return send(route);
  },

  // The last of these hooks, so a claim is judged only on work that the verifier has passed.
  beforeFinish({ journal, options }) {
    const active = options.headless ? activeGoal(journal) : undefined;
    if (!active) return undefined;
    const text = endRound(journal, active);
    if (text) return { source: SOURCE, text };
    const {
      status,
      reason = "",
      tokenBudget = 0,
      tokensUsed = 0,
      wordings,
    } = journal.state.goal ?? {};
    if (status === "budget_exhausted") throw budgetSpent("token_budget", tokenBudget, tokensUsed);
    if (status === "stalled")
      throw new TurnEnd({
        status: "failed",
        errorClass: "stuck",
        message: phraseFrom(reason, wordings?.reason),
      });
    if (status === "blocked")
      throw new TurnEnd({ status, message: reason, blocker: { kind: SOURCE, summary: reason } });
    return undefined;
  },

  async turnEnded({ journal, sessionId }, result) {
    const active = activeGoal(journal);
    if (!active) return;
    if (result.status !== "success") {
      const { status, reason = "" } = record(journal, haltedBy(result, active));
      if (status === "budget_exhausted")
        await Promise.all(agentsOf(journal.state).map(({ id }) => tasks.cancel(id, reason)));
      return;
    }
    // A report or a compaction makes a turn of its own, and the round ends with that one.
    const { queue } = journal.state;
    const goesOn = queue.length > 0 && queue.every(({ source }) => source !== undefined);
    if (goesOn || agentsOf(journal.state).length > 0) return;
    const next = endRound(journal, active);
    if (next) workToward(sessions.get(sessionId), next);
  },

  // An agent that is stopped wakes nobody, so the goal would seem active for ever.
  onEvent({ type, payload }, { id, goal }) {
    if (goal?.status !== "active" || type !== "task.status.updated") return;
    if (!isFinished(payload.task.status) || !sessions.exists(id)) return;
    const { journal, state } = sessions.get(id);
    const active = activeGoal(journal);
    if (active && !state.turn && agentsOf(state).length === 0)
      record(journal, { ...active, status: "paused", reason: goalMessages.waitStopped() });
  },
});
