// The stored events of all sessions. A long journal is copied and removed over many commits.
import { ErrorCode, OrcaError, type SessionState, type StoredEvent } from "#protocol";
import { storageMessages } from "#protocol/messages/daemon/storage";
import { visitSlice } from "../base/steps.ts";
import type { Store } from "../store/store.ts";

export class EventRows {
  private readonly events;
  /** The ids whose rows are no session's: a fork that is being copied, or a deleted session. */
  private readonly ownerless;

  constructor(private readonly store: Store) {
    this.events = store.table<StoredEvent>("events");
    this.ownerless = store.table<string>("ownerless-events");
  }

  add(id: string, event: StoredEvent): void {
    this.events.put([id, event.seq], event);
  }

  remove(id: string, { seq }: StoredEvent): void {
    this.events.remove([id, seq]);
  }

  /** The events after `afterSeq`, up to `lastSeq`. */
  *read(id: string, afterSeq: number, lastSeq: number): Generator<StoredEvent> {
    let seq = afterSeq;
    if (seq >= lastSeq) return;
    for (const { value } of this.events.range({
      prefix: [id],
      from: [id, seq + 1],
      limit: lastSeq - seq,
    })) {
      if (value.seq !== seq + 1) break;
      seq = value.seq;
      yield value;
    }
    // A range lacks the events that wait for their commit, though the session's head counts them.
    while (seq < lastSeq) {
      const event = this.events.get([id, ++seq]);
      if (event) {
        yield event;
        continue;
      }
      const message = storageMessages.damaged({ id, seq });
      this.store.isSuspect = true;
      throw new OrcaError(message, ErrorCode.storage);
    }
  }

  /** From `seq` back to the first event. It leaps over what was `rewound`, unread. */
  *backFrom(id: string, seq: number, rewound: SessionState["rewound"]): Generator<StoredEvent> {
    for (const { value } of this.events.range({ prefix: [id], from: [id, seq], reverse: true })) {
      const gap = rewound.find(({ after, before }) => value.seq > after && value.seq < before);
      if (gap) return yield* this.backFrom(id, gap.after, rewound);
      yield value;
    }
  }

  /** Those of every session, in order. */
  *all(): Generator<{ id: string; event: StoredEvent }> {
    const ownerless = new Set(this.ownerlessIds());
    for (const { key, value: event } of this.events.range())
      if (!ownerless.has(String(key[0]))) yield { id: String(key[0]), event };
  }

  /** The copy is ownerless until it is claimed, so a crash leaves no half of a session. */
  async copy(sourceId: string, id: string, lastSeq: number): Promise<void> {
    this.disown(id);
    let seq = 0;
    const add = (event: StoredEvent) => {
      this.add(id, event);
      seq = event.seq;
    };
    do {
      visitSlice(this.read(sourceId, seq, lastSeq), add);
      await this.store.committedOrFailed();
    } while (seq < lastSeq);
  }

  claim(id: string): void {
    this.ownerless.remove([id]);
  }

  disown(id: string): void {
    this.ownerless.put([id], id);
  }

  /** Removes the rows of an id that was disowned. */
  async sweep(id: string): Promise<void> {
    const remove = ({ value }: { value: StoredEvent }) => this.remove(id, value);
    while (visitSlice(this.events.range({ prefix: [id] }), remove))
      await this.store.committedOrFailed();
    this.ownerless.remove([id]);
  }

  /** At a daemon's start: removes what a crash left of a fork or a deletion. */
  async sweepLeftovers(): Promise<void> {
    for (const id of this.ownerlessIds()) await this.sweep(id);
  }

  private ownerlessIds(): string[] {
    return Array.from(this.ownerless.range(), ({ value }) => value);
  }
}
