// A provider that refuses an item would refuse it in every later request, so it is set aside.
import type { Payload } from "#protocol";
import { conversationOf, hasImages } from "../../context/conversation.ts";
import { ModelError } from "../../models/errors.ts";
import type { Feature } from "../../session/feature.ts";
import type { Turn } from "../../turn/turn.ts";

type Part = Payload<"context.setAside">["part"];

/** Providers do not say which item they mean, so the likeliest go first. */
function suspectIn({ journal }: Turn, { reason }: ModelError, tried: Set<Part>): Part {
  const { unanswered, messages } = conversationOf(journal);
  if ((/image/i.test(reason) ? messages : unanswered).some(hasImages)) return "images";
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
        if (!(error instanceof ModelError) || error.kind !== "refused_item") throw error;
        const part = suspectIn(turn, error, tried);
        tried.add(part);
        turn.journal.append("context.setAside", { part, reason: turn.secrets.mask(error.reason) });
        if (part === "prompt") {
          const advice = "The prompt was set aside. Reword it, rewind, or choose another model.";
          throw new ModelError("other", error.reason, advice);
        }
      }
    }
  },
});
