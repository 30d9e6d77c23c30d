// A session's events. An append takes effect in memory at once, and reaches clients once stored.
import {
  type LiveEvent,
  type LiveType,
  type Payload,
  type SessionEvent,
  type SessionState,
  type StoredEvent,
  type StoredType,
  isRewound,
  nextState,
  voidsPartialReply,
} from "#protocol";
import { Listeners } from "../base/async.ts";
import type { JournalStore } from "./journal-store.ts";

/** A value that is folded from the conversation's events when first asked for, then kept current. */
export interface Projection<Value> {
  initial(): Value;
  apply(value: Value, event: StoredEvent): void;
}

/** What clients have been told. It trails the journal by the commit in flight. */
export interface Published {
  seq: number;
  state: SessionState;
  /** The reply that is streaming. A new reply gets a new object. */
  partial: { turnId: string; text: string; reasoning: string };
}

type Outgoing = { event: StoredEvent; state: SessionState } | { event: LiveEvent };

const noPartial = () => ({ turnId: "", text: "", reasoning: "" });

export class Journal {
  readonly published: Published;
  /** Hears stored events after their commit, and live ones in their place among them. */
  readonly listeners = new Listeners<[SessionEvent]>();
  private outbox: Outgoing[] = [];
  private committedSeq: number;
  private readonly projections = new Map<Projection<unknown>, unknown>();

  constructor(
    private readonly store: JournalStore,
    public state: SessionState,
    public seq: number,
  ) {
    this.published = { seq, state, partial: noPartial() };
    this.committedSeq = seq;
  }

  append<Type extends StoredType>(type: Type, payload: Payload<Type>): StoredEvent<Type> {
    const event = { seq: this.seq + 1, at: Date.now(), type, payload } as StoredEvent;
    this.seq = event.seq;
    this.state = nextState(this.state, event);
    if (event.type === "conversation.rewound") this.projections.clear();
    for (const [projection, value] of this.projections) projection.apply(value, event);

    this.store.write(event, this.state);
    this.outbox.push({ event, state: this.state });
    void this.committed().then(() => {
      this.committedSeq = event.seq;
      this.publish();
    });
    return event as StoredEvent<Type>;
  }

  /** Sends a live event. Deltas that arrive together go out as one. */
  emit<Type extends LiveType>(type: Type, payload: Payload<Type>): void {
    const event = { type, payload } as LiveEvent;
    const last = this.outbox.at(-1)?.event;
    if (last && isReplyDelta(last) && isReplyDelta(event) && last.type === event.type) {
      last.payload.text += event.payload.text;
    } else if (this.outbox.push({ event }) === 1) {
      queueMicrotask(() => this.publish());
    }
  }

  /** Await this before any effect that the journal must know of. */
  committed(): Promise<void> {
    return this.store.committed();
  }

  /** Every event after `afterSeq`, rewound and not yet committed ones included. */
  *events(afterSeq = 0): Generator<StoredEvent> {
    yield* this.store.read(this.state.id, afterSeq, this.published.seq);
    for (const { event } of this.outbox)
      if (event.seq !== undefined && event.seq > afterSeq) yield event;
  }

  /** The events after `afterSeq` that no rewind has taken back. */
  *conversationEvents(afterSeq = 0): Generator<StoredEvent> {
    for (const event of this.events(afterSeq)) if (!isRewound(this.state, event.seq)) yield event;
  }

  project<Value>(projection: Projection<Value>): Value {
    if (!this.projections.has(projection)) {
      const value = projection.initial();
      for (const event of this.conversationEvents()) projection.apply(value, event);
      this.projections.set(projection, value);
    }
    return this.projections.get(projection) as Value;
  }

  private publish(): void {
    for (let next; (next = this.outbox[0]) && (next.event.seq ?? 0) <= this.committedSeq;) {
      this.outbox.shift();
      const { published } = this;
      if ("state" in next) {
        [published.seq, published.state] = [next.event.seq, next.state];
        if (voidsPartialReply(next.event)) published.partial = noPartial();
      } else if (isReplyDelta(next.event)) {
        const field = next.event.type === "assistant.message.delta" ? "text" : "reasoning";
        published.partial[field] += next.event.payload.text;
        published.partial.turnId = next.event.payload.turnId;
      }
      this.listeners.call(next.event);
    }
  }
}

const isReplyDelta = (event: SessionEvent) =>
  event.type === "assistant.message.delta" || event.type === "assistant.reasoning.delta";
