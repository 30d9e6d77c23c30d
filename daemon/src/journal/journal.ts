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

type Outgoing =
  | { event: StoredEvent; state: SessionState; isCopy?: boolean }
  | { event: LiveEvent };

/** No screen shows a reply's pieces faster than this, and each one wakes every client. */
const DELTA_GAP_MS = 16;

const noPartial = () => ({ turnId: "", text: "", reasoning: "" });

export class Journal {
  readonly published: Published;
  /** Hears stored events after their commit, and live ones in their place among them. */
  readonly listeners = new Listeners<[SessionEvent]>();
  /** Hears each event as it is appended, so that what it writes commits with that event. */
  readonly onAppend = new Listeners<[StoredEvent]>();
  /** Set when the session is deleted: late work may still append, and nothing is kept. */
  isClosed = false;
  private outbox: Outgoing[] = [];
  private committedSeq: number;
  private deltaSentAt = -Infinity;
  private readonly projections = new Map<Projection<unknown>, unknown>();

  constructor(
    private readonly store: JournalStore,
    public state: SessionState,
    public seq: number,
  ) {
    this.published = { seq, state, partial: noPartial() };
    this.committedSeq = seq;
  }

  /** Stores the first events of a new session, which add up to `state`. */
  static begin(store: JournalStore, state: SessionState, events: StoredEvent[]): Journal {
    const journal = new Journal(store, state, events.length);
    journal.published.seq = journal.committedSeq = 0;
    for (const event of events) {
      if (event.seq < events.length) store.copy(event, state.id);
      else store.write(event, state);
      journal.outbox.push({ event, state, isCopy: event.seq < events.length });
    }
    journal.publishOnceCommitted();
    return journal;
  }

  close(): void {
    this.isClosed = true;
  }

  append<Type extends StoredType>(type: Type, payload: Payload<Type>): StoredEvent<Type> {
    const event = { seq: this.seq + 1, at: Date.now(), type, payload } as StoredEvent;
    if (this.isClosed) return event as StoredEvent<Type>;
    this.seq = event.seq;
    this.state = nextState(this.state, event);
    if (event.type === "conversation.rewound") this.projections.clear();
    for (const [projection, value] of this.projections) projection.apply(value, event);

    this.store.write(event, this.state);
    this.outbox.push({ event, state: this.state });
    this.publishOnceCommitted();
    this.onAppend.call(event);
    return event as StoredEvent<Type>;
  }

  /** Sends a live event. Deltas that arrive close together go out as one. */
  emit<Type extends LiveType>(type: Type, payload: Payload<Type>): void {
    const event = { type, payload } as LiveEvent;
    const last = this.outbox.at(-1)?.event;
    if (last && isReplyDelta(last) && isReplyDelta(event) && last.type === event.type) {
      last.payload.text += event.payload.text;
    } else if (this.outbox.push({ event }) === 1) {
      const waitMs = isReplyDelta(event) ? this.deltaSentAt + DELTA_GAP_MS - performance.now() : 0;
      if (waitMs > 0) setTimeout(() => this.publish(), waitMs);
      else queueMicrotask(() => this.publish());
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

  private publishOnceCommitted(): void {
    const { seq } = this;
    void this.store.committed().then(() => {
      this.committedSeq = seq;
      this.publish();
    });
  }

  private publish(): void {
    for (let next; (next = this.outbox[0]) && (next.event.seq ?? 0) <= this.committedSeq;) {
      this.outbox.shift();
      const { published } = this;
      if ("state" in next) {
        [published.seq, published.state] = [next.event.seq, next.state];
        if (voidsPartialReply(next.event)) published.partial = noPartial();
        if (next.isCopy) continue;
      } else if (isReplyDelta(next.event)) {
        const field = next.event.type === "assistant.message.delta" ? "text" : "reasoning";
        published.partial[field] += next.event.payload.text;
        published.partial.turnId = next.event.payload.turnId;
        this.deltaSentAt = performance.now();
      }
      this.listeners.call(next.event);
    }
  }
}

const isReplyDelta = (event: SessionEvent) =>
  event.type === "assistant.message.delta" || event.type === "assistant.reasoning.delta";
