// The ownership tree of all work. Each task reaches exactly one terminal state.
import { ErrorCode, OrcaError, type TaskInfo, type TaskStatus, isFinished } from "#protocol";
import { hostMessages } from "#protocol/messages/daemon/host";
import { type Deferred, Listeners, deferred } from "../base/async.ts";
import type { Phrase } from "../base/phrases.ts";
import type { Store } from "../store/store.ts";

export interface Task extends TaskInfo {
  /** Raised whenever the task gets a new worker. A write under an older epoch is refused. */
  epoch: number;
  /** Whether the session's clients are told of it. A command that ends within its call is not. */
  announced: boolean;
  /** JSON that belongs to the runner of this type of task. */
  detail?: unknown;
}

/** A worker's right to write to its task. */
export type Lease = Pick<Task, "id" | "epoch">;

export type NewTask = Pick<Task, "id" | "type" | "sessionId" | "description"> &
  Partial<Pick<Task, "ownerId" | "status" | "announced" | "detail" | "continuation">>;

/** Stops the work of a task. It resolves once that work has ended, and may finish the task itself. */
export type StopTask = (task: Task, reason: Phrase) => Promise<void>;

export function infoOf({
  epoch: _epoch,
  announced: _announced,
  detail: _detail,
  ...info
}: Task): TaskInfo {
  return info;
}

export const idLineOf = ({ id }: Task): string => `task_id: ${id}`;

/** How a model is told which task some news is of. */
export const headingOf = (task: Task): string =>
  `${idLineOf(task)}\n${task.type}, ${task.status}: ${task.description}`;

export class Tasks {
  /** Called in the tick of the change, so that a listener's writes commit together with it. */
  readonly onChange = new Listeners<[Task]>();
  private readonly table;
  private readonly unfinishedIds;
  private readonly idsBySession;
  private readonly open = new Map<string, { task: Task; ended: Deferred<Task> }>();
  private readonly stoppers = new Map<Task["type"], StopTask>();
  private readonly reporters = new Map<Task["type"], (task: Task) => string>();
  private lastCreatedAt = 0;

  constructor(store: Store) {
    this.table = store.table<Task>("tasks");
    this.unfinishedIds = store.table<string>("unfinished-tasks");
    this.idsBySession = store.table<string>("session-tasks");
    for (const { value: id } of this.unfinishedIds.range()) {
      const task = this.table.get([id]);
      if (task) this.open.set(id, { task, ended: deferred() });
    }
  }

  setStopper(type: Task["type"], stop: StopTask): void {
    this.stoppers.set(type, stop);
  }

  setReporter(type: Task["type"], report: (finished: Task) => string): void {
    this.reporters.set(type, report);
  }

  /** What a finished task has to say. Empty for a type that makes no reports. */
  reportOf(task: Task): string {
    return (isFinished(task.status) && this.reporters.get(task.type)?.(task)) || "";
  }

  create(fields: NewTask): Task {
    // Lists are in the order of this time, so no two tasks share one.
    this.lastCreatedAt = Math.max(Date.now(), this.lastCreatedAt + 1);
    const task: Task = {
      status: "running",
      announced: false,
      ...fields,
      epoch: 1,
      createdAt: this.lastCreatedAt,
    };
    this.open.set(task.id, { task, ended: deferred() });
    this.unfinishedIds.put([task.id], task.id);
    this.idsBySession.put([task.sessionId, task.createdAt, task.id], task.id);
    return this.save(task);
  }

  get(id: string): Task | undefined {
    return this.open.get(id)?.task ?? this.table.get([id]);
  }

  require(id: string): Task {
    const task = this.get(id);
    if (!task) throw new OrcaError(hostMessages.noTask({ id }), ErrorCode.notFound);
    return task;
  }

  unfinished(): Task[] {
    return [...this.open.values()].map(({ task }) => task);
  }

  /** A session's committed tasks, newest first. */
  ofSession(sessionId: string, limit?: number): Task[] {
    const entries = this.idsBySession.range({ prefix: [sessionId], reverse: true, limit });
    return [...entries].flatMap(({ value }) => this.get(value) ?? []);
  }

  /** Gives an unfinished task to a new worker, which ends the lease of any earlier one. */
  takeOver(id: string): Task {
    const task = this.require(id);
    return isFinished(task.status) ? task : this.save({ ...task, epoch: task.epoch + 1 });
  }

  holds(lease: Lease): boolean {
    return this.open.get(lease.id)?.task.epoch === lease.epoch;
  }

  /** Returns false, and changes nothing, when the lease is lost or the task has ended. */
  update(
    lease: Lease,
    change: Partial<Pick<Task, "status" | "announced" | "detail" | "ownerId" | "continuation">>,
  ): boolean {
    if (!this.holds(lease)) return false;
    const task = { ...this.require(lease.id), ...change };
    const endedAt = Math.max(Date.now(), task.createdAt);
    this.save(isFinished(task.status) ? { ...task, endedAt } : task);
    return true;
  }

  finish(
    lease: Lease,
    status: Exclude<TaskStatus, "queued" | "running">,
    detail?: unknown,
  ): boolean {
    return this.update(lease, detail === undefined ? { status } : { status, detail });
  }

  ended(id: string): Promise<Task> {
    return this.open.get(id)?.ended.promise ?? Promise.resolve(this.require(id));
  }

  /** Stops a task and everything that it owns. */
  async cancel(id: string, reason: Phrase): Promise<void> {
    const task = this.open.get(id)?.task;
    await Promise.all([
      task && this.stoppers.get(task.type)?.(task, reason),
      this.cancelOwnedBy(id, reason),
    ]);
    if (task) this.finish(this.require(id), "cancelled");
  }

  async cancelOwnedBy(ownerId: string, reason: Phrase): Promise<void> {
    const owned = this.unfinished().filter((task) => task.ownerId === ownerId);
    await Promise.all(owned.map((task) => this.cancel(task.id, reason)));
  }

  /** Forgets a task that has finished. */
  forget({ id, sessionId, createdAt }: Task): void {
    this.table.remove([id]);
    this.idsBySession.remove([sessionId, createdAt, id]);
  }

  /** Forgets the finished tasks of a deleted session. */
  forgetSession(sessionId: string): void {
    for (const task of this.ofSession(sessionId))
      if (isFinished(task.status)) this.table.remove([task.id]);
    this.idsBySession.removeAll([sessionId]);
  }

  private save(task: Task): Task {
    this.table.put([task.id], task);
    const entry = this.open.get(task.id);
    if (entry) entry.task = task;
    if (isFinished(task.status)) {
      this.open.delete(task.id);
      this.unfinishedIds.remove([task.id]);
      entry?.ended.resolve(task);
    }
    this.onChange.call(task);
    return task;
  }
}
