// Records what each call changes, in the journal of the session that the user attends.
import { createHash } from "node:crypto";
import { join } from "node:path";
import { type Payload, isFinished, messageOf } from "#protocol";
import { abortable, oneAtATime } from "../../base/async.ts";
import { ancestorsOf } from "../../base/repository.ts";
import { placesOf } from "../../policy/places.ts";
import type { Task } from "../../scheduler/tasks.ts";
import type { Runtime } from "../../session/runtime.ts";
import type { Sessions } from "../../session/sessions.ts";
import type { RunningCall } from "../../tools/tool.ts";
import type { Turn } from "../../turn/turn.ts";
import { Blobs } from "./blobs.ts";
import { branchOf } from "./branch.ts";
import { type Area, limitsOf } from "./coverage.ts";
import { editsOf } from "./findings.ts";
import { type Author, type Finding, Tracker, type Window } from "./tracker.ts";
import { nameIn } from "./versions.ts";
import { type PendingWrite, beginWrite, outcomeOf } from "./writes.ts";

const EDITS_PER_EVENT = 1000;
const MAX_UNCOVERED_NAMES = 50;
const UNLOAD_AFTER_MS = 10 * 60_000;
/** After its turn, the longer a command runs the likelier it is that a change is the user's. */
const MAX_BACKGROUND_MS = 5 * 60_000;
const STOPPED = "the machine or the task host stopped";

export const mirrorsFolderOf = (home: string): string => join(home, "mirrors");
const mirrorNameOf = (root: string) => createHash("sha256").update(root).digest("hex").slice(0, 24);

function areaOf(turn: Turn): Area {
  const root = turn.workspace;
  const { home } = placesOf(turn);
  return { root, orcaHome: turn.config.home, isHome: ancestorsOf(home).includes(root) };
}

type Call = Pick<RunningCall, "id" | "turn" | "taskId">;

export class Recorder {
  /** By the name of the mirror's folder. */
  private readonly trackers = new Map<string, { tracker: Tracker; timer: NodeJS.Timeout }>();
  /** The open windows and the writes under way, for the daemon that follows a crash. */
  private readonly windows;
  private readonly writes;
  private readonly warnings = new WeakMap<object, Set<string>>();

  constructor(
    private readonly runtime: Runtime,
    private readonly sessions: Sessions,
  ) {
    this.windows = runtime.store.table<Window>("change-windows");
    this.writes = runtime.store.table<PendingWrite>("change-writes");
    runtime.tasks.onChange.add((task) => {
      if (task.type === "turn" && isFinished(task.status)) this.closeCallsOf(task.id);
      else void this.commandChanged(task);
    });
  }

  /** Picks up the last daemon's calls. After a reboot their changes would hold the user's edits too. */
  async recover(): Promise<void> {
    const wasKeptAlive = ({ sessionId }: Author) =>
      this.sessions.exists(sessionId) && this.sessions.get(sessionId).env !== undefined;
    for (const { key, value: pending } of this.writes.range()) {
      if (wasKeptAlive(pending)) await this.endWrite(String(key[0]), pending);
      else {
        this.writes.remove(key);
        this.giveUp(pending, STOPPED);
      }
    }
    for (const { key, value: window } of this.windows.range()) {
      if (wasKeptAlive(window)) {
        this.trackerOf(window.area).windows.set(window.taskId, window);
        const task = this.runtime.tasks.get(window.taskId);
        if (task) void this.commandChanged(task);
      } else {
        this.windows.remove(key);
        if (window.leftAt === undefined) this.giveUp(window, STOPPED);
      }
    }
  }

  /** Undefined unless a call has written there lately. */
  activeIn(workspace: string): Tracker | undefined {
    return this.trackers.get(mirrorNameOf(workspace))?.tracker;
  }

  isMirrorInUse(name: string): boolean {
    return this.trackers.get(name)?.tracker.isInUse === true;
  }

  /** Takes the first snapshot ahead of need. A failure shows when a command needs it. */
  prepare(turn: Turn): void {
    const area = areaOf(turn);
    const tracker = this.trackerOf(area);
    // A question asked in a home folder is no reason to copy the user's documents.
    if (!tracker.isLoaded && !area.isHome) tracker.open().catch(() => {});
  }

  /** For a call that names the paths that it writes. */
  aroundWrite<Value>(call: Call, paths: string[], run: () => Promise<Value>): Promise<Value> {
    const { workspace } = call.turn;
    const author = this.authorOf(call);
    const blobs = this.blobsOf(author);
    const write = async () => {
      const pending = beginWrite(author, workspace, paths, blobs);
      try {
        await blobs.save(
          pending.befores.flatMap(({ before }) => (before === "uncovered" ? [] : before)),
        );
        this.writes.put([call.taskId], pending);
        await this.runtime.store.committedOrFailed();
      } catch (error) {
        this.writes.remove([call.taskId]);
        this.giveUp(author, messageOf(error));
        return run();
      }
      return run().finally(() => this.endWrite(call.taskId, pending));
    };
    const names = paths.map((path) => nameIn(workspace, path));
    return oneAtATime(`changes to ${paths.join()}`, () =>
      this.trackerOf(areaOf(call.turn)).writing(names, write),
    );
  }

  /** For a call that may write anywhere. Its run goes ahead even if no snapshot can be taken. */
  async aroundCommand<Value>(
    call: Call,
    run: () => Promise<Value>,
    isStillRunning?: (result: Value) => boolean,
  ): Promise<Value> {
    const { turn, taskId } = call;
    const area = areaOf(turn);
    const tracker = this.trackerOf(area);
    const window = tracker.windows.get(taskId) ?? {
      ...this.authorOf(call),
      taskId,
      callerId: turn.id,
      area,
    };
    if (!tracker.windows.has(taskId)) {
      for (const other of tracker.windows.values()) if (this.hasLapsed(other)) this.forget(other);
      const opened = tracker.open(window);
      try {
        await abortable(opened, turn.signal);
        this.windows.put([taskId], window);
        // Or the next daemon would take the command's changes for the user's.
        await this.runtime.store.committedOrFailed();
      } catch (error) {
        opened.then(() => this.forget(window)).catch(() => {});
        turn.signal.throwIfAborted();
        this.giveUp(window, messageOf(error));
        return run();
      }
      if (area.isHome || tracker.isFull) this.warnOnce(window, limitsNotice(area));
    }
    let result: Value | undefined;
    try {
      return (result = await run());
    } finally {
      // One with no owner is a server, meant to run beside the user's own work.
      const goesOn = result && isStillRunning?.(result) && this.runtime.tasks.get(taskId)?.ownerId;
      await this.close(window, goesOn ? { ...window, leftAt: Date.now() } : undefined);
      // It may have ended during that scan.
      if (goesOn) await this.commandChanged(this.runtime.tasks.require(taskId));
    }
  }

  private async endWrite(taskId: string, pending: PendingWrite): Promise<void> {
    try {
      this.append(pending, await outcomeOf(pending, this.blobsOf(pending)));
    } catch (error) {
      this.giveUp(pending, messageOf(error));
    }
    this.writes.remove([taskId]);
  }

  private async commandChanged({ id, type, status }: Task): Promise<void> {
    const window = type === "command" && isFinished(status) && this.windows.get([id]);
    if (!window || window.leftAt === undefined) return;
    const endedByItself = status === "completed" || status === "failed";
    if (!endedByItself || this.hasLapsed(window)) return this.forget(window);
    this.journalOf(window)?.append("changes.confirmed", { taskId: id });
    await this.close(window);
  }

  /** A turn can end without its call, which hung or was never picked up after a crash. */
  private closeCallsOf(turnId: string): void {
    for (const { tracker } of this.trackers.values()) {
      for (const window of tracker.windows.values())
        if (window.callerId === turnId && window.leftAt === undefined) void this.close(window);
    }
  }

  private hasLapsed({ sessionId, turnId, leftAt }: Window): boolean {
    if (leftAt === undefined || Date.now() - leftAt < MAX_BACKGROUND_MS) return false;
    return (
      !this.sessions.exists(sessionId) || this.sessions.get(sessionId).state.turn?.turnId !== turnId
    );
  }

  private async close(window: Window, next?: Window): Promise<void> {
    await this.trackerOf(window.area)
      .close(window, next)
      .catch((error: unknown) => this.giveUp(window, messageOf(error)));
    if (next) this.windows.put([window.taskId], next);
    else this.windows.remove([window.taskId]);
  }

  private forget({ area, taskId }: Window): void {
    this.trackerOf(area).windows.delete(taskId);
    this.windows.remove([taskId]);
  }

  private async record(finding: Finding): Promise<void> {
    const { window, isShared } = finding;
    if (!this.journalOf(window)) return;
    const found = await editsOf(finding, this.blobsOf(window));
    const awaitsTask = window.leftAt === undefined ? undefined : window.taskId;
    this.append(window, { ...found, shared: isShared || undefined, awaitsTask });
    await this.runtime.store.committedOrFailed();
  }

  private append(
    author: Author,
    { edits, uncovered, ...rest }: Omit<Payload<"changes.recorded">, keyof Author>,
  ): void {
    const { turnId, callId, branch } = author;
    for (
      let at = 0;
      at < Math.max(edits.length, Math.min(1, uncovered.length));
      at += EDITS_PER_EVENT
    ) {
      this.journalOf(author)?.append("changes.recorded", {
        turnId,
        callId,
        branch,
        edits: edits.slice(at, at + EDITS_PER_EVENT),
        uncovered: at === 0 ? uncovered.slice(0, MAX_UNCOVERED_NAMES) : [],
        ...rest,
      });
    }
  }

  private giveUp(author: Author, cause: string): void {
    const { turnId, callId } = author;
    const gap = { turnId, callId, edits: [], uncovered: [], lost: true };
    this.journalOf(author)?.append("changes.recorded", gap);
    this.warnOnce(author, `What a call changed was not recorded, and cannot be undone: ${cause}.`);
  }

  private warnOnce(author: Author, message: string): void {
    const journal = this.journalOf(author);
    if (!journal) return;
    const given = this.warnings.get(journal) ?? new Set();
    if (!given.has(message)) journal.append("warning", { message });
    this.warnings.set(journal, given.add(message));
  }

  /** A subagent that works between its root's turns adds to the last one. */
  private authorOf({ id: callId, turn }: Call): Author {
    const { state } = this.sessions.get(turn.sessionId).root;
    return {
      sessionId: state.id,
      turnId: (state.turn ?? state.lastTurn)?.turnId ?? turn.id,
      turnStartedAt: (state.turn ?? turn.journal.state.turn)?.startedAt ?? Date.now(),
      callId,
      branch: branchOf(turn.workspace),
    };
  }

  private journalOf({ sessionId }: Author) {
    return this.sessions.exists(sessionId) ? this.sessions.get(sessionId).journal : undefined;
  }

  private blobsOf({ sessionId }: Author): Blobs {
    return new Blobs(this.runtime.home, sessionId);
  }

  private trackerOf(area: Area): Tracker {
    const name = mirrorNameOf(area.root);
    const known = this.trackers.get(name);
    known?.timer.refresh();
    if (known) return known.tracker;
    const folder = join(mirrorsFolderOf(this.runtime.home), name);
    const tracker = new Tracker(area, folder, (finding) => this.record(finding));
    const timer = setTimeout(() => {
      if (tracker.isInUse) timer.refresh();
      else this.trackers.delete(name);
    }, UNLOAD_AFTER_MS).unref();
    this.trackers.set(name, { tracker, timer });
    return tracker;
  }
}

function limitsNotice(area: Area): string {
  const { entries, bytes } = limitsOf(area);
  const limits = `${entries.toLocaleString("en")} files or ${bytes / 2 ** 20} MiB`;
  const left = area.isHome
    ? `hidden folders, nor files past the first ${limits}`
    : `files past the first ${limits}`;
  return `In ${area.root}, undo does not cover what commands do to ${left}, counted from the top.`;
}
