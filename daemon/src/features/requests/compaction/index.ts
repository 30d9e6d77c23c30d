// Keeps a conversation within the model's window: near its end, after an overflow, and when asked.
import { OrcaError, type Payload, textOfInput } from "#protocol";
import { turnMessages } from "#protocol/messages/daemon/turns";
import type { MaybePromise } from "../../../base/async.ts";
import { COMPACTION, conversationOf } from "../../../context/conversation.ts";
import { ModelError } from "../../../models/errors.ts";
import type { Feature } from "../../../session/feature.ts";
import type { Runtime } from "../../../session/runtime.ts";
import type { Sessions } from "../../../session/sessions.ts";
import { type Turn, TurnEnd } from "../../../turn/turn.ts";
import { showImagesAgain } from "./images.ts";
import { handoffOf } from "./handoff.ts";
import { recordOf } from "./record.ts";
import { BYTES_PER_TOKEN, largestPartOf, sizeOf } from "./size.ts";
import { summarise } from "./summary.ts";

/** The rest of the window is for the summary, and for the reply and results of one more step. */
const SHARE_OF_WINDOW = 0.8;
/** Of the limit. A compaction that would free less is not worth its request. */
const LEAST_GAIN = 0.2;
const COMMAND = "/compact";

type Reason = Payload<"context.compacted">["reason"];

const hasReplies = ({ journal }: Pick<Turn, "journal">) =>
  conversationOf(journal).messages.some(({ role }) => role === "assistant");

const isOverflow = (error: unknown): error is ModelError =>
  error instanceof ModelError && error.kind === "overflow";

/** `changedFilesOf` knows of changes that gave no diff, such as a command's. */
export function compaction(
  { agent: { models }, features }: Runtime,
  sessions: Sessions,
  changedFilesOf: (turn: Turn) => MaybePromise<string[]>,
): Feature {
  function limitOf(turn: Turn, model: string): number {
    const nearEnd = models.describe(model, turn).contextWindow * SHARE_OF_WINDOW;
    return Math.min(turn.config.model_runtime?.auto_compact_token_limit ?? Infinity, nearEnd);
  }

  async function replaceConversation(turn: Turn, model: string, reason: Reason, focus?: string) {
    const { journal } = turn;
    const { tokens, frozen } = sizeOf(journal);
    const overflowed = reason === "overflow";
    // An overflow shows that the window is smaller than the conversation, whatever its stated size.
    const limit = Math.min(limitOf(turn, model), overflowed ? tokens : Infinity);
    const roomBytes = Math.max(limit - frozen, limit / 2) * BYTES_PER_TOKEN;
    journal.emit("context.compacting", { reason });
    const summary = await summarise(turn, models, { model, focus, overflowed, roomBytes });
    const changedFiles = await changedFilesOf(turn);
    turn.signal.throwIfAborted();
    const parts = { record: recordOf(journal), state: journal.state, changedFiles, summary };
    journal.append("context.compacted", {
      reason,
      beforeMessages: conversationOf(journal).messages.length,
      afterMessages: 1,
      handoff: turn.secrets.mask(handoffOf(parts, roomBytes)),
    });
    journal.append("context.updated", {
      usedTokens: sizeOf(journal).afterCompaction,
      limitTokens: models.describe(model, turn).contextWindow,
    });
  }

  const compact = (turn: Turn, model: string, reason: Reason, focus?: string) =>
    features.reduceRight(
      (inner, feature) => () => feature.aroundCompaction?.(turn, reason, inner) ?? inner(),
      () => replaceConversation(turn, model, reason, focus),
    )();

  function isNearEnd(turn: Turn, model: string): boolean {
    const { tokens, unsent, frozen, afterCompaction } = sizeOf(turn.journal);
    const limit = limitOf(turn, model);
    const gain = tokens - unsent - Math.max(frozen, afterCompaction);
    return tokens >= limit && gain >= limit * LEAST_GAIN && hasReplies(turn);
  }

  const tooLarge = ({ journal }: Turn, { reason }: ModelError) =>
    new TurnEnd({
      status: "failed",
      errorClass: "context",
      message: turnMessages.doesNotFit({ largestPart: largestPartOf(journal), reason }),
    });

  return {
    methods: {
      async "session/compact"({ sessionId, focus = "", env }, peer) {
        const session = await sessions.withEnvironment(sessionId, () => peer.environment(env));
        if (session.state.parentId) throw new OrcaError(turnMessages.subagentCompactsItself());
        if (!session.state.turn && !hasReplies(session))
          throw new OrcaError(turnMessages.nothingToCompact());
        const input = [{ type: "text" as const, text: `${COMMAND} ${focus}`.trim() }];
        return { turnId: session.enqueue({ input, source: COMPACTION }) };
      },
    },

    // A turn of its own, so that it queues, can be interrupted and outlives a crash like any other.
    async aroundTurn(turn, work) {
      if (turn.source !== COMPACTION) return work();
      const { journal, input } = turn;
      const focus = textOfInput(input).slice(COMMAND.length).trim();
      if (journal.state.turn?.requests === 0 && hasReplies(turn))
        await compact(turn, journal.state.settings.model, "manual", focus);
      return conversationOf(journal).awaitsReply ? work() : { status: "success" };
    },

    async aroundRequest(turn, route, send) {
      if (isNearEnd(turn, route.model)) await compact(turn, route.model, "auto");
      try {
        return await send(route);
      } catch (error) {
        if (!isOverflow(error)) throw error;
        const holdsEndedRequest = recordOf(turn.journal).requests.some(({ status }) => status);
        if (!hasReplies(turn) && !holdsEndedRequest) throw tooLarge(turn, error);
      }
      await compact(turn, route.model, "overflow");
      showImagesAgain(turn);
      return send(route).catch((error: unknown) => {
        throw isOverflow(error) ? tooLarge(turn, error) : error;
      });
    },
  };
}
