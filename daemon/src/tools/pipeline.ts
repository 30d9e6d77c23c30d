// The one path of every call: translate, validate, hooks, authorise, record, run, mask, cut, record.
import { type CallStatus, type Payload, type TurnStatus, messageOf } from "#protocol";
import { type Deferred, deferred, settleAfterAbort } from "../base/async.ts";
import { newId } from "../base/ids.ts";
import { type OpenCall, conversationOf } from "../context/conversation.ts";
import type { Intent } from "../policy/intent.ts";
import { type Turn, TurnEnd } from "../turn/turn.ts";
import { toolsOf } from "./catalog.ts";
import type { ToolHooks } from "./hooks.ts";
import { type ParsedCall, argumentFault, parseCall } from "./parse-call.ts";
import { UNKNOWN_OUTCOME, recordRequest, recordResult, recordSteps } from "./record.ts";
import type { Refusal, RunningCall, Tool, ToolCall, ToolResult } from "./tool.ts";

/** How long an interrupted call has to end, before its outcome is given up as unknown. */
const ABORT_GRACE_MS = 8000;

export interface SettledCall extends Payload<"tool.call.completed"> {
  rawArguments: string;
  /** It was cut off, malformed or for an unknown tool. */
  wasUnusable: boolean;
}

const statusWhenTurnEnds: Partial<Record<TurnStatus, CallStatus>> = {
  blocked: "completed",
  approval_required: "denied",
};

export class ToolPipeline {
  /** The running calls that a new daemon could not pick up. */
  private readonly unresumable = new Set<Promise<unknown>>();
  private paused: Deferred<void> | undefined;

  constructor(private readonly hooks: Record<"prompt" | "call", ToolHooks[]>) {}

  /** Runs a reply's calls in order; neighbours that are both concurrent run together. */
  async runAll(turn: Turn, openCalls: OpenCall[]): Promise<SettledCall[]> {
    const tools = await toolsOf(turn, this.hooks.prompt);
    const groups: { open: OpenCall; parsed: ParsedCall }[][] = [];
    let joinsGroup = false;
    for (const open of openCalls) {
      const parsed = parseCall(open, tools);
      if ("steps" in parsed) {
        recordSteps(turn.journal, open, parsed.steps);
        return this.runAll(turn, conversationOf(turn.journal).openCalls);
      }
      const isConcurrent = "tool" in parsed && parsed.tool.concurrent === true;
      if (!(isConcurrent && joinsGroup)) groups.push([]);
      groups.at(-1)?.push({ open, parsed });
      joinsGroup = isConcurrent;
    }

    const settled: SettledCall[] = [];
    for (const group of groups) {
      turn.signal.throwIfAborted();
      // A step that did not complete has closed those after it.
      const { openCalls: left } = conversationOf(turn.journal);
      const due = group.filter(({ open }) => left.some(({ id }) => id === open.id));
      for (const outcome of await Promise.allSettled(
        due.map(({ open, parsed }) => this.settle(turn, open, parsed)),
      )) {
        if (outcome.status === "rejected") throw outcome.reason;
        settled.push(outcome.value);
      }
    }
    return settled;
  }

  /** Before a handover: starts no further call, and resolves when no call would be left in doubt. */
  async pause(): Promise<void> {
    this.paused = deferred();
    await Promise.allSettled(this.unresumable);
  }

  private async settle(turn: Turn, open: OpenCall, parsed: ParsedCall): Promise<SettledCall> {
    const { name, rawArguments } = parsed;
    const record = (result: ToolResult) => {
      recordRequest(turn.journal, open, parsed);
      return {
        ...recordResult(turn, open.id, name, result),
        rawArguments,
        wasUnusable: "fault" in parsed,
      };
    };
    try {
      if ("tool" in parsed) return record(await this.perform(turn, open, parsed));
      return record(open.started ? UNKNOWN_OUTCOME : { status: "failed", output: parsed.fault });
    } catch (error) {
      const end: unknown = turn.signal.aborted ? turn.signal.reason : error;
      if (!(end instanceof TurnEnd)) return record({ status: "failed", output: messageOf(error) });
      const output =
        end.outcome.status === "blocked" ? "Reported." : `Not finished. ${end.message}`;
      record({ status: statusWhenTurnEnds[end.outcome.status] ?? "cancelled", output });
      // Calls that run beside this one must not keep the turn waiting.
      turn.end(end.outcome);
      throw end;
    }
  }

  private async perform(
    turn: Turn,
    open: OpenCall,
    parsed: ParsedCall & { tool: Tool; args: unknown },
  ) {
    const { tool } = parsed;
    const describe = async (args: unknown): Promise<ToolCall> => {
      const intent: Intent = await tool.intent(args, turn);
      return { id: open.id, tool, args, intent, turn };
    };
    if (open.started) {
      const call = await describe(open.started.arguments ?? parsed.args);
      return this.run(
        call,
        open.started,
        (running) => tool.resume?.(running) ?? Promise.resolve(UNKNOWN_OUTCOME),
      );
    }

    turn.budget.admitToolCall();
    let call = await describe(parsed.args);
    recordRequest(turn.journal, open, parsed, call.intent);
    for (const hook of this.hooks.call) {
      const verdict = hook.beforeTool && (await hook.beforeTool(call));
      if (!verdict) continue;
      if ("refusal" in verdict) return denied(verdict.refusal);
      const fault = argumentFault(tool, verdict.args);
      if (fault) return denied(`A hook rewrote this call. ${fault}`);
      call = await describe(verdict.args);
    }
    // Read before the wait for an approval, since it is this mode that admits the call.
    const { mode } = turn.journal.state.settings;
    const refusal = await this.authorise(call);
    if (refusal) return denied(refusal);

    await this.paused?.promise;
    turn.signal.throwIfAborted();
    turn.budget.admitToolCall();
    const rewritten = call.args === parsed.args ? undefined : call.args;
    const started = { id: open.id, taskId: newId("task"), mode, arguments: rewritten };
    turn.journal.append("tool.call.started", started);
    const result = turn.journal.committed().then(() => {
      turn.signal.throwIfAborted();
      return this.run(call, started, (running) => tool.run(running));
    });
    if (!tool.resume) this.unresumable.add(result);
    return result.finally(() => this.unresumable.delete(result));
  }

  private async authorise(call: ToolCall): Promise<Refusal | undefined> {
    for (const hook of this.hooks.call) {
      const refusal = hook.authorise && (await hook.authorise(call));
      if (refusal) return refusal;
    }
    return undefined;
  }

  private run(
    call: ToolCall,
    { taskId, mode }: Payload<"tool.call.started">,
    work: (running: RunningCall) => Promise<ToolResult>,
  ): Promise<ToolResult> {
    const { id, turn } = call;
    const showOutput = (chunk: string) =>
      turn.journal.emit("tool.output.delta", { id, chunk: turn.secrets.mask(chunk) });
    const authorise = (intent: Intent) =>
      this.authorise({ ...call, intent }).then((refusal) => refusal && denied(refusal).output);
    const running = { ...call, taskId, mode, showOutput, authorise };
    const wrapped = this.hooks.call.reduceRight(
      (inner, hook) =>
        hook.aroundTool ? () => hook.aroundTool?.(running, inner) ?? inner() : inner,
      () => work(running),
    );
    return settleAfterAbort(wrapped(), turn.signal, ABORT_GRACE_MS, UNKNOWN_OUTCOME);
  }
}

const denied = (refusal: Refusal): ToolResult => ({
  status: "denied",
  ...(typeof refusal === "string" ? { output: refusal } : refusal),
});
