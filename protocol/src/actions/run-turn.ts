// Starts a turn and stays with it, through the session's queue and any restart of the daemon.
import type { Client } from "../client/client.ts";
import { openFeed } from "../client/feed.ts";
import { texts } from "../messages/common/actions.ts";
import { noUsage } from "../view/state.ts";
import type { SessionEvent } from "../wire/events/index.ts";
import type { Params } from "../wire/methods/index.ts";
import type { InputPart, SessionState, TurnResult } from "../wire/shapes.ts";
import { sendPrompt } from "./prompt.ts";

// untranslated: for the model.
const CARRY_ON = "Continue the task from where you stopped.";

export type TurnRequest = Params<"turn/continue"> & {
  /** Without it, the session carries on with what it was doing. */
  input?: string | InputPart[];
};

export interface TurnRun {
  turnId: string;
  /** The session just before. */
  before: SessionState;
  /** Call once. `onEvent` gets each event of the turn, once and in order, up to `turn.completed`. */
  result(onEvent?: (event: SessionEvent, state: SessionState) => void): Promise<TurnResult>;
  /** Words that come too late for the turn start another, and `result` waits for that too. */
  steer(input: InputPart[]): Promise<void>;
  interrupt(reason?: string): Promise<void>;
  /** Leaves the turn to the daemon. `result` then rejects. */
  leave(): void;
}

/** The result of a run that ended with no `turn.completed` to say how. */
export const endedEarly = (
  status: "failed" | "cancelled",
  message: string,
  errorClass?: string,
): TurnResult => ({
  turnId: "",
  status,
  message,
  errorClass,
  answer: "",
  usage: noUsage,
  checkpointId: "",
});

/** Resolves once the daemon has the prompt. Nothing is sent if `signal` has aborted by then. */
export async function runTurn(
  client: Client,
  { input, ...params }: TurnRequest,
  signal?: AbortSignal,
): Promise<TurnRun> {
  const { sessionId, env } = params;
  const feed = await openFeed(client, sessionId);
  async function start(): Promise<string> {
    signal?.throwIfAborted();
    if (input === undefined && feed.initial.turn)
      return (await client.persist("turn/continue", params)).turnId;
    return sendPrompt(client, { ...params, input: input ?? CARRY_ON });
  }
  const turnId = await start().catch((error: unknown) => {
    feed.stop();
    throw error;
  });
  const open = new Set([turnId]);
  let steering: Promise<unknown> = Promise.resolve();
  let interruption: { reason?: string } | undefined;

  const result: TurnRun["result"] = async (onEvent) => {
    for (;;) {
      const { event, state } = await feed.next();
      const { type, payload } = event;
      if (type === "prompt.removed" && open.has(payload.turnId)) {
        const why = interruption?.reason ?? texts.promptRemoved();
        return { ...endedEarly("cancelled", why), turnId: payload.turnId };
      }
      const isEnd = type === "turn.completed" && open.has(payload.turnId);
      const isOurs = isEnd || open.has(state.turn?.turnId ?? "");
      if (isOurs) onEvent?.(event, state);
      if (isEnd) {
        if (payload.status !== "success" || interruption) return payload;
        await steering;
        open.delete(payload.turnId);
        if (open.size === 0) return payload;
      } else if (type === "turn.suspended") {
        // The daemon died and the session's environment with it. This client still has one.
        const unattended = state.turn?.options.unattended;
        await client.persist("turn/continue", isOurs ? params : { sessionId, env, unattended });
      }
    }
  };

  return {
    turnId,
    before: feed.initial,
    result: (onEvent) => result(onEvent).finally(feed.stop),
    steer(more) {
      const sent = steering.then(async () => {
        open.add(await sendPrompt(client, { ...params, input: more }, "turn/steer"));
      });
      steering = sent.catch(() => {});
      return sent;
    },
    async interrupt(reason) {
      interruption = { reason };
      // The latest first, so that none starts when the one before it ends.
      for (const each of [...open].reverse())
        await client.persist("turn/interrupt", { sessionId, turnId: each, reason });
    },
    leave: feed.stop,
  };
}
