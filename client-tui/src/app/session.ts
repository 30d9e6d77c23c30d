import {
  type Client,
  type Following,
  type SessionEvent,
  type SessionState,
  type Snapshot,
  type StoredEvent,
  Transcript,
  followSession,
} from "#protocol";
import { type Line, faint } from "../text/styled.ts";
import type { Cards, Note } from "../transcript/cards.ts";
import { Viewport } from "../transcript/viewport.ts";
import { banner } from "./banner.ts";

/** Beyond this, the oldest items are dropped from memory while the user is not looking at them. */
const MAX_ITEMS = 5000;

export interface SessionListener {
  onEvent(session: OpenSession, event: SessionEvent): void;
  onLost(error: unknown): void;
}

/** The session on the screen: its state, its transcript and where that is scrolled to. */
export class OpenSession {
  state: SessionState;
  readonly transcript: Transcript<Note>;
  readonly viewport: Viewport;
  /** The events that came with the snapshot: the latest page. */
  readonly recentEvents: StoredEvent[];
  lastEventType: SessionEvent["type"] | undefined;
  private hasContent: boolean;
  private following: Following | undefined;
  private loading: Promise<void> | undefined;
  private readonly listeners = new Set<(event: SessionEvent, changesState: boolean) => unknown>();
  private readonly closing = new AbortController();

  private constructor(
    private readonly client: Client,
    snapshot: Snapshot,
    cards: Cards,
    private readonly version: string,
  ) {
    this.state = snapshot.state;
    this.recentEvents = snapshot.history.events;
    this.hasContent = this.recentEvents.some(({ type }) => !type.startsWith("session."));
    this.transcript = new Transcript<Note>(cards.shows, snapshot);
    this.viewport = new Viewport(this.transcript, cards, this.state.cwd, () => this.heading());
  }

  static async attach(
    client: Client,
    id: string,
    cards: Cards,
    version: string,
    listener: SessionListener,
  ): Promise<OpenSession> {
    let session!: OpenSession;
    const following = await followSession(client, id, {
      onSnapshot: (snapshot) => (session = new OpenSession(client, snapshot, cards, version)),
      onEvent(event, state) {
        session.receive(event, state);
        listener.onEvent(session, event);
      },
      onLost: (error) => listener.onLost(error),
    });
    session.following = following;
    return session;
  }

  get closed(): AbortSignal {
    return this.closing.signal;
  }

  /** Whether a turn is at work, or waits for an answer. */
  get isBusy(): boolean {
    return this.state.turn !== undefined && !this.state.turn.suspended;
  }

  get isUnused(): boolean {
    const { title, queue, tasks } = this.state;
    return !title && !this.hasContent && queue.length + tasks.length === 0;
  }

  /** Whether the top of what is loaded is about to come into sight. */
  get needsEarlier(): boolean {
    return this.transcript.earlierSeq !== undefined && !this.loading && this.viewport.top.index < 3;
  }

  /** Adds a card that only this terminal sees. Call the result when what it shows has changed. */
  print(note: Note): () => void {
    const item = this.transcript.addNote(note);
    this.viewport.follow();
    return () => {
      item.revision++;
    };
  }

  /** Calls `listener` whenever the state changes. Returns the function that stops. */
  onChange(listener: () => void): () => void {
    return this.onEvent((_, changesState) => changesState && listener());
  }

  /** Returns the function that stops. */
  onEvent(listener: (event: SessionEvent, changesState: boolean) => unknown): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  /** Pages in earlier events, if there are any. */
  loadEarlier(limit?: number): Promise<void> {
    const beforeSeq = this.transcript.earlierSeq;
    if (beforeSeq === undefined) return Promise.resolve();
    return (this.loading ??= this.client
      .persist("session/history", { sessionId: this.state.id, beforeSeq, limit })
      .then((page) => {
        if (beforeSeq === this.transcript.earlierSeq) this.transcript.prepend(page);
      })
      .finally(() => (this.loading = undefined)));
  }

  async loadAll(): Promise<void> {
    while (this.transcript.earlierSeq !== undefined) await this.loadEarlier(5000);
  }

  heading(): Line[] {
    if (this.transcript.earlierSeq !== undefined) return [[faint("  Earlier messages…")]];
    if (this.state.parentId) return [];
    return banner(this.version, this.state.cwd);
  }

  close(): void {
    this.following?.stop();
    this.closing.abort();
  }

  private receive(event: SessionEvent, state: SessionState): void {
    const hasChanged = state !== this.state;
    this.state = state;
    this.lastEventType = event.type;
    this.transcript.apply(event);
    for (const listener of this.listeners) listener(event, hasChanged);
    this.hasContent ||= event.type !== "session.updated";
    const isLong = this.transcript.items.length > MAX_ITEMS;
    if (isLong && event.type === "turn.completed" && !this.viewport.isScrolled)
      this.transcript.keepLast(MAX_ITEMS / 2);
  }
}
