// Brings the index up to the journals, off the path of any turn.
import { setImmediate as letOthersRun } from "node:timers/promises";
import { oneAtATime } from "../../../base/async.ts";
import type { JournalStore } from "../../../journal/journal-store.ts";
import type { Store } from "../../../store/store.ts";
import { type Passage, passageOf } from "./passages.ts";
import type { TermIndex } from "./term-index.ts";

const DOCUMENT_LENGTH = 20_000;
const EVENTS_AT_A_TIME = 400;
/** A commit with more new terms than this would hold up the events of other sessions. */
const WRITES_PER_COMMIT = 2000;

export class Indexer {
  /** The last `seq` of each session that the index covers. */
  private readonly cursors;
  /** The sessions that may have more. */
  private readonly behind;

  constructor(
    private readonly store: Store,
    private readonly journals: JournalStore,
    private readonly index: TermIndex,
  ) {
    this.cursors = store.table<number>("search-cursors");
    this.behind = store.table<true>("search-behind");
  }

  markBehind(sessionId: string): void {
    if (!this.behind.get([sessionId])) this.behind.put([sessionId], true);
  }

  /** A running turn that `sparesRunning` leaves out is not slowed by its own indexing. */
  catchUp({ sparesRunning = false } = {}): Promise<void> {
    return this.exclusively(async () => {
      let committedAt = this.store.writeCount;
      for (const sessionId of Array.from(this.behind.range(), ({ key }) => String(key[0]))) {
        if (sparesRunning && this.journals.summary(sessionId)?.status === "running") continue;
        const head = this.journals.headOf(sessionId);
        await this.store.committedOrFailed();
        while (this.addNextDocument(sessionId, head)) {
          await letOthersRun();
          if (this.store.writeCount - committedAt < WRITES_PER_COMMIT) continue;
          await this.store.committedOrFailed();
          committedAt = this.store.writeCount;
        }
        // A running turn is not marked again at each step, so it stays marked until it ends.
        const { status = "idle" } = this.journals.summary(sessionId) ?? {};
        if (status === "idle" && head === this.journals.headOf(sessionId))
          this.behind.remove([sessionId]);
      }
      await this.store.committedOrFailed();
    });
  }

  forget(sessionId: string): Promise<void> {
    return this.exclusively(async () => {
      let committedAt = this.store.writeCount;
      for (const _ of this.index.remove(sessionId)) {
        if (this.store.writeCount - committedAt < WRITES_PER_COMMIT) continue;
        await this.store.committedOrFailed();
        committedAt = this.store.writeCount;
      }
      this.cursors.remove([sessionId]);
      this.behind.remove([sessionId]);
    });
  }

  private exclusively(work: () => Promise<void>): Promise<void> {
    return oneAtATime("search index", () => this.store.committedOrFailed().then(work));
  }

  /** Returns whether there is more. */
  private addNextDocument(sessionId: string, head: number): boolean {
    let seq = this.cursors.get([sessionId]) ?? 0;
    if (seq >= head) return false;
    const passages: Passage[] = [];
    let length = 0;
    for (const event of this.journals.read(
      sessionId,
      seq,
      Math.min(head, seq + EVENTS_AT_A_TIME),
    )) {
      seq = event.seq;
      const passage = passageOf(event);
      if (passage) passages.push(passage);
      length += passage?.text.length ?? 0;
      if (event.type === "turn.completed" || length > DOCUMENT_LENGTH) break;
    }
    if (passages.length > 0) this.index.add(sessionId, passages);
    this.cursors.put([sessionId], seq);
    return true;
  }
}
