// Drives workflow runs. No state of a script is kept: after a crash it runs again from the top.
import { randomInt } from "node:crypto";
import { type BudgetLimits, ErrorCode, type Mode, OrcaError, isFinished } from "#protocol";
import { turnMessages } from "#protocol/messages/daemon/turns";
import { workflowMessages } from "#protocol/messages/daemon/workflows";
import { type Deferred, abortable, deferred } from "../../../base/async.ts";
import { newId } from "../../../base/ids.ts";
import { phraseOf } from "../../../base/phrases.ts";
import { cutMiddle } from "../../../base/text.ts";
import { type Worded, withWordings } from "../../../base/wordings.ts";
import type { Task } from "../../../scheduler/tasks.ts";
import type { Runtime } from "../../../session/runtime.ts";
import type { Sessions } from "../../../session/sessions.ts";
import { MAX_RESULT_BYTES } from "../../../tools/tool.ts";
import { limitsOf } from "../../../turn/budget.ts";
import { unapprovedSince } from "../../../turn/unanswered.ts";
import type { SessionScope } from "../../../turn/turn.ts";
import type { Subagents } from "../subagents/subagents.ts";
import { AgentCalls, type RunContext } from "./agent-calls.ts";
import {
  type Detail,
  type NewRun,
  type RunRecords,
  accountOf,
  detailOf,
  viewOf,
} from "./records.ts";
import { type ScriptSetup, checkScript, runScript } from "./script.ts";

const MAX_RUNS_AT_ONCE = 16;

/** For starting or resuming a run. */
export interface RunOptions {
  scope: SessionScope;
  mode: Mode;
  unattended?: boolean;
  /** For a run of the user's. One that a turn started spends from that turn's. */
  budget?: BudgetLimits;
}

export interface RunRequest extends RunOptions {
  runId: string;
  /** The turn that started it; absent when the user did. */
  ownerId?: string;
  name: string;
  source: string;
  args: unknown;
  report?: boolean;
}

interface Live {
  controller: AbortController;
  unpaused: Deferred<void>;
}

function setupOf({ name, source, args, scope: { secrets } }: RunRequest): ScriptSetup {
  const given: unknown = JSON.parse(JSON.stringify(args ?? {}), (_key, value: unknown) =>
    typeof value === "string" ? secrets.mask(value) : value,
  );
  const [startedAt, seed] = [Date.now(), randomInt(2 ** 32)];
  return { name, source: secrets.mask(source), given, startedAt, seed };
}

export class WorkflowRuns {
  private readonly live = new Map<string, Live>();

  constructor(
    private readonly runtime: Runtime,
    private readonly sessions: Sessions,
    private readonly subagents: Subagents,
    private readonly records: RunRecords,
    private readonly packageRoot: string,
  ) {
    runtime.tasks.setStopper("workflow", ({ id }, error) =>
      this.end(id, "cancelled", { error, outcome: "cancelled" }),
    );
  }

  async recover(): Promise<void> {
    for (const { id, type, sessionId } of this.runtime.tasks.unfinished()) {
      if (type !== "workflow") continue;
      if (this.sessions.get(sessionId).env) this.drive(this.runtime.tasks.takeOver(id));
      else await this.end(id, "indeterminate", { error: turnMessages.machineRestarted() });
    }
  }

  /** Starting again with the same id starts nothing new. */
  async start(request: RunRequest): Promise<void> {
    const { runId: id, ownerId, name: description, mode } = request;
    const { unattended = false, report = false } = request;
    if (this.runtime.tasks.get(id)) return;
    const setup = setupOf(request);
    await checkScript(this.packageRoot, setup);
    const detail = { lineage: id, mode, unattended, report, paused: false };
    this.create({ id, ownerId, description, detail }, request, setup);
  }

  pause(runId: string): void {
    if (isFinished(this.records.find(runId).status))
      throw new OrcaError(workflowMessages.runEnded(), ErrorCode.conflict);
    this.records.change(runId, { paused: true });
  }

  /** Returns the id under which the run goes on. */
  resume(runId: string, options: RunOptions): string {
    const task = this.records.find(runId);
    if (task.status === "completed" && detailOf(task).outcome !== "approval_required")
      throw new OrcaError(workflowMessages.runCompleted(), ErrorCode.conflict);
    const { lineage, report } = detailOf(task);
    const { mode, unattended = false, budget = {} } = options;
    const resumed = { lineage, report, mode, unattended, paused: false };
    for (const [id, live] of this.live) {
      if (detailOf(this.records.find(id)).lineage !== lineage) continue;
      if (Object.values(budget).some((limit) => limit !== undefined))
        throw new OrcaError(workflowMessages.keepsBudget());
      this.records.change(id, resumed);
      live.unpaused.resolve();
      live.unpaused = deferred();
      return id;
    }
    const id = newId("task");
    this.create({ id, description: task.description, detail: resumed }, options);
    return id;
  }

  private create(run: Omit<NewRun, "sessionId">, options: RunOptions, setup?: ScriptSetup): void {
    if (this.live.size >= MAX_RUNS_AT_ONCE)
      throw new OrcaError(workflowMessages.tooMany({ limit: MAX_RUNS_AT_ONCE }));
    const { sessionId, config } = options.scope;
    if (!run.ownerId) this.subagents.parts.ledger.open(run.id, limitsOf(options, config));
    const ownerId = run.ownerId ?? newId("user");
    this.drive(this.records.add({ ...run, sessionId, ownerId }, setup));
  }

  private drive(task: Task): void {
    const live = { controller: new AbortController(), unpaused: deferred() };
    this.live.set(task.id, live);
    const halted = deferred<Partial<Detail>>();
    const ran = this.execute(task, live, halted.resolve).then(
      (result) => {
        const refused = unapprovedSince(
          this.sessions.get(task.sessionId).root.journal,
          task.createdAt,
        );
        return { result, outcome: refused?.status ?? "success", error: refused?.message };
      },
      (error: unknown) => ({ error: phraseOf(error), outcome: "failed" }) as const,
    );
    Promise.race([halted.promise, ran])
      .then((ending) => this.end(task.id, "result" in ending ? "completed" : "failed", ending))
      .catch((error: unknown) =>
        this.runtime.log.error({ err: error }, "a workflow could not be closed"),
      );
  }

  private async execute(task: Task, live: Live, halt: RunContext["halt"]): Promise<unknown> {
    const { id: runId } = task;
    const { signal } = live.controller;
    const detail = () => detailOf(this.records.find(runId));
    const context: RunContext = {
      runId,
      lineage: detail().lineage,
      scope: this.sessions.get(task.sessionId).scope(),
      async mayStart() {
        while (detail().paused) await abortable(live.unpaused.promise, signal);
        signal.throwIfAborted();
        const { mode, unattended } = detail();
        return { mode, unattended };
      },
      onCall: (number, taskId, phase) => this.records.addCall(runId, number, taskId, phase),
      halt,
    };
    const calls = new AgentCalls(context, this.subagents, this.runtime.tasks);
    const setup = this.records.scriptOf(task);
    return runScript(this.packageRoot, setup, (request) => calls.serve(request), signal);
  }

  /** The first ending counts. Stopping a run aborts its script, whose failure then comes too late. */
  private async end(
    runId: string,
    status: "completed" | "failed" | "cancelled" | "indeterminate",
    ending: Worded<Partial<Detail>>,
  ): Promise<void> {
    const { tasks } = this.runtime;
    const task = this.records.find(runId);
    const detail = withWordings<Detail>({ ...detailOf(task), paused: false, ...ending });
    if (!tasks.finish(task, status, detail)) return;
    this.live.get(runId)?.controller.abort(new OrcaError(workflowMessages.hasEnded()));
    this.live.delete(runId);
    if (detailOf(task).report) {
      const account = cutMiddle(accountOf(viewOf(this.records.find(runId))), MAX_RESULT_BYTES);
      const text = `The workflow ${task.description} (${runId}) has ended.\n${account}`;
      this.sessions
        .get(task.sessionId)
        .tell("workflow", text, { wakes: status === "completed" || status === "failed" });
    }
    await tasks.cancelOwnedBy(runId, turnMessages.workflowEnded());
  }
}
