// Watches over each call that may write, from its snapshot to its record.
import { type Environment, isFinished } from "#protocol";
import { undoMessages } from "#protocol/messages/daemon/undo";
import { abortable, oneAtATime } from "../../../base/async.ts";
import type { Children } from "../../../base/children.ts";
import { phraseOf } from "../../../base/phrases.ts";
import type { Task } from "../../../scheduler/tasks.ts";
import type { Runtime } from "../../../session/runtime.ts";
import type { Sessions } from "../../../session/sessions.ts";
import type { RunningCall } from "../../../tools/tool.ts";
import { type Turn, TurnEnd } from "../../../turn/turn.ts";
import { Blobs } from "./blobs.ts";
import { Findings } from "./findings.ts";
import type { Git } from "./git/run.ts";
import { Heartbeat } from "./heartbeat.ts";
import type { Difference } from "./mirror/scan.ts";
import { Records } from "./records.ts";
import type { Author, Finding, Tracker, Window } from "./tracker.ts";
import { Trackers } from "./trackers.ts";
import { type Guard, protectUnsaved } from "./unsaved.ts";
import { nameIn } from "./versions.ts";
import { type PendingWrite, beginWrite, outcomeOf } from "./writes.ts";

/** After its turn, the longer a command runs the likelier it is that a change is the user's. */
const MAX_BACKGROUND_MS = 5 * 60_000;

type Call = Pick<RunningCall, "id" | "turn" | "taskId">;

export class Recorder {
  readonly trackers;
  private readonly records;
  /** The open windows and the writes under way, for the daemon that follows a crash. */
  private readonly windows;
  private readonly writes;
  private readonly heartbeat;
  /** By task id, of the turns that left commands running. */
  private readonly signals = new Map<string, AbortSignal>();

  constructor(
    private readonly runtime: Runtime,
    private readonly sessions: Sessions,
    services: { children: Children; env: Environment },
  ) {
    this.records = new Records(sessions);
    this.trackers = new Trackers({ ...services, home: runtime.home }, (finding, git) =>
      this.record(finding, git),
    );
    this.windows = runtime.store.table<Window>("change-windows");
    this.writes = runtime.store.table<PendingWrite>("change-writes");
    this.heartbeat = new Heartbeat(runtime.store, () =>
      this.trackers.all.some(({ windows }) => windows.size > 0),
    );
    runtime.tasks.onChange.add((task) => {
      if (task.type === "turn" && isFinished(task.status)) this.closeCallsOf(task.id);
      else void this.commandChanged(task);
    });
  }

  /** Picks up the last daemon's calls. Those that died with it are recorded as things now stand. */
  async recover(): Promise<void> {
    const sessionOf = ({ sessionId }: Author) =>
      this.sessions.exists(sessionId) ? this.sessions.get(sessionId) : undefined;
    for (const { key, value: pending } of this.writes.range())
      await this.endWrite(String(key[0]), pending, { late: !sessionOf(pending)?.env || undefined });
    const { diedBy } = this.heartbeat;
    for (const { key, value: window } of this.windows.range()) {
      const session = sessionOf(window);
      const wasCutOff = session?.state.turn?.turnId === window.turnId && !window.isServer;
      if (session?.env) {
        this.trackers.of(window.area).windows.set(window.taskId, window);
        this.heartbeat.keepUp();
        const task = this.runtime.tasks.get(window.taskId);
        if (task) void this.commandChanged(task);
      } else if (session && (wasCutOff || window.leftAt === undefined)) {
        const late = { ...window, leftAt: undefined, diedBy };
        session.journal.append("changes.confirmed", { taskId: window.taskId });
        this.trackers.of(window.area).windows.set(window.taskId, late);
        void this.close(late);
      } else this.windows.remove(key);
    }
  }

  /** Takes the first snapshot ahead of need. A failure shows when a command needs it. */
  prepare(turn: Turn): void {
    const tracker = this.trackers.forTurn(turn);
    // A question asked in a home folder is no reason to copy the user's documents.
    if (!tracker.isLoaded && !tracker.area.isHome) tracker.open().catch(() => {});
  }

  /** For a call that names the paths that it writes. */
  aroundWrite<Value>(
    call: Call,
    paths: string[],
    run: () => Promise<Value>,
    guard: Guard<Value>,
  ): Promise<Value> {
    const author = this.records.authorOf(call.id, call.turn);
    const blobs = this.blobsOf(author);
    const write = async () => {
      const pending = await beginWrite(author, call.turn.workspace, paths, blobs);
      try {
        await blobs.save(
          pending.befores.flatMap(({ before }) => (before === "uncovered" ? [] : before)),
        );
        this.writes.put([call.taskId], pending);
        await this.runtime.store.committedOrFailed();
      } catch (error) {
        this.writes.remove([call.taskId]);
        return (
          (await guard.ask?.(noSnapshot(error))) ??
          (this.records.giveUp(author, phraseOf(error)), run())
        );
      }
      return run().finally(() => this.endWrite(call.taskId, pending));
    };
    return oneAtATime(`changes to ${paths.join()}`, () =>
      this.trackers.forTurn(call.turn).writing(paths, write),
    );
  }

  /** For a call that may write anywhere. */
  async aroundCommand<Value>(
    call: Call,
    run: () => Promise<Value>,
    guard: Guard<Value>,
  ): Promise<Value> {
    const { turn, taskId } = call;
    const { workspace } = this.sessions.get(turn.sessionId).root.state;
    // A subagent's own worktree is reviewed as a branch, but the refs are the user's too.
    const tracker = this.trackers.forTurn(turn, { sharedOnly: turn.workspace !== workspace });
    const window = tracker.windows.get(taskId) ?? {
      ...this.records.authorOf(call.id, turn),
      taskId,
      callerId: turn.id,
      area: tracker.area,
      workspace,
    };
    if (!tracker.windows.has(taskId)) {
      let failure = await this.open(tracker, window, turn);
      const gap = failure
        ? noSnapshot(failure)
        : await protectUnsaved(tracker, turn, guard, (why) => this.records.warnOnce(window, why));
      if (gap && guard.ask) {
        // What the user does while the question waits is not the command's.
        this.forget(window);
        const refusal = await guard.ask(gap);
        if (refusal) return refusal;
        failure = await this.open(tracker, window, turn);
      }
      if (failure) return (this.records.giveUp(window, phraseOf(failure)), run());
    }
    let result: Value | undefined;
    try {
      return (result = await run());
    } finally {
      const { status, isServer } = (result && guard.statusOf?.(result)) ?? {};
      const task = status === "running" ? this.runtime.tasks.get(taskId) : undefined;
      // One with no owner is meant to run beside the user's own work.
      const next = task && { ...window, leftAt: Date.now(), isServer: isServer || !task.ownerId };
      if (next) this.signals.set(taskId, turn.signal);
      await this.close(window, next);
      // It may have ended during that scan.
      if (next) await this.commandChanged(this.runtime.tasks.require(taskId));
    }
  }

  /** Gives the error, if there is no snapshot. */
  private async open(tracker: Tracker, window: Window, turn: Turn): Promise<unknown> {
    for (const other of tracker.windows.values()) if (this.hasLapsed(other)) this.forget(other);
    const opened = tracker.open(window);
    try {
      await abortable(opened, turn.signal);
      this.windows.put([window.taskId], window);
      this.heartbeat.keepUp();
      // Or the next daemon would take the command's changes for the user's.
      return await this.runtime.store.committedOrFailed();
    } catch (error) {
      opened.then(() => this.forget(window)).catch(() => {});
      turn.signal.throwIfAborted();
      return error;
    }
  }

  private async endWrite(
    taskId: string,
    pending: PendingWrite,
    marks: { late?: true } = {},
  ): Promise<void> {
    try {
      this.records.append(pending, {
        ...(await outcomeOf(pending, this.blobsOf(pending))),
        ...marks,
      });
    } catch (error) {
      this.records.giveUp(pending, phraseOf(error));
    }
    this.writes.remove([taskId]);
  }

  private async commandChanged({ id, type, status }: Task): Promise<void> {
    const window = type === "command" && isFinished(status) && this.windows.get([id]);
    if (!window || window.leftAt === undefined) return;
    if (this.hasLapsed(window)) return this.forget(window);
    if (
      status === "completed" ||
      status === "failed" ||
      (!window.isServer && this.wasCutShort(window))
    )
      this.records.journalOf(window)?.append("changes.confirmed", { taskId: id });
    await this.close(window);
  }

  /** One that was still running when its turn had done its work is a watcher or a server. */
  private wasCutShort(window: Window): boolean {
    const end: unknown = this.signals.get(window.taskId)?.reason;
    return (
      this.isInItsTurn(window) && !(end instanceof TurnEnd && end.outcome.status === "success")
    );
  }

  /** A turn can end without its call, which hung or was never picked up after a crash. */
  private closeCallsOf(turnId: string): void {
    for (const tracker of this.trackers.all) {
      for (const window of tracker.windows.values())
        if (window.callerId === turnId && window.leftAt === undefined) void this.close(window);
    }
  }

  private isInItsTurn(window: Window): boolean {
    return this.records.journalOf(window)?.state.turn?.turnId === window.turnId;
  }

  private hasLapsed(window: Window): boolean {
    return (
      window.leftAt !== undefined &&
      Date.now() - window.leftAt >= MAX_BACKGROUND_MS &&
      !this.isInItsTurn(window)
    );
  }

  private async close(window: Window, next?: Window): Promise<void> {
    await this.trackers
      .of(window.area)
      .close(window, next)
      .catch((error: unknown) => this.records.giveUp(window, phraseOf(error)));
    if (next) this.windows.put([window.taskId], next);
    else this.forget(window);
  }

  private forget({ area, taskId }: Window): void {
    this.trackers.of(area).windows.delete(taskId);
    this.windows.remove([taskId]);
    this.signals.delete(taskId);
  }

  private async record(finding: Finding, git: Git): Promise<void> {
    const { window, isShared } = finding;
    if (!this.records.journalOf(window)) return;
    const isLater = ({ after }: Difference) =>
      Math.abs(after?.ctimeMs ?? 0) > (window.diedBy ?? Infinity);
    const differences = finding.differences.filter((each) => !isLater(each));
    const found = await new Findings(
      { ...finding, differences },
      this.blobsOf(window),
      git,
    ).gather();
    for (const { path } of finding.differences.filter(isLater))
      found.uncovered.push(nameIn(window.area.root, path));
    const awaitsTask = window.leftAt === undefined ? undefined : window.taskId;
    this.records.append(window, {
      ...found,
      shared: isShared || undefined,
      late: window.diedBy !== undefined || undefined,
      awaitsTask,
    });
    await this.runtime.store.committedOrFailed();
  }

  private blobsOf({ sessionId }: Author): Blobs {
    return new Blobs(this.runtime.home, sessionId);
  }
}

const noSnapshot = (error: unknown) => undoMessages.noSnapshot({ cause: phraseOf(error) });
