// What the journal says of the work, as far as the supervisor cares, and when it should look.
import { type Payload, type StoredEvent, textOfInput } from "#protocol";
import { cutMiddle } from "../../../base/text.ts";
import type { Journal } from "../../../journal/journal.ts";
import { defineProjection } from "../../../journal/projection.ts";
import { digestOf } from "../../../workspace/file.ts";

export type Reason = Payload<"supervisor.checked">["reason"];

const FAILURES_IN_A_ROW = 3;
const REPEATS = 3;
const STEPS_WITHOUT_PROGRESS = 12;
const kept = { requests: 5, steps: 20, corrections: 8 };
const maxBytes = { request: 6000, target: 200, output: 400, correction: 1000 };

/** These are made again and again by design, or only talk about the work. */
const NOT_REPETITION = new Set(["task_wait", "task_read_output", "update_plan", "ask_supervisor"]);

function keepLast<Item>(list: Item[], item: Item, count: number): void {
  if (list.push(item) > count) list.shift();
}

const oneLine = (text: string, bytes: number) => cutMiddle(text, bytes).replaceAll(/\s+/g, " ");

const freshTurn = () => ({
  corrections: 0,
  questions: 0,
  errors: 0,
  failuresInARow: 0,
  idleSteps: 0,
  /** How often each call was made since a file last changed. */
  repeats: new Map<string, number>(),
  /** For each reason, the `seq` of the latest event that gave it and that no check has covered. */
  cues: new Map<Reason, number>(),
});

export class Watch {
  readonly requests: string[] = [];
  readonly steps: string[] = [];
  readonly corrections: string[] = [];
  /** Of the user's latest prompt. */
  requestSeq = 0;
  turn = freshTurn();
  private plan: Payload<"plan.updated">["plan"] = [];
  private readonly openCalls = new Map<string, Payload<"tool.call.requested">>();

  apply({ type, payload, seq }: StoredEvent): void {
    if (type === "turn.started") this.turn = freshTurn();
    if (type === "turn.started" && !payload.source) this.requestSeq = seq;
    if (type === "turn.steered" || (type === "turn.started" && !payload.source))
      keepLast(
        this.requests,
        cutMiddle(textOfInput(payload.input), maxBytes.request),
        kept.requests,
      );
    if (type === "model.response.completed" && payload.toolCalls.length > 0) this.addStep(seq);
    if (type === "tool.call.requested") this.openCalls.set(payload.id, payload);
    if (type === "tool.call.completed") this.addResult(payload, seq);
    if (type === "plan.updated") this.addPlan(payload, seq);
    if (type === "supervisor.checked") this.addCheck(payload);
    if (type === "changes.recorded" && payload.edits.length > 0) {
      this.turn.repeats.clear();
      this.progress(seq);
    }
  }

  private progress(seq: number): void {
    this.turn.idleSteps = 0;
    this.turn.cues.delete("stalled");
    this.turn.cues.set("change", seq);
  }

  private addStep(seq: number): void {
    const { turn } = this;
    turn.cues.set("step", seq);
    if (++turn.idleSteps % STEPS_WITHOUT_PROGRESS === 0) turn.cues.set("stalled", seq);
  }

  private addResult(result: Payload<"tool.call.completed">, seq: number): void {
    const { id, name, status, exitCode, output } = result;
    const { target = "", rawArguments = "", action } = this.openCalls.get(id) ?? {};
    const { turn } = this;
    this.openCalls.delete(id);
    const hasFailed = (status !== "completed" && status !== "running") || Boolean(exitCode);
    const outcome = exitCode ? `exit ${exitCode}` : status;
    const detail = hasFailed || action === "shell" ? `: ${oneLine(output, maxBytes.output)}` : "";
    const step = `${name} ${oneLine(target, maxBytes.target)} -> ${outcome}${detail}`;
    keepLast(this.steps, step, kept.steps);

    turn.failuresInARow = hasFailed ? turn.failuresInARow + 1 : 0;
    if (hasFailed && turn.failuresInARow % FAILURES_IN_A_ROW === 0) turn.cues.set("failures", seq);
    if (NOT_REPETITION.has(name)) return;
    const call = digestOf(`${name} ${rawArguments}`);
    const times = (turn.repeats.get(call) ?? 0) + 1;
    turn.repeats.set(call, times);
    if (times % REPEATS === 0) turn.cues.set("repetition", seq);
  }

  /** Ticking a step off is progress. A step that was not there before makes it a new plan. */
  private addPlan({ plan }: Payload<"plan.updated">, seq: number): void {
    const statusOf = new Map(this.plan.map(({ step, status }) => [step, status]));
    if (plan.some(({ step }) => !statusOf.has(step))) this.turn.cues.set("plan", seq);
    if (plan.some(({ step, status }) => status === "completed" && statusOf.get(step) !== status))
      this.progress(seq);
    this.plan = plan;
  }

  private addCheck({ reason, throughSeq, guidance, error }: Payload<"supervisor.checked">): void {
    const { turn } = this;
    for (const [cue, seq] of turn.cues) if (seq <= throughSeq) turn.cues.delete(cue);
    if (error) turn.errors++;
    if (reason === "question") turn.questions++;
    else if (guidance) turn.corrections++;
    if (guidance)
      keepLast(this.corrections, oneLine(guidance, maxBytes.correction), kept.corrections);
  }
}

const projection = defineProjection<Watch>({
  initial: () => new Watch(),
  apply: (watch, event) => watch.apply(event),
});

export const watchOf = (journal: Journal): Watch => journal.project(projection);
