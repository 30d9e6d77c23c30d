// A session's events. An append takes effect in memory at once, and reaches clients once stored.
import { setImmediate as nextTick } from "node:timers/promises";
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
import { visitSlice } from "../base/steps.ts";
import { type Worded, withWordings } from "../base/wordings.ts";
import type { JournalStore } from "./journal-store.ts";
import { type Projection, allProjections } from "./projection.ts";

/** What clients have been told. It trails the journal by the commit in flight. */
export interface Published {
  seq: number;
  state: SessionState;
  /** The reply that is streaming. A new reply gets a new object. */
  partial: { turnId: string; text: string; reasoning: string };
}

type Outgoing = { event: StoredEvent; state: SessionState } | { event: LiveEvent };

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
  private preparing?: Promise<void>;

  constructor(
    private readonly store: JournalStore,
    public state: SessionState,
    public seq: number,
  ) {
    this.published = { seq, state, partial: noPartial() };
    this.committedSeq = seq;
  }

  /** Stores the first event that is a new session's own, which leads to `state`. */
  static begin(store: JournalStore, state: SessionState, event: StoredEvent): Journal {
    const journal = new Journal(store, state, event.seq);
    journal.published.seq = journal.committedSeq = event.seq - 1;
    store.write(event, state);
    journal.outbox.push({ event, state });
    journal.publishOnceCommitted();
    return journal;
  }

  close(): void {
    this.isClosed = true;
  }

  append<Type extends StoredType>(type: Type, given: Worded<Payload<Type>>): StoredEvent<Type> {
    const payload = withWordings<Payload<Type>>(given);
    const event = { seq: this.seq + 1, at: Date.now(), type, payload } as StoredEvent;
    if (this.isClosed) return event as StoredEvent<Type>;
    this.seq = event.seq;
    this.state = nextState(this.state, event);
    for (const [projection, value] of this.projections) {
      const isVoid = event.type === "conversation.rewound" && !projection.seesRewound;
      if (isVoid) this.projections.delete(projection);
      else projection.apply(value, event);
    }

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

  /** Visits `events(afterSeq)` in slices, between which other sessions run. */
  async scan(visit: (event: StoredEvent) => void, afterSeq = 0): Promise<void> {
    let seq = afterSeq;
    const advance = (event: StoredEvent) => {
      visit(event);
      seq = event.seq;
    };
    while (!this.isClosed && visitSlice(this.events(seq), advance)) await nextTick();
  }

  /** Reads the whole journal at once, unless the value is current or `prepare` has been awaited. */
  project<Value>(projection: Projection<Value>): Value {
    if (!this.projections.has(projection)) this.fold([projection]).finish();
    return this.projections.get(projection) as Value;
  }

  /** Folds every projection that is not current, in slices. */
  async prepare(): Promise<void> {
    while (!this.isClosed) {
      const missing = allProjections.filter((projection) => !this.projections.has(projection));
      if (missing.length === 0) return;
      await (this.preparing ??= this.foldInSlices(missing).finally(() => delete this.preparing));
    }
  }

  private async foldInSlices(projections: Projection<unknown>[]): Promise<void> {
    const { rewound } = this.state;
    const { apply, finish } = this.fold(projections);
    await this.scan(apply);
    // A rewind in the meantime has taken back events that were folded.
    if (!this.isClosed && this.state.rewound === rewound) finish();
  }

  private fold(projections: Projection<unknown>[]) {
    const folds = projections.map((projection) => ({ projection, value: projection.initial() }));
    let seq = 0;
    const apply = (event: StoredEvent) => {
      const counts = !isRewound(this.state, event.seq);
      for (const { projection, value } of folds)
        if (counts || projection.seesRewound) projection.apply(value, event);
      seq = event.seq;
    };
    const finish = () => {
      for (const event of this.events(seq)) apply(event);
      for (const { projection, value } of folds)
        if (!this.projections.has(projection)) this.projections.set(projection, value);
    };
    return { apply, finish };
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
