// Brings one client from a `seq` up to date with a session, then keeps it there.
import type { SessionEvent } from "#protocol";
import { yieldIfBusy } from "../base/steps.ts";
import type { Journal, Published } from "../journal/journal.ts";
import type { ClientPeer } from "./peer.ts";

/** The part of the streaming reply that the client already has. */
export interface SeenPartial {
  of: Published["partial"];
  text: number;
  reasoning: number;
}

/** Returns the function that ends the subscription. */
export function subscribe(
  peer: ClientPeer,
  journal: Journal,
  afterSeq: number,
  seen?: SeenPartial,
): () => void {
  const sessionId = journal.state.id;
  const send = (event: SessionEvent) => peer.notify("session/event", { sessionId, ...event });
  let isActive = true;
  let stopListening: (() => void) | undefined;

  async function catchUp(): Promise<void> {
    let cursor = afterSeq;
    while (isActive && cursor < journal.published.seq) {
      for (const event of journal.events(cursor)) {
        if (event.seq > journal.published.seq || peer.isBackedUp) break;
        send(event);
        cursor = event.seq;
      }
      await peer.drained();
      await yieldIfBusy();
    }
    if (!isActive) return;

    const { partial } = journal.published;
    const { text, reasoning } = seen?.of === partial ? seen : { text: 0, reasoning: 0 };
    const sendRest = (
      type: "assistant.message.delta" | "assistant.reasoning.delta",
      all: string,
      offset: number,
    ) => {
      if (all.length > offset)
        send({ type, payload: { turnId: partial.turnId, text: all.slice(offset), offset } });
    };
    sendRest("assistant.reasoning.delta", partial.reasoning, reasoning);
    sendRest("assistant.message.delta", partial.text, text);
    stopListening = journal.listeners.add(send);
  }

  // After the answer to `session/attach` has been written.
  setImmediate(() => void catchUp().catch((error: unknown) => peer.drop(error)));
  return () => {
    isActive = false;
    stopListening?.();
  };
}
