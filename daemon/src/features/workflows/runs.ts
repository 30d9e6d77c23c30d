// Workflow runs. Only a run's script and its calls are stored: after a crash the script runs again.
import { randomInt } from "node:crypto";
import {
  ErrorCode,
  type Mode,
  OrcaError,
  type Result,
  type TurnStatus,
  type WorkflowRun,
  isFinished,
  messageOf,
} from "#protocol";
import { type Deferred, abortable, deferred } from "../../base/async.ts";
import { newId } from "../../base/ids.ts";
import { cutMiddle } from "../../base/text.ts";
import { type Task, infoOf } from "../../scheduler/tasks.ts";
import type { Runtime } from "../../session/runtime.ts";
import type { Sessions } from "../../session/sessions.ts";
import { MAX_RESULT_BYTES } from "../../tools/tool.ts";
import type { SessionScope } from "../../turn/turn.ts";
import type { Subagents } from "../subagents/subagents.ts";
import { AgentCalls } from "./agent-calls.ts";
import { type ScriptSetup, runScript } from "./script.ts";

const MAX_SCRIPT_BYTES = 1024 * 1024;
const MAX_RUNS_AT_ONCE = 16;
const RUNS_LISTED = 50;

export interface RunRequest {
  runId: string;
  scope: SessionScope;
  /** The turn that started it; absent when the user did. */
  ownerId?: string;
  name: string;
  source: string;
  args: unknown;
  mode: Mode;
  unattended?: boolean;
  report?: boolean;
}

interface Detail extends Omit<WorkflowRun, "task"> {
  lineage: string;
  mode: Mode;
  unattended: boolean;
  report: boolean;
}

interface Live {
  controller: AbortController;
  unpaused: Deferred<void>;
}

const detailOf = (task: Task) => task.detail as Detail;

export function viewOf(task: Task): WorkflowRun {
  const { paused, phase, result, error, outcome } = detailOf(task);
  return { task: infoOf(task), paused, phase, result, error, outcome };
}

export const accountOf = ({ task, result, error }: WorkflowRun): string =>
  task.status === "completed"
    ? JSON.stringify(result, null, 2)
    : `The workflow ended as ${task.status}: ${error}`;

export class WorkflowRuns {
  private readonly scripts;
  private readonly calls;
  private readonly idsByTime;
  private readonly live = new Map<string, Live>();

  constructor(
    private readonly runtime: Runtime,
    private readonly sessions: Sessions,
    private readonly subagents: Subagents,
    private readonly packageRoot: string,
  ) {
    this.scripts = runtime.store.table<ScriptSetup>("workflow-scripts");
    this.calls = runtime.store.table<{ taskId: string; phase?: string }>("workflow-calls");
    this.idsByTime = runtime.store.table<string>("workflow-runs");
    runtime.tasks.setStopper("workflow", ({ id }, error) =>
      this.end(id, "cancelled", { error, outcome: "cancelled" }),
    );
    runtime.tasks.setReporter("workflow", (task) => accountOf(viewOf(task)));
  }

  async recover(): Promise<void> {
    for (const { id, type, sessionId } of this.runtime.tasks.unfinished()) {
      if (type !== "workflow") continue;
      if (this.sessions.get(sessionId).env) this.drive(this.runtime.tasks.takeOver(id));
      else
        await this.end(id, "indeterminate", {
          error: `The machine restarted. Carry on with: orca workflow resume ${id}`,
        });
    }
  }

  /** Starting again with the same id starts nothing new. */
  async start({
    runId,
    scope,
    ownerId,
    name,
    source,
    args = {},
    mode,
    unattended = false,
    report = false,
  }: RunRequest): Promise<void> {
    if (this.runtime.tasks.get(runId)) return;
    if (Buffer.byteLength(source) > MAX_SCRIPT_BYTES)
      throw new OrcaError("A workflow script may be at most 1 MiB.");
    const { secrets } = scope;
    const given: unknown = JSON.parse(JSON.stringify(args), (_key, value: unknown) =>
      typeof value === "string" ? secrets.mask(value) : value,
    );
    const setup = {
      name,
      source: secrets.mask(source),
      given,
      startedAt: Date.now(),
      seed: randomInt(2 ** 32),
    };
    await runScript(
      this.packageRoot,
      { ...setup, checkOnly: true },
      () => Promise.resolve(),
      new AbortController().signal,
    );
    this.create(
      runId,
      scope.sessionId,
      ownerId,
      name,
      { lineage: runId, mode, unattended, report, paused: false },
      setup,
    );
  }

  find(runId: string): Task {
    const task = this.runtime.tasks.get(runId);
    if (task?.type === "workflow") return task;
    throw new OrcaError(
      `No workflow run has the id "${runId}". See \`orca workflow list\`.`,
      ErrorCode.notFound,
    );
  }

  latest(sessionId?: string): WorkflowRun[] {
    const { tasks } = this.runtime;
    const found = sessionId
      ? tasks.ofSession(sessionId).filter(({ type }) => type === "workflow")
      : [...this.idsByTime.range({ reverse: true, limit: RUNS_LISTED })].flatMap(
          ({ value }) => tasks.get(value) ?? [],
        );
    return found.slice(0, RUNS_LISTED).map((task) => ({ ...viewOf(task), result: undefined }));
  }

  show(runId: string): Result<"workflow/show"> {
    const run = viewOf(this.find(runId));
    const calls = [...this.calls.range({ prefix: [runId] })].map(
      ({ value: { taskId, phase } }) => ({
        phase,
        task: infoOf(this.runtime.tasks.require(taskId)),
      }),
    );
    return { run, calls };
  }

  pause(runId: string): void {
    if (isFinished(this.find(runId).status))
      throw new OrcaError("That run has ended.", ErrorCode.conflict);
    this.change(runId, { paused: true });
  }

  /** Returns the id under which the run goes on. */
  resume(runId: string): string {
    const task = this.find(runId);
    const live = this.live.get(runId);
    if (live) {
      this.change(runId, { paused: false });
      live.unpaused.resolve();
      live.unpaused = deferred();
      return runId;
    }
    if (task.status === "completed")
      throw new OrcaError("That run has completed.", ErrorCode.conflict);
    const { lineage, mode, report } = detailOf(task);
    const successor = [...this.live.keys()].find(
      (id) => detailOf(this.find(id)).lineage === lineage,
    );
    if (successor) return successor;
    const nextId = newId("task");
    this.create(nextId, task.sessionId, undefined, task.description, {
      lineage,
      mode,
      report,
      unattended: false,
      paused: false,
    });
    return nextId;
  }

  forgetSession(sessionId: string): void {
    for (const { id, type, createdAt } of this.runtime.tasks.ofSession(sessionId)) {
      if (type !== "workflow") continue;
      this.scripts.remove([id]);
      this.calls.removeAll([id]);
      this.idsByTime.remove([createdAt, id]);
    }
  }

  private create(
    id: string,
    sessionId: string,
    ownerId = newId("user"),
    description: string,
    detail: Detail,
    setup?: ScriptSetup,
  ): void {
    if (this.live.size >= MAX_RUNS_AT_ONCE)
      throw new OrcaError(`At most ${MAX_RUNS_AT_ONCE} workflows can run at once.`);
    const task = this.runtime.tasks.create({
      id,
      type: "workflow",
      sessionId,
      ownerId,
      description,
      announced: true,
      detail,
    });
    if (setup) this.scripts.put([id], setup);
    this.idsByTime.put([task.createdAt, id], id);
    this.drive(task);
  }

  private drive(task: Task): void {
    const live = { controller: new AbortController(), unpaused: deferred() };
    this.live.set(task.id, live);
    let outcome: TurnStatus = "failed";
    this.execute(task, live, (status) => (outcome = status))
      .then(
        (result) => this.end(task.id, "completed", { result, outcome: "success" }),
        (error: unknown) => this.end(task.id, "failed", { error: messageOf(error), outcome }),
      )
      .catch((error: unknown) =>
        this.runtime.log.error({ err: error }, "a workflow could not be closed"),
      );
  }

  private async execute(
    task: Task,
    live: Live,
    onWall: (status: TurnStatus) => void,
  ): Promise<unknown> {
    const { id: runId } = task;
    const { lineage, mode, unattended } = detailOf(task);
    const { signal } = live.controller;
    const setup = this.scripts.get([lineage]);
    if (!setup) throw new OrcaError("The script of this run is no longer stored.");
    const calls = new AgentCalls(
      {
        runId,
        lineage,
        mode,
        unattended,
        scope: this.sessions.get(task.sessionId).scope(),
        mayStart: async () => {
          while (detailOf(this.find(runId)).paused) await abortable(live.unpaused.promise, signal);
          signal.throwIfAborted();
        },
        onCall: ({ number, taskId, phase }) => {
          this.calls.put([runId, number], { taskId, phase });
          if (phase !== detailOf(this.find(runId)).phase) this.change(runId, { phase });
        },
        onOutcome({ turnStatus }) {
          if (turnStatus === "approval_required" || turnStatus === "budget_exhausted")
            onWall(turnStatus);
        },
      },
      this.subagents,
      this.runtime.tasks,
    );
    return runScript(this.packageRoot, setup, (request) => calls.serve(request), signal);
  }

  private change(runId: string, change: Partial<Detail>): void {
    const task = this.find(runId);
    this.runtime.tasks.update(task, { detail: { ...detailOf(task), ...change } });
  }

  /** The first ending counts. Stopping a run aborts its script, whose failure then comes too late. */
  private async end(
    runId: string,
    status: "completed" | "failed" | "cancelled" | "indeterminate",
    ending: Partial<Detail>,
  ): Promise<void> {
    const { tasks } = this.runtime;
    const task = this.find(runId);
    if (!tasks.finish(task, status, { ...detailOf(task), paused: false, ...ending })) return;
    this.live.get(runId)?.controller.abort(new OrcaError("The run has ended."));
    this.live.delete(runId);
    if (detailOf(task).report) {
      const text = `The workflow ${task.description} (${runId}) has ended.\n${cutMiddle(accountOf(viewOf(this.find(runId))), MAX_RESULT_BYTES)}`;
      this.sessions
        .get(task.sessionId)
        .tell("workflow", text, { wakes: status === "completed" || status === "failed" });
    }
    await tasks.cancelOwnedBy(runId, "Its workflow has ended.");
  }
}
