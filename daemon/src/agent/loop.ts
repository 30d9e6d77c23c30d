// The agent loop. Each step is chosen from the journal alone, so after a crash
// a new daemon runs the same loop and carries on from wherever the last one stopped.
import { conversationOf } from "../context/conversation.ts";
import type { Models } from "../models/types.ts";
import type { ToolPipeline } from "../tools/pipeline.ts";
import type { TurnEnding } from "../turn/turn-end.ts";
import type { Turn } from "../turn/turn.ts";
import type { OrderedHooks } from "./hook-order.ts";
import { ProgressGuard } from "./progress-guard.ts";
import { requestReply } from "./request.ts";

export interface Agent {
  hooks: OrderedHooks;
  models: Models;
  pipeline: ToolPipeline;
}

/** Resolves when the model is done. Any other ending is thrown, as a `TurnEnd` or an error. */
async function work(turn: Turn, { hooks, models, pipeline }: Agent): Promise<TurnEnding> {
  if (turn.journal.state.turn?.requests === 0) {
    for (const hook of hooks.turn) await hook.turnStarted?.(turn);
  }
  const guard = new ProgressGuard(turn);
  for (;;) {
    turn.signal.throwIfAborted();
    const conversation = conversationOf(turn.journal);
    if (conversation.openCalls.length > 0) {
      guard.afterCalls(await pipeline.runAll(turn, conversation.openCalls));
    } else if (conversation.awaitsReply) {
      guard.afterReply(await requestReply(turn, hooks, models));
    } else if (await mayFinish(turn, hooks)) {
      return { status: "success" };
    }
  }
}

async function mayFinish(turn: Turn, hooks: OrderedHooks): Promise<boolean> {
  for (const hook of hooks.finish) {
    const objection = await hook.beforeFinish?.(turn, conversationOf(turn.journal).answer);
    if (objection) turn.note(objection.source, objection.text, { wakes: true });
    if (conversationOf(turn.journal).awaitsReply) return false;
  }
  return true;
}

export function runAgent(turn: Turn, agent: Agent): Promise<TurnEnding> {
  return agent.hooks.turn.reduceRight(
    (inner, hook) => (hook.aroundTurn ? () => hook.aroundTurn?.(turn, inner) ?? inner() : inner),
    () => work(turn, agent),
  )();
}
