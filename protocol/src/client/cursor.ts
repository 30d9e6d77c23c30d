import type { SessionEvent } from "../wire/events/index.ts";
import { voidsPartialReply } from "../view/state.ts";

/** How far a client has read a session, so that attaching again repeats nothing. */
export class EventCursor {
  private readonly seen: Record<"assistant.message.delta" | "assistant.reasoning.delta", number>;

  constructor(
    /** The `afterSeq` to attach with. */
    public seq: number,
    partial = { text: "", reasoning: "" },
  ) {
    this.seen = {
      "assistant.message.delta": partial.text.length,
      "assistant.reasoning.delta": partial.reasoning.length,
    };
  }

  isBefore({ seq, seen }: EventCursor): boolean {
    if (this.seq !== seq) return this.seq < seq;
    const types = Object.keys(seen) as (keyof typeof seen)[];
    return types.some((type) => this.seen[type] < seen[type]);
  }

  /** Moves past the event, and returns what is new in it. */
  unseen(event: SessionEvent): SessionEvent | undefined {
    const { seen } = this;
    if (event.seq !== undefined) {
      if (event.seq <= this.seq) return undefined;
      this.seq = event.seq;
      if (voidsPartialReply(event))
        seen["assistant.message.delta"] = seen["assistant.reasoning.delta"] = 0;
      return event;
    }
    if (event.type !== "assistant.message.delta" && event.type !== "assistant.reasoning.delta")
      return event;
    // After a reconnection the daemon sends the reply from its start.
    const offset = seen[event.type];
    const text = event.payload.text.slice(Math.max(0, offset - event.payload.offset));
    seen[event.type] += text.length;
    return text ? { type: event.type, payload: { ...event.payload, text, offset } } : undefined;
  }
}
