// `exec --json`: a stable selection of the session's events, one a line.
import {
  type SessionEvent,
  type TurnResult,
  type Usage,
  addUsage,
  noUsage,
  textOfInput,
  uniqueKey,
} from "#protocol";
import { warn } from "../output.ts";
import type { OpenedSession, Reporter } from "./reporter.ts";

const usageFields = [
  "inputTokens",
  "outputTokens",
  "cacheTokens",
  "totalTokens",
  "estimatedCostUsd",
  "unpriced",
];

/** The events that pass through, and the fields of each. */
const publishedFields: Record<string, string[]> = {
  "assistant.reasoning.delta": ["turnId", "text"],
  "assistant.message.delta": ["turnId", "text"],
  "assistant.deltas.retracted": ["turnId"],
  "provider.retry": ["attempt", "maxAttempts", "delayMs", "reason"],
  "context.updated": ["usedTokens", "limitTokens"],
  "context.compacted": ["reason", "beforeMessages", "afterMessages"],
  "approval.requested": [
    "id",
    "action",
    "description",
    "tool",
    "target",
    "preview",
    "hosts",
    "leavesSandbox",
  ],
  "approval.resolved": ["id", "decision", "reason"],
  "tool.call.requested": ["id", "name", "action", "target", "rawArguments"],
  "tool.output.delta": ["id", "chunk"],
  "tool.call.completed": [
    "id",
    "name",
    "status",
    "output",
    "error",
    "exitCode",
    "truncated",
    "diff",
  ],
  "subagent.started": ["id", "description"],
  "subagent.completed": ["id", "description", "status", "output", "error"],
  "verification.started": ["command"],
  "verification.completed": ["command", "success", "exitCode", "stdout", "stderr"],
  error: ["message"],
};

const snakeCase = (name: string) =>
  name.replaceAll(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** Renames only the fields that it picks: what lies inside them may be the user's data. */
const pick = (from: object, names: string[]) =>
  Object.fromEntries(
    names.map((name) => [snakeCase(name), (from as Record<string, unknown>)[name]]),
  );

const usageOf = (usage: Usage) => pick(usage, usageFields);

function terminalOf(result: TurnResult, resumable: boolean): object {
  const { status, message = "", budget, blocker } = result;
  const usage = usageOf(result.usage);
  if (status === "success") return { completed: { usage } };
  if (status === "cancelled") return { cancelled: { reason: message } };
  if (status === "blocked") return { blocked: { blocker } };
  if (!budget) return { failed: { class: result.errorClass ?? status, message } };
  const reason = { [budget.kind]: { limit: budget.limit, used: budget.used } };
  return { stopped: { reason, usage, checkpoint_id: result.checkpointId, resumable } };
}

export class JsonlReporter implements Reporter {
  private readonly runId = `run-${uniqueKey()}`;
  private readonly byRole = new Map<string, Usage>();
  private seq = 0;
  private sessionId: string | null = null;
  private prompt: string | undefined;
  private hasReportedError = false;

  constructor(private readonly run: { cwd: string; verifier?: string }) {}

  opened(session?: OpenedSession): void {
    this.sessionId = session?.sessionId ?? null;
    this.emit("session.started", {
      session_id: this.sessionId,
      cwd: session?.cwd ?? this.run.cwd,
      approval_mode: session?.settings.mode ?? null,
      provider: session?.provider ?? null,
      verifier: this.run.verifier ?? null,
    });
  }

  event(event: SessionEvent): void {
    const { type, payload } = event;
    const fields = publishedFields[type];
    this.hasReportedError ||= type === "error";
    if (fields) return this.emit(type, pick(payload, fields));
    switch (type) {
      case "turn.started":
        this.prompt = textOfInput(payload.input);
        return;
      case "model.request.started":
        this.emit("turn.started", {
          turn_id: payload.turnId,
          turn: payload.request,
          prompt: this.prompt,
        });
        this.prompt = undefined;
        return;
      case "model.response.completed":
        return this.emit(type, {
          ...pick(payload, ["messageId", "assistantContent", "assistantReasoning", "interrupted"]),
          tool_calls: payload.toolCalls.map((call) =>
            pick(call, ["id", "functionName", "arguments"]),
          ),
        });
      case "usage.updated": {
        const { role, model, usage } = payload.spent;
        this.byRole.set(role, addUsage(this.byRole.get(role) ?? noUsage, usage));
        const totals = [...this.byRole].map(([name, total]) => [name, usageOf(total)] as const);
        return this.emit(type, {
          ...usageOf(payload),
          role,
          model,
          by_role: Object.fromEntries(totals),
        });
      }
      case "plan.updated":
        return this.emit(type, { explanation: payload.explanation ?? null, plan: payload.plan });
      case "task.status.updated":
        return this.emit(type, {
          task: pick(payload.task, ["id", "type", "status", "description", "continuation"]),
        });
      case "warning":
        return warn(payload.message);
      default:
    }
  }

  detached(): void {
    this.complete("detached", true, { detached: {} });
  }

  ended(result: TurnResult, { isKept }: { isKept: boolean }): void {
    if (this.seq === 0) this.opened();
    if (result.status === "failed" && !this.hasReportedError)
      this.emit("error", { message: result.message });
    this.complete(result.status, isKept, terminalOf(result, isKept));
  }

  private complete(status: string, resumable: boolean, terminal: object): void {
    this.emit("session.completed", { status, session_id: this.sessionId, resumable, terminal });
  }

  private emit(type: string, payload: object): void {
    const line = {
      version: "1",
      run_id: this.runId,
      seq: this.seq++,
      timestamp_ms: Date.now(),
      type,
      payload,
    };
    // JSON leaves the C1 controls as they are, and a terminal may obey them.
    const text = JSON.stringify(line).replaceAll(
      /[\u007f-\u009f]/g,
      (control) => `\\u00${control.charCodeAt(0).toString(16)}`,
    );
    process.stdout.write(`${text}\n`);
  }
}
