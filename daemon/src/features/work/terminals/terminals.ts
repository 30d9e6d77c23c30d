// Long-lived PTYs that belong to no session. Each is a task, so the daemon stays up for it.
import { ErrorCode, OrcaError, type TerminalInfo } from "#protocol";
import { hostMessages } from "#protocol/messages/daemon/host";
import { newId } from "../../../base/ids.ts";
import { type ProcessIdentity, identityOf } from "../../../base/process-identity.ts";
import type { JobState, Program, TerminalSize } from "../../../commands/host-protocol.ts";
import type { Job } from "../../../commands/job.ts";
import type { Jobs } from "../../../commands/jobs.ts";
import type { Task } from "../../../scheduler/tasks.ts";
import { ListWatchers } from "../../../session/list-watchers.ts";
import type { Runtime } from "../../../session/runtime.ts";

const NO_SESSION = "";
const MAX_RUNNING = 64;
/** Beyond this, the oldest that have ended are closed. */
const MAX_ENDED = 64;

type Purpose = Pick<TerminalInfo, "title" | "cwd" | "kind" | "agent">;

/** The `detail` of its task, and at first the label of its job. */
interface TerminalRecord {
  terminal: Purpose;
  leader?: ProcessIdentity;
  /** Once it is over. */
  state?: JobState;
}

const recordOf = (task: Task) => task.detail as TerminalRecord;

const isRecord = (label: unknown): label is TerminalRecord =>
  typeof label === "object" && label !== null && "terminal" in label;

export const statusOf = (job: Job): Pick<TerminalInfo, "status" | "exitCode"> => ({
  status: job.isLost ? "lost" : job.hasExited ? "exited" : "running",
  exitCode: job.state.exit?.exitCode ?? undefined,
});

export class Terminals {
  readonly watchers = new ListWatchers("terminals");
  private readonly running = new Map<string, Job>();

  constructor(
    private readonly jobs: Jobs,
    private readonly runtime: Runtime,
  ) {
    runtime.tasks.setStopper("terminal", ({ id }) => this.jobOf(id).stop());
    runtime.tasks.onChange.add(({ type }) => type === "terminal" && this.tellWatchers());
  }

  async create(program: Program, size: TerminalSize, terminal: Purpose): Promise<TerminalInfo> {
    if (this.running.size >= MAX_RUNNING) {
      throw new OrcaError(hostMessages.tooManyTerminals({ limit: MAX_RUNNING }));
    }
    const ended = this.list().filter(({ id }) => !this.running.has(id));
    for (const { id } of ended.slice(MAX_ENDED)) await this.close(id);
    const label: TerminalRecord = { terminal };
    const job = await this.jobs.start({ ...program, id: newId("term"), terminal: size, label });
    this.follow(job, label);
    return this.infoOf(job.id);
  }

  list(): TerminalInfo[] {
    return this.runtime.tasks.ofSession(NO_SESSION).map(({ id }) => this.infoOf(id));
  }

  infoOf(id: string): TerminalInfo {
    const task = this.taskOf(id);
    return {
      id,
      ...recordOf(task).terminal,
      ...statusOf(this.jobOf(id)),
      createdAt: task.createdAt,
    };
  }

  jobOf(id: string): Job {
    const { state } = recordOf(this.taskOf(id));
    return this.running.get(id) ?? (state ? this.jobs.past(state) : this.jobs.lost(id));
  }

  async close(id: string): Promise<void> {
    const task = this.taskOf(id);
    await this.runtime.tasks.cancel(id, "It was closed.");
    this.runtime.tasks.forget(task);
    this.jobs.removeOutput([id]);
    this.tellWatchers();
  }

  async recover(): Promise<void> {
    for (const { job, label } of await this.jobs.inherited)
      if (isRecord(label)) this.follow(job, label);
    for (const task of this.runtime.tasks.unfinished()) {
      if (task.type === "terminal" && !this.running.has(task.id))
        this.follow(this.jobs.lost(task.id), recordOf(task));
    }
  }

  /** The list is read from the store, which has a change only once it is committed. */
  private tellWatchers(): void {
    void this.runtime.store.committed().then(() => this.watchers.tell());
  }

  private taskOf(id: string): Task {
    const task = this.runtime.tasks.get(id);
    if (task?.type === "terminal") return task;
    const message = hostMessages.noSuchTerminal({ id });
    throw new OrcaError(message, ErrorCode.notFound);
  }

  private follow(job: Job, { terminal }: TerminalRecord): void {
    const { tasks, store } = this.runtime;
    const { id } = job;
    const task =
      tasks.get(id) ??
      tasks.create({
        id,
        type: "terminal",
        sessionId: NO_SESSION,
        description: terminal.title,
        detail: { terminal, leader: identityOf(job.state.pid) } satisfies TerminalRecord,
      });
    const settle = () => {
      if (!job.state.isOver || !this.running.delete(id)) return;
      if (job.state.hostDied) this.jobs.stopOrphans(job, recordOf(task).leader);
      const status = job.state.exit?.exitCode === 0 ? "completed" : "failed";
      const record: TerminalRecord = { terminal, state: job.state };
      tasks.finish(task, job.isLost ? "indeterminate" : status, record);
      void store.committed().then(() => this.jobs.forget(job, { keepsOutput: true }));
    };
    this.running.set(id, job);
    job.onChange.add(settle);
    settle();
  }
}
