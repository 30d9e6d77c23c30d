// Asks the model for its own account of the conversation.
import { conversationOf } from "../../../context/conversation.ts";
import { excerptOf } from "../../../context/excerpt.ts";
import { isAboutContent } from "../../../models/errors.ts";
import type { Message, Models } from "../../../models/types.ts";
import { usageRecorder } from "../../../turn/budget.ts";
import { withFallback } from "../../../turn/fallback.ts";
import type { Turn } from "../../../turn/turn.ts";

const INSTRUCTION =
  "This conversation is about to be replaced by a summary, which you write now. Call no tool. " +
  "Orca keeps the user's requests, the plan, the names of changed files and the latest results, so do not repeat those. " +
  "Write what you would otherwise have to find out again: what is done and verified, what you learned about the code " +
  "(paths, names, commands that work), decisions and their reasons, what failed, the user's preferences, and the exact next step.";

export interface SummaryRequest {
  model: string;
  /** What the user wants kept above all. */
  focus?: string;
  /** Whether the provider has just refused the whole conversation as too long. */
  overflowed: boolean;
  roomBytes: number;
}

/**
 * The system prompt, tools, effort and messages are those of the requests before, so nearly all of
 * this one is read from the provider's cache. Calls in the reply are dropped.
 */
export async function summarise(
  turn: Turn,
  models: Models,
  { model, focus, overflowed, roomBytes }: SummaryRequest,
): Promise<string> {
  const { journal, signal } = turn;
  const { frozen = { system: "", tools: [] }, messages } = conversationOf(journal);
  const lastAccepted = messages.findLastIndex(({ role }) => role === "assistant");
  const attempts: Message[][] = [
    ...(overflowed ? [] : [messages]),
    ...(lastAccepted > 0 ? [messages.slice(0, lastAccepted)] : []),
    [{ role: "user", text: excerptOf(messages, roomBytes / 2) }],
  ];
  const text = focus
    ? `${INSTRUCTION}\nThe user asks you to keep, above all: ${focus}`
    : INSTRUCTION;
  for (const earlier of attempts) {
    try {
      const reply = await withFallback(
        models,
        turn,
        model,
        (choice) =>
          models.complete({
            ...frozen,
            messages: [...earlier, { role: "user", text }],
            ...choice,
            effort: journal.state.settings.effort,
            access: turn,
            signal,
            onUsage: usageRecorder(journal, "compaction"),
          }),
        (message) => turn.warn(message),
      );
      return turn.secrets.mask(reply.text).toWellFormed();
    } catch (error) {
      if (!isAboutContent(error)) throw error;
    }
  }
  return "";
}
