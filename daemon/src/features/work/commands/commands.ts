// Every session's commands, from their start to the one notice of their end, across daemons.
import { ErrorCode, OrcaError } from "#protocol";
import { hostMessages } from "#protocol/messages/daemon/host";
import { Listeners } from "../../../base/async.ts";
import { type Phrase, englishOf } from "../../../base/phrases.ts";
import { identityOf } from "../../../base/process-identity.ts";
import type { JobSpec } from "../../../commands/host-protocol.ts";
import type { Job } from "../../../commands/job.ts";
import type { Jobs } from "../../../commands/jobs.ts";
import { conversationOf } from "../../../context/conversation.ts";
import type { Task } from "../../../scheduler/tasks.ts";
import type { Runtime } from "../../../session/runtime.ts";
import type { Sessions } from "../../../session/sessions.ts";
import { Command, type CommandRecord, type Origin } from "./command.ts";

/** A command that ends sooner, within its call, is not worth a task of its own. */
const BRIEF_MS = 1000;

export const recordOf = (task: Task): CommandRecord => task.detail as CommandRecord;

const isOrigin = (label: unknown): label is Origin =>
  typeof label === "object" && label !== null && "startedBy" in label;

export class Commands {
  /** A command is over, and no call has told the model so. */
  readonly onUntoldEnd = new Listeners<[Command]>();
  private readonly open = new Map<string, Command>();
  /** Commands whose first call has no stored result yet, by session and call. */
  private readonly inCall = new Map<string, Command>();
  /** Sessions whose model may yet ask for a result itself, so that a notice would repeat it. */
  private readonly holding = new Set<string>();

  constructor(
    private readonly jobs: Jobs,
    private readonly runtime: Runtime,
    private readonly sessions: Sessions,
  ) {
    runtime.tasks.setStopper("command", ({ id }, reason) => this.stop(this.require(id), reason));
  }

  /** With a `callId`, the task host remembers the command until that call's result is stored. */
  async start(spec: Omit<JobSpec, "label">, origin: Origin, callId?: string): Promise<Command> {
    const command = new Command(await this.jobs.start({ ...spec, label: origin }), origin);
    if (callId === undefined || origin.hasPty) this.register(command);
    else {
      const timer = setTimeout(() => this.register(command), BRIEF_MS);
      void command.job.until(() => command.job.hasExited).then(() => clearTimeout(timer));
    }
    this.follow(command, callId);
    return command;
  }

  find(id: string): Command | undefined {
    const open = this.open.get(id);
    const task = open ? undefined : this.runtime.tasks.get(id);
    if (task?.type !== "command") return open;
    const { origin, state, stopReason } = recordOf(task);
    return new Command(state ? this.jobs.past(state) : this.jobs.lost(id), origin, stopReason);
  }

  require(id: string): Command {
    const command = this.find(id);
    if (!command) throw new OrcaError(hostMessages.noCommand({ id }), ErrorCode.notFound);
    return command;
  }

  /** Undefined when no command has this id. */
  ptyOf(id: string): Job | undefined {
    const command = this.find(id);
    if (command && !command.origin.hasPty) throw new OrcaError(hostMessages.noTerminal({ id }));
    return command?.job;
  }

  /** Gives it a task, by which it can be listed, read and stopped. */
  register(command: Command): void {
    const { id, job, origin } = command;
    const { tasks } = this.runtime;
    if (tasks.get(id)) return;
    const { sessionId, ownerId, description } = origin;
    const announced = !job.state.isOver;
    const detail: CommandRecord = {
      origin,
      leader: announced ? identityOf(job.state.pid) : undefined,
      alias: job.state.alias,
    };
    tasks.create({ id, type: "command", sessionId, ownerId, description, announced, detail });
    this.settle(command);
  }

  stop(command: Command, reason: Phrase): Promise<void> {
    const { job, origin } = command;
    // A verifier's verdict is its shell's, whatever that leaves behind.
    const isDone = origin.startedBy === "verifier" ? job.hasExited : job.state.isOver;
    if (!isDone) command.stopReason ??= englishOf(reason);
    return job.stop();
  }

  /** While `work` runs, the end of these commands is left for it to tell. */
  async watching<Value>(watched: Command[], work: () => Promise<Value>): Promise<Value> {
    for (const command of watched) command.watchers++;
    try {
      return await work();
    } finally {
      for (const command of watched) this.unwatch(command);
    }
  }

  /** While `work` runs, the ends of the model's commands are kept for `tellHeld`. */
  async holdingNotices<Value>(sessionId: string, work: () => Promise<Value>): Promise<Value> {
    this.holding.add(sessionId);
    try {
      return await work();
    } finally {
      this.holding.delete(sessionId);
      this.tellHeld(sessionId);
    }
  }

  tellHeld(sessionId: string): void {
    for (const command of this.open.values())
      if (command.origin.sessionId === sessionId) this.settle(command, { mayHold: false });
  }

  callStored(sessionId: string, callId: string): void {
    const key = `${sessionId} ${callId}`;
    const command = this.inCall.get(key);
    this.inCall.delete(key);
    if (command) this.unwatch(command);
  }

  /** Whether a command that no daemon knows of was, for certain, not started since `time`. */
  knowsAllSince(time: number): boolean {
    return this.jobs.inheritsAllSince(time);
  }

  /** Takes over what the last daemon left in the task host, and closes what was lost with a host. */
  async recover(): Promise<void> {
    const { tasks } = this.runtime;
    const left = (await this.jobs.inherited).flatMap(({ job, label }) =>
      isOrigin(label) ? [new Command(job, label)] : [],
    );
    const lost = tasks
      .unfinished()
      .filter(({ id, type }) => type === "command" && !left.some((other) => other.id === id))
      .map((task) => new Command(this.jobs.lost(task.id), recordOf(task).origin));
    for (const command of [...left, ...lost]) {
      const task = tasks.get(command.id);
      const callId = this.openCallOf(command);
      const isUnseen = !task && !callId && command.origin.startedBy === "model";
      // Its end was told, and only the request to forget it was lost.
      command.isEndTold =
        task?.endedAt === undefined
          ? isUnseen && command.job.state.isOver
          : !this.isStillHeld(task);
      command.stopReason = task && recordOf(task).stopReason;
      if (!command.isEndTold) this.register(command);
      this.follow(command, callId);
    }
  }

  removeOutputOf(sessionId: string): void {
    const tasks = this.runtime.tasks.ofSession(sessionId);
    const past = tasks.filter(({ type, endedAt }) => type === "command" && endedAt !== undefined);
    this.jobs.removeOutput(past.map(({ id }) => id));
  }

  /** Whether the last daemon held a notice back, and then neither gave it nor a result in its place. */
  private isStillHeld(task: Task): boolean {
    const { heldAtSeq } = recordOf(task);
    if (heldAtSeq === undefined || !this.sessions.exists(task.sessionId)) return false;
    return ![...this.sessions.get(task.sessionId).journal.events(heldAtSeq)].some(
      ({ type, payload }) =>
        (type === "context.noted" && payload.text.includes(task.id)) ||
        (type === "tool.call.completed" && payload.output.includes(task.id)),
    );
  }

  private openCallOf({ id, origin: { sessionId } }: Command): string | undefined {
    if (!this.sessions.exists(sessionId)) return undefined;
    const { openCalls } = conversationOf(this.sessions.get(sessionId).journal);
    return openCalls.find(({ started }) => started?.taskId === id)?.id;
  }

  private follow(command: Command, callId: string | undefined): void {
    this.open.set(command.id, command);
    if (callId !== undefined) {
      command.watchers++;
      this.inCall.set(`${command.origin.sessionId} ${callId}`, command);
    }
    command.job.onChange.add(() => this.settle(command));
    this.settle(command);
  }

  private unwatch(command: Command): void {
    command.watchers--;
    this.settle(command);
  }

  private settle(command: Command, { mayHold = true } = {}): void {
    const { id, job, origin, stopReason, outcome } = command;
    if (!job.state.isOver || outcome === "running" || this.open.get(id) !== command) return;
    const { tasks, store } = this.runtime;
    const task = tasks.get(id);
    const isHeld =
      mayHold &&
      origin.startedBy === "model" &&
      this.holding.has(origin.sessionId) &&
      !command.isEndTold &&
      command.watchers === 0;
    if (task && task.endedAt === undefined) {
      const { leader, alias } = recordOf(task);
      if (job.state.hostDied) this.jobs.stopOrphans(job, leader, alias);
      const heldAtSeq = isHeld ? this.sessions.get(origin.sessionId).journal.seq : undefined;
      const record: CommandRecord = { origin, state: job.state, stopReason, heldAtSeq };
      tasks.finish(task, outcome, record);
    }
    if (isHeld || command.watchers > 0) return;
    this.open.delete(id);
    const hasSession = this.sessions.exists(origin.sessionId);
    if (!command.isEndTold && hasSession) this.onUntoldEnd.call(command);
    const forget = () => this.jobs.forget(job, { keepsOutput: task !== undefined && hasSession });
    if (task) void store.committed().then(forget);
    else forget();
  }
}
