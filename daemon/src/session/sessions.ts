// All sessions: making, loading, unloading and deleting them, and recovering them after a crash.
import {
  type Environment,
  type Payload,
  type SessionEvent,
  type SessionSummary,
  initialState,
  nextState,
  statusOf,
} from "#protocol";
import { turnMessages } from "#protocol/messages/daemon/turns";
import { Listeners, oneAtATime } from "../base/async.ts";
import { newId } from "../base/ids.ts";
import { phraseOf } from "../base/phrases.ts";
import { withWordings } from "../base/wordings.ts";
import { JournalStore } from "../journal/journal-store.ts";
import { Journal } from "../journal/journal.ts";
import { changesSummary, summarise } from "../journal/summary.ts";
import { type Task, infoOf } from "../scheduler/tasks.ts";
import { Environments } from "./environments.ts";
import { Moves } from "./moves.ts";
import type { Runtime } from "./runtime.ts";
import { Session } from "./session.ts";

const UNLOAD_AFTER_MS = 30_000;
const MAX_IDLE_SESSIONS = 16;
const WORK_STAYS_BEHIND =
  "This is a copy of a conversation that was in the middle of a task. The original carries that task on, " +
  "and may be changing the same files. Do not work on it here unless the user asks.";

export class Sessions {
  readonly journals: JournalStore;
  readonly moves: Moves;
  readonly onChange = new Listeners<[SessionSummary, { deleted: boolean }]>();
  private readonly loaded = new Map<string, Session>();
  /** Background work may still hold an unloaded session, and a journal must have one writer. */
  private readonly unloaded = new Map<string, WeakRef<Session>>();
  private readonly collected = new FinalizationRegistry<string>((id) => {
    if (!this.unloaded.get(id)?.deref()) this.unloaded.delete(id);
  });
  private readonly deletions = new Set<string>();
  private readonly unloadTimers = new Map<string, NodeJS.Timeout>();
  private readonly environments: Environments;

  constructor(private readonly runtime: Runtime) {
    const { store, tasks } = runtime;
    this.journals = new JournalStore(store);
    this.moves = new Moves(store, this);
    this.environments = new Environments(runtime);
    tasks.setStopper("turn", (task, reason) => this.get(task.sessionId).interrupt(reason, task.id));
    tasks.onChange.add((task) => this.announce(task));
    store.onFailure.add((error) => {
      const payload = withWordings<Payload<"storage.failed">>({ message: phraseOf(error) });
      for (const { journal } of this.loaded.values())
        journal.listeners.call({ type: "storage.failed", payload });
    });
  }

  /** The sessions in memory, which include all that are at work. */
  inMemory(): Session[] {
    return [...this.loaded.values()];
  }

  exists(id: string): boolean {
    return this.journals.summary(id) !== undefined;
  }

  get(id: string): Session {
    const session = this.loaded.get(id);
    if (session) return session;
    const held = this.unloaded.get(id)?.deref();
    if (held) return this.hold(held);
    const { state, seq } = this.journals.load(id);
    return this.adopt(new Journal(this.journals, state, seq));
  }

  create(payload: Payload<"session.created">, env?: Environment, id = newId()): Session {
    if (this.runtime.store.failure) throw this.runtime.store.failure;
    const created = { seq: 1, at: Date.now(), type: "session.created" as const, payload };
    const state = initialState(id, created);
    this.moves.remember(state);
    return this.adopt(Journal.begin(this.journals, state, created), env);
  }

  /** A copy with the same `seq`s and so the same message ids, and none of the original's work. */
  fork(source: Session, env: Environment): Promise<Session> {
    return oneAtATime(`journal ${source.id}`, async () => {
      if (this.runtime.store.failure) throw this.runtime.store.failure;
      this.journals.findExact(source.id);
      const id = newId();
      const { state: original, seq } = source.journal;
      await this.journals.rows.copy(source.id, id, seq);
      source.images.copyTo(id);
      this.moves.inherit(id, source.id);
      for (const feature of this.runtime.features) feature.sessionForked?.(source.id, id);
      const payload = { from: source.id };
      const forked = { seq: seq + 1, at: Date.now(), type: "session.forked" as const, payload };
      const state = nextState({ ...original, id }, forked);
      this.journals.rows.claim(id);
      const fork = this.adopt(Journal.begin(this.journals, state, forked), env);
      if (original.turn?.suspended === false) fork.tell("fork", WORK_STAYS_BEHIND);
      return fork;
    });
  }

  /** Creating and resuming set a session's environment. A running turn keeps the one that it has. */
  setEnvironment(session: Session, env: Environment): void {
    session.env = env;
    this.environments.set(session.root.id, env);
  }

  /** A memo is JSON from a client that may hold secrets. It is kept as an environment is, never on disk. */
  setMemo({ root }: Session, name: string, value: unknown): void {
    this.environments.setMemo(root.id, root.env, name, value);
  }

  memoOf({ root }: Session, name: string): unknown {
    return this.environments.memoOf(root.id, name);
  }

  /** The session, ready for work. It takes a client's environment only if it has none of its own. */
  async withEnvironment(id: string, offer: () => Promise<Environment>): Promise<Session> {
    const session = this.get(id);
    await session.journal.prepare();
    const env = session.env ?? (await offer());
    if (!session.env) this.setEnvironment(session, env);
    return session;
  }

  /** Resolves once the session's environment would outlive a crash of the daemon. */
  keepEnvironment({ root }: Session): Promise<void> {
    return this.environments.keep(root.id, root.env);
  }

  /** Returns the function that detaches. A session with a client stays in memory. */
  attach(session: Session): () => void {
    session.attachments++;
    this.review(session);
    return () => {
      session.attachments--;
      this.review(session);
    };
  }

  /** Its turn has ended, and clients have heard so, some time before it is gone. */
  isBeingDeleted(id: string): boolean {
    return this.deletions.has(id);
  }

  delete(session: Session): Promise<void> {
    this.deletions.add(session.id);
    // A fork that is being copied needs the events until it is whole.
    return oneAtATime(`journal ${session.id}`, () => this.erase(session)).finally(() =>
      this.deletions.delete(session.id),
    );
  }

  private async erase(session: Session): Promise<void> {
    const { id, journal } = session;
    await session.stop(turnMessages.deleted());
    for (const feature of this.runtime.features) await feature.sessionDeleted?.(id);
    journal.close();
    await journal.committed();
    await session.images.removeAll();
    this.journals.delete(id);
    this.moves.forget(id);
    this.runtime.tasks.forgetSession(id);
    this.unload(session);
    this.unloaded.delete(id);
    this.environments.delete(id);
    journal.emit("session.deleted", {});
    this.onChange.call(summarise(journal.state, Date.now()), { deleted: true });
    await this.journals.rows.sweep(id);
  }

  /** Takes back the environments that the task host kept for the last daemon. */
  async restoreEnvironments(): Promise<void> {
    if (this.runtime.tasks.unfinished().length === 0)
      return void this.environments.releaseLeftovers();
    await this.environments.restore((id) => {
      if (!this.exists(id) || !this.hasWork(this.get(id))) this.environments.release(id);
    });
  }

  /** Carries on each open turn; one whose environment is gone is suspended instead. */
  recoverTurns(): void {
    this.journals.rows
      .sweepLeftovers()
      .catch((error: unknown) => this.runtime.log.warn({ err: error }, "events were not swept"));
    for (const { id } of this.journals.busySessions()) {
      try {
        this.get(id).runner.advance();
      } catch (error) {
        this.runtime.log.error({ err: error, sessionId: id }, "a session could not be recovered");
      }
    }
  }

  private adopt(journal: Journal, env?: Environment): Session {
    const { id, parentId } = journal.state;
    const session = new Session(journal, this.runtime, parentId ? this.get(parentId) : undefined);
    const ownEnv = env ?? this.environments.get(id);
    if (ownEnv) this.setEnvironment(session, ownEnv);
    journal.listeners.add((event) => this.observe(session, event));
    journal.onAppend.add((event) => {
      this.moves.observe(event, session);
      for (const feature of this.runtime.features) feature.onAppend?.(event, journal.state);
    });
    this.collected.register(session, id);
    return this.hold(session);
  }

  private hold(session: Session): Session {
    this.unloaded.delete(session.id);
    this.loaded.set(session.id, session);
    this.scheduleUnload(session);
    return session;
  }

  private observe(session: Session, event: SessionEvent): void {
    const { state } = session.journal.published;
    if (event.type === "tool.call.completed") {
      session.root.asks.withdraw(
        (ask) =>
          ask.origin === session.id &&
          ask.callId === event.payload.id &&
          !session.isCallOpen(ask.callId),
      );
    }
    for (const feature of this.runtime.features) feature.onEvent?.(event, state);
    if (event.seq === undefined) return;
    if (changesSummary(event)) this.onChange.call(summarise(state, event.at), { deleted: false });
    if (changesSummary(event) || event.type === "task.status.updated") this.review(session);
  }

  private announce(task: Task): void {
    if (task.announced && this.exists(task.sessionId)) {
      this.get(task.sessionId).journal.append("task.status.updated", { task: infoOf(task) });
    }
  }

  private hasWork({ state }: Session): boolean {
    return !["idle", "interrupted"].includes(statusOf(state)) || state.tasks.length > 0;
  }

  /** Keeps what a session needs while it has work or clients, and lets go of it afterwards. */
  private review(session: Session): void {
    if (session.journal.isClosed) return;
    if (!this.loaded.has(session.id)) this.hold(session);
    if (this.hasWork(session)) void this.keepEnvironment(session);
    else this.environments.release(session.id);
    this.scheduleUnload(session);
    if (statusOf(session.state) === "idle" && session.attachments === 0) {
      for (const feature of this.runtime.features) feature.sessionLeft?.(session.id);
    }
  }

  private scheduleUnload(session: Session): void {
    clearTimeout(this.unloadTimers.get(session.id));
    this.unloadTimers.delete(session.id);
    if (this.hasWork(session) || session.attachments > 0) return;
    this.unloadTimers.set(
      session.id,
      setTimeout(() => this.unload(session), UNLOAD_AFTER_MS).unref(),
    );
    const [longestIdle = ""] = this.unloadTimers.keys();
    const excess = this.unloadTimers.size > MAX_IDLE_SESSIONS && this.loaded.get(longestIdle);
    if (excess) this.unload(excess);
  }

  private unload(session: Session): void {
    const { id } = session;
    clearTimeout(this.unloadTimers.get(id));
    this.unloadTimers.delete(id);
    // Its first event may be on the way to the store, and will bring it back into review.
    if (this.hasWork(session) && !session.journal.isClosed) return;
    this.loaded.delete(id);
    this.unloaded.set(id, new WeakRef(session));
    this.environments.release(id);
    for (const feature of this.runtime.features) feature.sessionUnloaded?.(id);
  }
}
