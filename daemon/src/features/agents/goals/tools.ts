import Type from "typebox";
import { type Goal, type GoalRequest, OrcaError } from "#protocol";
import { goalMessages } from "#protocol/messages/daemon/goals";
import { oneOf } from "#protocol/wire/schema";
import { GoalRequest as GoalParameters } from "#protocol/wire/shapes";
import { newId } from "../../../base/ids.ts";
import { ToolError } from "../../../base/tool-error.ts";
import { defineTool, howToCall } from "../../../tools/tool.ts";
import type { SessionScope } from "../../../turn/turn.ts";
import { progressOf } from "./progress.ts";

export const UPDATE_GOAL = howToCall("update_goal", 'status: "complete" or "blocked", evidence');

export function setGoal(
  { journal, secrets }: SessionScope,
  { objective, tokenBudget }: GoalRequest,
  id = newId("goal"),
): Goal {
  if (!objective.trim()) throw new OrcaError(goalMessages.empty());
  const goal: Goal = {
    id,
    objective: secrets.mask(objective),
    tokenBudget,
    status: "active",
    tokensUsed: 0,
    rounds: 0,
    idleRounds: 0,
  };
  journal.append("goal.updated", { goal });
  return goal;
}

const getGoal = defineTool({
  name: "get_goal",
  description: "The session's goal, its status and the tokens spent on it.",
  parameters: Type.Object({}),
  intent: () => ({ action: "read", target: "" }),
  run({ turn: { journal } }) {
    const { goal } = journal.state;
    const output = goal
      ? JSON.stringify({ ...goal, wordings: undefined, tokensUsed: progressOf(journal).tokensUsed })
      : "There is no goal.";
    return Promise.resolve({ output });
  },
});

const createGoal = defineTool({
  name: "create_goal",
  description:
    "Set a goal that the session keeps working toward across turns. Only when the user asks for one.",
  parameters: GoalParameters,
  intent: ({ objective }) => ({ action: "agent", target: objective }),
  run({ args, turn }) {
    // Replacing it would let the model refill its own budget.
    const status = turn.journal.state.goal?.status;
    if (status && status !== "complete")
      throw new ToolError("The session has a goal already. Only the user can replace it.");
    setGoal(turn, args);
    return Promise.resolve({ output: `The goal is set. When it is reached, use ${UPDATE_GOAL}.` });
  },
});

const updateGoal = defineTool({
  name: "update_goal",
  description:
    "Claim that the goal is complete or blocked. Make it your last call; the claim is checked when you stop.",
  parameters: Type.Object({
    status: oneOf("complete", "blocked"),
    evidence: Type.String({
      pattern: "\\S",
      description: "What you ran or read, and what it showed",
    }),
  }),
  intent: ({ status }) => ({ action: "read", target: status }),
  run({ args: { status, evidence }, turn: { journal } }) {
    if (journal.state.goal?.status !== "active") throw new ToolError("There is no active goal.");
    journal.append("goal.claimed", { status, evidence });
    return Promise.resolve({ output: "Noted. Give your final account now." });
  },
});

export const goalTools = [getGoal, createGoal, updateGoal];
