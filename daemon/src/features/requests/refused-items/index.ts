// A provider that refuses an item would refuse it in every later request, so it is set aside.
import type { Payload } from "#protocol";
import { modelMessages } from "#protocol/messages/daemon/models";
import { conversationOf, hasImages } from "../../../context/conversation.ts";
import { ModelError } from "../../../models/errors.ts";
import type { Feature } from "../../../session/feature.ts";
import type { Turn } from "../../../turn/turn.ts";

type Part = Payload<"context.setAside">["part"];

/** Providers do not say which item they mean, so the likeliest go first. */
function suspectIn(
  { journal }: Turn,
  { kind, details }: ModelError,
  tried: Set<Part>,
): Part | undefined {
  const { unanswered, messages } = conversationOf(journal);
  const isRefusal = kind === "refused_item" || kind === "other";
  if (isRefusal && details.blamesImages && messages.some(hasImages)) return "images";
  if (kind !== "refused_item") return undefined;
  if (unanswered.some(hasImages)) return "images";
  const hasResults = unanswered.some(({ role }) => role === "tool");
  return hasResults && !tried.has("results") ? "results" : "prompt";
}

export const refusedItems = (): Feature => ({
  async aroundRequest(turn, route, send) {
    const tried = new Set<Part>();
    for (;;) {
      try {
        return await send(route);
      } catch (error) {
        if (!(error instanceof ModelError)) throw error;
        const part = suspectIn(turn, error, tried);
        if (!part) throw error;
        tried.add(part);
        turn.journal.append("context.setAside", {
          part,
          reason: turn.secrets.maskPhrase(error.reason),
        });
        if (part === "prompt") {
          const advice = modelMessages.promptSetAside();
          throw new ModelError("refused_item", error.reason, advice);
        }
      }
    }
  },
});
