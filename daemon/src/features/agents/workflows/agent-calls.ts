// Serves a run's `agent()` calls. A call's task id follows from what it asks,
// so a replay finds the task, and its result, instead of starting another.
import { createHash } from "node:crypto";
import Type from "typebox";
import { OrcaError, type TurnStatus, isFinished } from "#protocol";
import { exact, oneOf, optional, text } from "#protocol/wire/schema";
import { englishOf } from "../../../base/phrases.ts";
import { ToolError } from "../../../base/tool-error.ts";
import { schemaFault } from "../../../base/validate.ts";
import { otherDefaults } from "../../../config/defaults.ts";
import type { Tasks } from "../../../scheduler/tasks.ts";
import type { SessionScope } from "../../../turn/turn.ts";
import type { Launch, Subagents } from "../subagents/subagents.ts";

const MAX_CALLS = 10_000;
const DESCRIPTION_LENGTH = 60;

const AgentRequest = exact({
  prompt: text(),
  description: optional(text()),
  phase: optional(text()),
  type: optional(text()),
  model: optional(text()),
  isolation: optional(oneOf("none", "worktree")),
  schema: optional(Type.Object({})),
});
type AgentRequest = Type.Static<typeof AgentRequest>;

export interface RunContext {
  runId: string;
  /** Shared by a run and the runs that resume it. */
  lineage: string;
  scope: SessionScope;
  /** Resolves when the run is not paused; rejects when it is over. */
  mayStart(): Promise<Pick<Launch, "mode" | "unattended">>;
  onCall(number: number, taskId: string, phase: string | undefined): void;
  /** Ends the run, in a way that the script cannot catch. */
  halt(ending: { outcome: TurnStatus; error: string | undefined }): void;
}

export class AgentCalls {
  private readonly timesAsked = new Map<string, number>();
  private calls = 0;
  private freeSlots: number;
  private readonly waitingForSlot: (() => void)[] = [];

  constructor(
    private readonly context: RunContext,
    private readonly subagents: Subagents,
    private readonly tasks: Tasks,
  ) {
    // Calls beyond this wait here, where they neither fill the queue nor escape a pause.
    this.freeSlots =
      context.scope.config.subagents?.max_running ?? otherDefaults["subagents.max_running"];
  }

  async serve(given: unknown): Promise<{ callId: string; cached: boolean; result: unknown }> {
    const number = ++this.calls;
    if (number > MAX_CALLS) {
      const error = `A workflow may call agent() at most ${MAX_CALLS} times.`;
      this.context.halt({ outcome: "failed", error });
      throw new OrcaError(error);
    }
    const fault = schemaFault(AgentRequest, given);
    if (fault) throw new ToolError(`agent(): ${englishOf(fault)}`);
    const { phase, ...request } = given as AgentRequest;
    const { taskId, cutShort } = this.findTask(JSON.stringify(request));
    const known = this.tasks.get(taskId);
    const cached = known !== undefined && isFinished(known.status);

    const run = async () => {
      if (!known) await this.launch(request, taskId, cutShort);
      this.context.onCall(number, taskId, phase);
      return this.subagents.outcome(taskId);
    };
    const outcome = await (cached ? run() : this.inSlot(run));
    // Every later call would run into the same wall.
    if (outcome.turnStatus === "approval_required" || outcome.turnStatus === "budget_exhausted")
      this.context.halt({ outcome: outcome.turnStatus, error: outcome.error });
    if (outcome.status !== "completed")
      throw new ToolError(`An agent ended as ${outcome.status}: ${outcome.error}`);
    return { callId: taskId, cached, result: outcome.result };
  }

  private async launch(request: AgentRequest, taskId: string, resumeFrom?: string): Promise<void> {
    const { prompt, description = prompt.slice(0, DESCRIPTION_LENGTH) } = request;
    await this.subagents.launch({
      ...request,
      ...(await this.context.mayStart()),
      taskId,
      parent: this.context.scope,
      ownerId: this.context.runId,
      description,
      resumeFrom,
      prompt: resumeFrom ? `You were interrupted. Finish this task:\n${prompt}` : prompt,
    });
  }

  /** An attempt that an earlier run left unfinished is followed by another, in the same conversation. */
  private findTask(request: string): { taskId: string; cutShort?: string } {
    const times = (this.timesAsked.get(request) ?? 0) + 1;
    this.timesAsked.set(request, times);
    let cutShort: string | undefined;
    for (let attempt = 0; ; attempt++) {
      const digest = createHash("sha256")
        .update(`${this.context.lineage} ${times} ${attempt} ${request}`)
        .digest("hex");
      const taskId = `task_${digest.slice(0, 16)}`;
      const task = this.tasks.get(taskId);
      if (!task || this.subagents.isWhole(task) || task.ownerId === this.context.runId)
        return { taskId, cutShort };
      if (task.continuation?.resumable) cutShort = taskId;
    }
  }

  private async inSlot<Value>(work: () => Promise<Value>): Promise<Value> {
    if (this.freeSlots > 0) this.freeSlots--;
    else await new Promise<void>((take) => this.waitingForSlot.push(take));
    try {
      return await work();
    } finally {
      const next = this.waitingForSlot.shift();
      if (next) next();
      else this.freeSlots++;
    }
  }
}
