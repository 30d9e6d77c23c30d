import { imagesOfInput } from "#protocol";
import { COMPACTION } from "../../../context/conversation.ts";
import type { Turn } from "../../../turn/turn.ts";

/** The user's images in a request that overflowed were never seen, so no summary tells of them. */
export function showImagesAgain(turn: Turn): void {
  const unseen = new Set(imagesOfInput(turn.input));
  for (const { type, payload } of turn.journal.events(turn.seq)) {
    if (type === "model.response.completed" || type === "context.setAside") unseen.clear();
    if (type === "turn.steered") for (const id of imagesOfInput(payload.input)) unseen.add(id);
    if (type === "context.noted") for (const id of payload.images ?? []) unseen.add(id);
  }
  if (unseen.size > 0)
    turn.note(COMPACTION, "The images of the user's latest request.", { images: [...unseen] });
}
