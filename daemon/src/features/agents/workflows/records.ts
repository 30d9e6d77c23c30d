// What is stored of workflow runs: each is a task, with its script and the calls that it has made.
import { ErrorCode, type Mode, OrcaError, type Result, type WorkflowRun } from "#protocol";
import { workflowMessages } from "#protocol/messages/daemon/workflows";
import { type NewTask, type Task, type Tasks, infoOf } from "../../../scheduler/tasks.ts";
import type { Store } from "../../../store/store.ts";
import type { ScriptSetup } from "./script.ts";

const RUNS_LISTED = 50;

export interface Detail extends Omit<WorkflowRun, "task"> {
  /** The id of the first run, which the runs that resume it share. */
  lineage: string;
  mode: Mode;
  unattended: boolean;
  /** Its result is told to the session's model. */
  report: boolean;
}

export type NewRun = Omit<NewTask, "type" | "detail"> & { detail: Detail };

export const detailOf = (task: Task) => task.detail as Detail;

export function viewOf(task: Task): WorkflowRun {
  const { paused, phase, result, error, wordings, outcome } = detailOf(task);
  return { task: infoOf(task), paused, phase, result, error, wordings, outcome };
}

export const accountOf = ({ task, result, error }: WorkflowRun): string => {
  if (task.status !== "completed") return `The workflow ended as ${task.status}: ${error}`;
  return typeof result === "string" && result ? result : JSON.stringify(result, null, 2);
};

export class RunRecords {
  private readonly scripts;
  private readonly calls;
  private readonly idsByTime;

  constructor(
    store: Store,
    private readonly tasks: Tasks,
  ) {
    this.scripts = store.table<ScriptSetup>("workflow-scripts");
    this.calls = store.table<{ taskId: string; phase?: string }>("workflow-calls");
    this.idsByTime = store.table<string>("workflow-runs");
    tasks.setReporter("workflow", (task) => accountOf(viewOf(task)));
  }

  /** A run that resumes another has no script of its own. */
  add(run: NewRun, setup?: ScriptSetup): Task {
    const task = this.tasks.create({ ...run, type: "workflow", announced: true });
    if (setup) this.scripts.put([task.id], setup);
    this.idsByTime.put([task.createdAt, task.id], task.id);
    return task;
  }

  addCall(runId: string, number: number, taskId: string, phase: string | undefined): void {
    this.calls.put([runId, number], { taskId, phase });
    if (phase !== detailOf(this.find(runId)).phase) this.change(runId, { phase });
  }

  change(runId: string, change: Partial<Detail>): void {
    const task = this.find(runId);
    this.tasks.update(task, { detail: { ...detailOf(task), ...change } });
  }

  find(runId: string): Task {
    const task = this.tasks.get(runId);
    if (task?.type === "workflow") return task;
    throw new OrcaError(workflowMessages.noSuchRun({ runId }), ErrorCode.notFound);
  }

  scriptOf(task: Task): ScriptSetup {
    const setup = this.scripts.get([detailOf(task).lineage]);
    if (!setup) throw new OrcaError(workflowMessages.scriptGone());
    return setup;
  }

  latest(sessionId?: string): WorkflowRun[] {
    const found = sessionId
      ? this.tasks.ofSession(sessionId).filter(({ type }) => type === "workflow")
      : [...this.idsByTime.range({ reverse: true, limit: RUNS_LISTED })].flatMap(
          ({ value }) => this.tasks.get(value) ?? [],
        );
    return found.slice(0, RUNS_LISTED).map((task) => ({ ...viewOf(task), result: undefined }));
  }

  show(runId: string): Result<"workflow/show"> {
    const run = viewOf(this.find(runId));
    const calls = Array.from(this.calls.range({ prefix: [runId] }), ({ value }) => ({
      phase: value.phase,
      task: infoOf(this.tasks.require(value.taskId)),
    }));
    return { run, calls };
  }

  forgetSession(sessionId: string): void {
    for (const { id, type, createdAt } of this.tasks.ofSession(sessionId)) {
      if (type !== "workflow") continue;
      this.scripts.remove([id]);
      this.calls.removeAll([id]);
      this.idsByTime.remove([createdAt, id]);
    }
  }
}
