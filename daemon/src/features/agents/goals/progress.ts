// What the journal says of the work on a goal. A round is the model's work until it next stops.
import { createHash } from "node:crypto";
import type { Payload } from "#protocol";
import type { Journal } from "../../../journal/journal.ts";
import { defineProjection } from "../../../journal/projection.ts";

/** Calls that only talk about the work. */
const BOOKKEEPING = new Set([
  "get_goal",
  "create_goal",
  "update_goal",
  "update_plan",
  "find_tools",
]);

interface Work {
  goalId: string | undefined;
  hasTried: boolean;
  /** Whether a call of this round succeeded and was not a repeat of an earlier one. */
  roundProgressed: boolean;
  /** The name of the latest working call, if it failed. */
  failingCall: string | undefined;
  /** A claim stands only until the next working call. */
  claim: Payload<"goal.claimed"> | undefined;
  seenCalls: Set<string>;
  openCalls: Map<string, string>;
}

export interface Progress extends Work {
  tokensUsed: number;
}

const initial = (): Work => ({
  goalId: undefined,
  hasTried: false,
  roundProgressed: false,
  failingCall: undefined,
  claim: undefined,
  seenCalls: new Set(),
  openCalls: new Map(),
});

const projection = defineProjection<Work>({
  initial,
  apply(progress, { type, payload }) {
    if (type === "goal.updated") {
      if (payload.goal?.id !== progress.goalId)
        Object.assign(progress, initial(), { goalId: payload.goal?.id });
      Object.assign(progress, { roundProgressed: false, claim: undefined });
    }
    if (progress.goalId === undefined) return;
    if (type === "goal.claimed") progress.claim = payload;
    if (type === "tool.call.requested") progress.openCalls.set(payload.id, payload.rawArguments);
    if (type !== "tool.call.completed") return;

    const rawArguments = progress.openCalls.get(payload.id);
    progress.openCalls.delete(payload.id);
    if (BOOKKEEPING.has(payload.name)) return;
    const succeeded = payload.status === "completed" || payload.status === "running";
    const call = createHash("sha256").update(`${payload.name} ${rawArguments}`).digest("base64");
    Object.assign(progress, {
      hasTried: true,
      claim: undefined,
      failingCall: succeeded ? undefined : payload.name,
    });
    if (!succeeded || progress.seenCalls.has(call)) return;
    progress.seenCalls.add(call);
    progress.roundProgressed = true;
  },
});

/** A rewind keeps the goal, and gives no tokens back. */
const spending = defineProjection<{ goalId?: string; tokens: number }>({
  seesRewound: true,
  initial: () => ({ tokens: 0 }),
  apply(spent, { type, payload }) {
    if (type === "goal.updated" && payload.goal?.id !== spent.goalId)
      Object.assign(spent, { goalId: payload.goal?.id, tokens: 0 });
    if (type === "usage.updated" && spent.goalId) spent.tokens += payload.spent.usage.totalTokens;
  },
});

export const progressOf = (journal: Journal): Progress => ({
  ...journal.project(projection),
  tokensUsed: journal.project(spending).tokens,
});
