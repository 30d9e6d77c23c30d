// Shares out a fixed number of leases among the subagents of one root task, first come first served.
// A task's place is stored with it, so the queue of a crashed daemon forms again in the same order.
import { ErrorCode, OrcaError, isFinished } from "#protocol";
import { subagentMessages } from "#protocol/messages/daemon/subagents";
import { type Deferred, deferred } from "../base/async.ts";
import type { Store } from "../store/store.ts";
import type { Task, Tasks } from "./tasks.ts";

export interface ScopeLimits {
  maxRunning: number;
  maxQueued: number;
}

interface Place {
  /** The id of the root task. */
  scope: string;
  maxRunning: number;
  /** `yielded`: it waits for other tasks, and neither holds a lease nor wants one. */
  state: "queued" | "held" | "yielded";
  ticket: number;
}

interface Member {
  place: Place;
  /** Resolves when the task leaves the queue, whichever way. */
  dequeued: Deferred<void>;
  waits: number;
}

interface Scope {
  holders: Set<string>;
  /** In order of arrival. */
  queue: Set<string>;
}

export class Leases {
  private readonly places;
  private readonly members = new Map<string, Member>();
  private readonly scopes = new Map<string, Scope>();
  private lastTicket = 0;

  constructor(
    store: Store,
    private readonly tasks: Tasks,
  ) {
    this.places = store.table<Place>("leases");
    const stored = [...this.places.range()].sort((a, b) => a.value.ticket - b.value.ticket);
    for (const { key, value: place } of stored) {
      this.members.set(String(key[0]), { place, dequeued: deferred(), waits: 0 });
      this.enter(String(key[0]), place);
      this.lastTicket = place.ticket;
    }
    tasks.onChange.add(({ id, status }) => isFinished(status) && this.leave(id));
  }

  /** Creates a task at the back of its scope's queue. A full queue creates nothing. */
  join(scope: string, { maxRunning, maxQueued }: ScopeLimits, create: () => Task): Task {
    const { holders, queue } = this.scopes.get(scope) ?? {};
    if ((holders?.size ?? 0) >= maxRunning && (queue?.size ?? 0) >= maxQueued) {
      const message = subagentMessages.queueFull({ maxRunning, maxQueued });
      throw new OrcaError(message, ErrorCode.conflict);
    }
    const task = create();
    const place: Place = { scope, maxRunning, state: "yielded", ticket: 0 };
    this.members.set(task.id, { place, dequeued: deferred(), waits: 0 });
    this.move(task.id, "queued");
    return task;
  }

  /**
   * Resolves once the task may work, or has ended. One that gave its lease up queues again,
   * however full the queue is: turning it away would strand the work that it has begun.
   */
  async acquire(id: string): Promise<void> {
    const member = this.members.get(id);
    if (member?.place.state === "yielded" && member.waits === 0) this.move(id, "queued");
    if (member?.place.state === "queued") await member.dequeued.promise;
  }

  /** Gives the lease up while the task waits for others, which may need that very lease. */
  async whileWaiting<Value>(id: string, wait: () => Promise<Value>): Promise<Value> {
    const member = this.members.get(id);
    if (!member) return wait();
    member.waits++;
    if (member.place.state !== "yielded") this.move(id, "yielded");
    try {
      return await wait();
    } finally {
      member.waits--;
    }
  }

  holds(id: string): boolean {
    return this.members.get(id)?.place.state === "held";
  }

  private move(id: string, state: Place["state"]): void {
    const member = this.members.get(id);
    if (!member) return;
    this.exit(id, member);
    member.place = { ...member.place, state, ticket: ++this.lastTicket };
    if (state === "queued") member.dequeued = deferred();
    this.places.put([id], member.place);
    this.enter(id, member.place);
    if (state === "held") {
      const task = this.tasks.require(id);
      if (task.status === "queued") this.tasks.update(task, { status: "running" });
    } else {
      this.grant(member.place);
    }
  }

  private leave(id: string): void {
    const member = this.members.get(id);
    if (!member) return;
    this.members.delete(id);
    this.places.remove([id]);
    this.exit(id, member);
    this.grant(member.place);
  }

  /** At most one lease comes free, or is first wanted, at a time. */
  private grant({ scope, maxRunning }: Place): void {
    const { holders, queue = [] } = this.scopes.get(scope) ?? {};
    const [next] = queue;
    if (next !== undefined && (holders?.size ?? 0) < maxRunning) this.move(next, "held");
  }

  private enter(id: string, { scope: scopeId, state }: Place): void {
    if (state === "yielded") return;
    const scope = this.scopes.get(scopeId) ?? { holders: new Set(), queue: new Set() };
    this.scopes.set(scopeId, scope);
    (state === "held" ? scope.holders : scope.queue).add(id);
  }

  private exit(id: string, { place, dequeued }: Member): void {
    const scope = this.scopes.get(place.scope);
    scope?.holders.delete(id);
    scope?.queue.delete(id);
    if (scope?.holders.size === 0 && scope.queue.size === 0) this.scopes.delete(place.scope);
    dequeued.resolve();
  }
}
