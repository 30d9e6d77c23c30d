// The jobs that the task host holds.
import { type ProcessIdentity, isAlive } from "../base/process-identity.ts";
import type { JobSpec, JobState } from "./host-protocol.ts";
import type { JobHost } from "./job-host.ts";
import { Job } from "./job.ts";
import { pruneOutput, removeOutput, sizeOnDisk } from "./spool-folder.ts";

/** The folder of output is pruned whenever jobs have added about this much to it. */
const PRUNE_EVERY_BYTES = 16 * 1024 * 1024;
const LEAST_COST_BYTES = 128 * 1024;

const unstarted = (id: string): JobState => ({
  id,
  pid: 0,
  bytes: 0,
  stderrBytes: 0,
  lastOutputAt: Date.now(),
  isOver: false,
});

export class Jobs {
  /** What earlier daemons started, with the labels that they gave. */
  readonly inherited: Promise<{ job: Job; label: unknown }[]>;
  private readonly held = new Map<string, Job>();
  private inheritedHostStart = Infinity;
  private bytesSincePruning = PRUNE_EVERY_BYTES;

  constructor(
    private readonly host: JobHost,
    private readonly home: string,
  ) {
    host.serve({ jobChanged: (state) => this.hold(state).update(state) });
    host.onLost.add(() => {
      this.inheritedHostStart = Infinity;
      const running = [...this.held.values()].filter(({ state }) => !state.isOver);
      for (const job of running) job.update({ ...job.state, ...this.lostState(job.id) });
    });
    this.inherited = host.inherited.then((welcome) => {
      this.inheritedHostStart = welcome?.startedAt ?? Infinity;
      return (welcome?.jobs ?? []).map(({ state, label }) => ({ job: this.hold(state), label }));
    });
  }

  async start(spec: JobSpec): Promise<Job> {
    const state = await this.host.call("startJob", spec);
    return this.hold(state);
  }

  /** Whether `inherited` has every unforgotten job that was started since `time`. */
  inheritsAllSince(time: number): boolean {
    return this.inheritedHostStart < time;
  }

  /** A job that is over, from its last state. */
  past(state: JobState): Job {
    return new Job(this.host, this.home, state);
  }

  /** A job whose host died while no daemon ran. */
  lost(id: string): Job {
    return this.past({ ...unstarted(id), ...this.lostState(id) });
  }

  /** Nothing can read or steer what a dead host left running, so it is stopped. */
  stopOrphans({ id }: Job, leader: ProcessIdentity | undefined, alias?: string): void {
    const pid = leader && isAlive(leader) ? leader.pid : undefined;
    this.host.call("stopOrphans", { id, pid, alias }).catch(() => {});
  }

  /** Call only when the store has the job's result: after this, the host knows nothing of it. */
  forget({ id, state }: Job, { keepsOutput }: { keepsOutput: boolean }): void {
    this.held.delete(id);
    this.host.notify("forgetJob", { id, keepsOutput });
    this.host.replaceIfOutdated();
    if (keepsOutput) this.bytesSincePruning += state.bytes + state.stderrBytes + LEAST_COST_BYTES;
    if (!keepsOutput || this.bytesSincePruning < PRUNE_EVERY_BYTES) return;
    this.bytesSincePruning = 0;
    pruneOutput(this.home, (other) => this.held.has(other));
  }

  removeOutput(ids: string[]): void {
    removeOutput(this.home, ids);
  }

  /** News of a job can be handled before the answer that introduces it, and is then the newer. */
  private hold(state: JobState): Job {
    const job = this.held.get(state.id) ?? this.past(state);
    this.held.set(state.id, job);
    return job;
  }

  private lostState(id: string) {
    return { bytes: sizeOnDisk(this.home, id), isOver: true, hostDied: true };
  }
}
