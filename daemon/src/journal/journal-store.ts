// How journals lie in the store: the events, and the records that are derived from them.
import {
  ErrorCode,
  type HistoryPage,
  OrcaError,
  type Params,
  type Result,
  type SessionState,
  type SessionSummary,
  type StoredEvent,
  initialState,
  nextState,
} from "#protocol";
import { sessionMessages } from "#protocol/messages/daemon/sessions";
import type { Store } from "../store/store.ts";
import { EventRows } from "./event-rows.ts";
import { changesSummary, listEntries, listKey, summarise } from "./summary.ts";

/** Raise it when the reducer changes: older checkpoints are then rebuilt from their events. */
const CHECKPOINT_VERSION = 1;
/** A session that is never idle would otherwise be loaded from all the events of its turn. */
const CHECKPOINT_EVERY = 1000;
const MAX_PAGE_BYTES = 2 * 1024 * 1024;
const AMBIGUOUS_SHOWN = 3;

interface Checkpoint {
  version: number;
  seq: number;
  state: SessionState;
}

export class JournalStore {
  readonly rows: EventRows;
  /** The last `seq` of each session. Damage can make lmdb skip rows silently; this shows it. */
  private readonly heads;
  private readonly checkpoints;
  private readonly summaries;
  private readonly lists;
  private readonly busy;
  private readonly proposing;
  private readonly turnsByKey;

  constructor(private readonly store: Store) {
    this.rows = new EventRows(store);
    this.heads = store.table<number>("heads");
    this.checkpoints = store.table<Checkpoint>("checkpoints");
    this.summaries = store.table<SessionSummary>("sessions");
    this.lists = store.table<string>("session-lists");
    this.busy = store.table<string>("busy-sessions");
    this.proposing = store.table<string>("proposing-sessions");
    this.turnsByKey = store.table<string>("idempotency-keys");
  }

  committed(): Promise<void> {
    return this.store.committed();
  }

  /** Stores an event, given the state that it leads to. */
  write(event: StoredEvent, state: SessionState): void {
    this.rows.add(state.id, event);
    this.heads.put([state.id], event.seq);
    if (changesSummary(event)) this.derive(event, state);
    if (event.seq % CHECKPOINT_EVERY === 0) this.checkpoint(event, state);
  }

  private derive(event: StoredEvent, state: SessionState): void {
    const { id } = state;
    // A move is no use of a session, and must not change which one is the latest.
    const usedAt = event.type === "session.moved" ? this.summary(id)?.updatedAt : undefined;
    const summary = summarise(state, usedAt ?? event.at);
    this.unlist(id);
    this.summaries.put([id], summary);
    for (const key of listEntries(summary)) this.lists.put(key, id);
    if (summary.proposalId) this.proposing.put([id], id);
    if (summary.status !== "idle") this.busy.put([id], id);
    else this.checkpoint(event, state);
  }

  private checkpoint({ seq }: StoredEvent, state: SessionState): void {
    this.checkpoints.put([state.id], { version: CHECKPOINT_VERSION, seq, state });
  }

  /** The events after `afterSeq`, up to `lastSeq`. */
  read(id: string, afterSeq: number, lastSeq: number): Generator<StoredEvent> {
    return this.rows.read(id, afterSeq, lastSeq);
  }

  /** Costs the events since the last checkpoint, however long the session is. */
  load(id: string): { state: SessionState; seq: number } {
    const seq = this.heads.get([id]);
    if (seq === undefined) throw noSuchSession(id);
    const saved = this.checkpoints.get([id]);
    const checkpoint = saved?.version === CHECKPOINT_VERSION ? saved : undefined;
    let state = checkpoint?.state;
    for (const event of this.read(id, checkpoint?.seq ?? 0, seq)) {
      if (event.type === "session.created") state = initialState(id, event);
      else state &&= nextState(state, event);
    }
    if (!state) throw noSuchSession(id);
    return { state, seq };
  }

  /** The last `limit` events of the conversation before `beforeSeq`, or as many as fit a frame. */
  history(state: SessionState, beforeSeq: number, limit: number): HistoryPage {
    const events: StoredEvent[] = [];
    let bytes = 0;
    for (const event of this.rows.backFrom(state.id, beforeSeq - 1, state.rewound)) {
      bytes += Buffer.byteLength(JSON.stringify(event));
      if (events.length === limit || (events.length > 0 && bytes > MAX_PAGE_BYTES))
        return { events: events.reverse(), nextBeforeSeq: event.seq + 1 };
      events.push(event);
    }
    return { events: events.reverse() };
  }

  /** The `seq` of a session's last event; 0 if there is no such session. */
  headOf(id: string): number {
    return this.heads.get([id]) ?? 0;
  }

  summary(id: string): SessionSummary | undefined {
    return this.summaries.get([id]);
  }

  findExact(id: string): SessionSummary {
    const summary = this.summary(id);
    if (!summary) throw noSuchSession(id);
    return summary;
  }

  turnWithKey(sessionId: string, key: string): string | undefined {
    return this.turnsByKey.get([sessionId, key]);
  }

  /** Starts a turn, unless one was started under the same key: then returns that one's id. */
  once(sessionId: string, key: string | undefined, startTurn: () => string): string {
    if (key === undefined) return startTurn();
    const turnId = this.turnWithKey(sessionId, key) ?? startTurn();
    this.turnsByKey.put([sessionId, key], turnId);
    return turnId;
  }

  findByPrefix(prefix: string): SessionSummary {
    const matches = [...this.summaries.range({ from: [prefix], limit: AMBIGUOUS_SHOWN })]
      .map(({ value }) => value)
      .filter(({ id }) => prefix && id.startsWith(prefix));
    if (matches.length > 1) {
      const ids = matches.map(({ id }) => id).join(", ");
      throw new OrcaError(sessionMessages.ambiguousId({ prefix, ids }));
    }
    if (!matches[0]) throw noSuchSession(prefix);
    return matches[0];
  }

  list({
    cwd,
    archived = false,
    limit = 100,
    cursor,
  }: Params<"session/list">): Result<"session/list"> {
    const prefix = listKey(cwd, archived);
    const [updatedAt, id = ""] = cursor?.split(":") ?? [];
    const from = cursor ? [...prefix, Number(updatedAt), id] : undefined;
    const sessions = [
      ...this.lists.range({ prefix, from, reverse: true, limit: limit + 1 }),
    ].flatMap(({ value }) => this.summary(value) ?? []);
    const [next] = sessions.splice(limit);
    return { sessions, nextCursor: next && `${next.updatedAt}:${next.id}` };
  }

  /** The one that was used last. A run on a schedule is not what a user means by that. */
  latest(cwd: string | undefined): SessionSummary | undefined {
    for (const { value } of this.lists.range({ prefix: listKey(cwd, false), reverse: true })) {
      const summary = this.summary(value);
      if (summary && !summary.scheduled) return summary;
    }
    return this.list({ cwd, limit: 1 }).sessions[0];
  }

  /** Subagents' sessions too. It reads every summary. */
  inWorkspace(workspace: string): SessionSummary[] {
    const all = [...this.summaries.range()].map(({ value }) => value);
    return all.filter((summary) => summary.workspace === workspace);
  }

  /** The sessions that are not idle. */
  busySessions(): SessionSummary[] {
    return [...this.busy.range()].flatMap(({ value }) => this.summary(value) ?? []);
  }

  /** The sessions whose plan awaits approval. */
  proposingSessions(): SessionSummary[] {
    return [...this.proposing.range()].flatMap(({ value }) => this.summary(value) ?? []);
  }

  /** After a salvage: cuts each journal at its first gap, and derives every other record again. */
  rebuild(): { whole: number; shortened: number } {
    for (const table of [this.checkpoints, this.summaries, this.lists, this.busy, this.proposing])
      table.removeAll([]);
    const formerHeads = new Map([...this.heads.range()].map(({ key, value }) => [key[0], value]));
    this.heads.removeAll([]);
    const saved = new Map<string, { state: SessionState; last: StoredEvent }>();
    for (const { id, event } of this.rows.all()) {
      const { state, last } = saved.get(id) ?? {};
      if (event.type === "session.created")
        saved.set(id, { state: initialState(id, event), last: event });
      else if (state && last?.seq === event.seq - 1)
        saved.set(id, { state: nextState(state, event), last: event });
      else this.rows.remove(id, event);
    }
    let whole = 0;
    for (const [id, { state, last }] of saved) {
      this.heads.put([id], last.seq);
      if (!state.parentId || saved.has(state.parentId)) this.derive(last, state);
      if (formerHeads.get(id) === last.seq) whole++;
    }
    return { whole, shortened: saved.size - whole };
  }

  /** The session is gone at once. Its events follow, with `rows.sweep`. */
  delete(id: string): void {
    this.unlist(id);
    this.rows.disown(id);
    this.turnsByKey.removeAll([id]);
    for (const table of [this.heads, this.checkpoints, this.summaries]) table.remove([id]);
  }

  private unlist(id: string): void {
    const summary = this.summary(id);
    for (const key of summary ? listEntries(summary) : []) this.lists.remove(key);
    this.busy.remove([id]);
    if (summary?.proposalId) this.proposing.remove([id]);
  }
}

const noSuchSession = (id: string) =>
  new OrcaError(sessionMessages.notFound({ id: id.slice(0, 80) }), ErrorCode.notFound);
