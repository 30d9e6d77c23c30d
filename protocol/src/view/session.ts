import type { Client } from "../client/client.ts";
import { type SessionObserver, followSession } from "../client/follow.ts";
import { activities } from "../messages/common/activity.ts";
import type { SessionEvent, StoredEvent } from "../wire/events/index.ts";
import type { Snapshot } from "../wire/methods/session.ts";
import type { SessionState } from "../wire/shapes.ts";
import { AgentTracker } from "./agents.ts";
import { toolTitle } from "./calls.ts";
import { Transcript } from "./transcript.ts";

type Listener = (event: SessionEvent, changesState: boolean) => unknown;

/** A session on show: its state, its transcript and its subagents, kept up to date. */
export class SessionView<Note = never> {
  state: SessionState;
  readonly transcript: Transcript<Note>;
  readonly agents = new AgentTracker();
  private lastEventType: SessionEvent["type"] | undefined;
  private hasContent: boolean;
  private loading: Promise<void> | undefined;
  private readonly listeners = new Set<Listener>();
  private readonly closing = new AbortController();

  /** `shows` is that of `Transcript`. */
  constructor(
    private readonly client: Client,
    snapshot: Snapshot,
    shows: (event: StoredEvent) => boolean,
  ) {
    this.state = snapshot.state;
    this.hasContent = snapshot.history.events.some(({ type }) => !type.startsWith("session."));
    this.transcript = new Transcript<Note>(shows, snapshot);
  }

  /** Follows a session until the view that `make` gives is closed. */
  static async open<Note, View extends SessionView<Note>>(
    client: Client,
    sessionId: string,
    make: (snapshot: Snapshot) => View & SessionView<Note>,
    onLost: SessionObserver["onLost"],
  ): Promise<View> {
    let view!: View;
    const following = await followSession(client, sessionId, {
      onSnapshot: (snapshot) => (view = make(snapshot)),
      onEvent: (event, state) => view.receive(event, state),
      onLost,
    });
    view.closed.addEventListener("abort", () => following.stop());
    return view;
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

  get canLoadEarlier(): boolean {
    return this.transcript.earlierSeq !== undefined && !this.loading;
  }

  /** What the running turn is doing, in a few words. */
  get activity(): string {
    const { lastEventType, state } = this;
    if (lastEventType === "provider.queued") return activities.queued();
    if (lastEventType === "context.compacting") return activities.compacting();
    if (lastEventType === "verification.started") return activities.verifying();
    const last = this.transcript.items.at(-1);
    if (last?.kind === "call" && last.phase === "running")
      return last.request.action === "agent"
        ? activities.waitingForAgents()
        : activities.running({ tool: toolTitle(last.request.name) });
    if (last?.kind === "reasoning" && last.isStreaming) return activities.thinking();
    return (
      state.plan?.plan.find(({ status }) => status === "in_progress")?.step ?? activities.working()
    );
  }

  /** Calls `listener` whenever the state changes. Returns the function that stops. */
  onChange(listener: () => void): () => void {
    return this.onEvent((_, changesState) => changesState && listener());
  }

  /** Returns the function that stops. */
  onEvent(listener: Listener): () => void {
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

  /** Finds the subagents that were at work before the view opened. */
  async loadAgents(): Promise<void> {
    const { id: sessionId, tasks } = this.state;
    if (tasks.some(({ type }) => type !== "command"))
      await this.agents.add(this.client.persist("subagent/list", { sessionId }));
  }

  close(): void {
    this.closing.abort();
  }

  protected receive(event: SessionEvent, state: SessionState): void {
    const hasChanged = state !== this.state;
    this.state = state;
    // A request on the side, as for memory, may be paid for at any moment.
    if (event.type !== "usage.updated") this.lastEventType = event.type;
    this.hasContent ||= event.type !== "session.updated";
    this.transcript.apply(event);
    this.agents.apply(event, state.cwd);
    for (const listener of this.listeners) listener(event, hasChanged);
  }
}
