// The answer on stdout, and progress on stderr.
import {
  type SessionEvent,
  type TurnResult,
  type Usage,
  inert,
  itemChanges,
  oneLine,
} from "#protocol";
import { note, print, warn } from "../output.ts";
import type { OpenedSession, Reporter } from "./reporter.ts";

const PROGRESS_LINE_LENGTH = 160;
const VERIFIER_TAIL_LINES = 20;

/** Not `toLocaleString`, whose first use takes longer than the rest of a short run's client. */
const grouped = (number: number) => String(number).replaceAll(/\B(?=(\d{3})+$)/g, ",");

function describeUsage(usage: Usage): string {
  const tokens = `${grouped(usage.inputTokens)} tokens in (${grouped(usage.cacheTokens)} cached), ${grouped(usage.outputTokens)} out`;
  const usd = usage.estimatedCostUsd;
  const cost = `$${usd.toFixed(4)}`;
  if (!usage.unpriced) return `${tokens}, ${usd > 0 && usd < 0.0001 ? "<$0.0001" : cost}`;
  return `${tokens}, ${usd > 0 ? `over ${cost}` : "price unknown"}`;
}

function progressOf({ type, payload }: SessionEvent): string | undefined {
  switch (type) {
    case "tool.call.requested":
      return oneLine(`> ${payload.name} ${payload.target}`, PROGRESS_LINE_LENGTH);
    case "tool.call.completed": {
      const { name, status, error, exitCode } = payload;
      if (status === "completed" && !exitCode) return undefined;
      const detail = exitCode ? `exit ${exitCode}` : [status, error].filter(Boolean).join(": ");
      return `  ${oneLine(`${name}: ${detail}`, PROGRESS_LINE_LENGTH)}`;
    }
    case "provider.retry":
      return `Retrying in ${Math.ceil(payload.delayMs / 1000)} s (${payload.attempt} of ${payload.maxAttempts}): ${payload.reason}`;
    case "provider.queued":
      return "The provider has queued the request.";
    case "context.compacted":
      return `Compacted ${payload.beforeMessages} messages to make room.`;
    case "context.setAside":
      return `Set aside the ${payload.part} that the provider refused: ${payload.reason}`;
    case "plan.updated": {
      const marks = { pending: " ", in_progress: "~", completed: "x" };
      return payload.plan
        .map(({ step, status }) => `  [${marks[status]}] ${oneLine(step)}`)
        .join("\n");
    }
    case "supervisor.checked":
      if (payload.error) return `The supervisor could not check the work: ${payload.error}`;
      return payload.guidance && `[Supervisor] ${payload.guidance}`;
    case "verification.started":
      return `Verifying: ${payload.command}`;
    case "verification.completed": {
      if (payload.success) return "Verification passed.";
      const tail = `${payload.stdout}${payload.stderr}`
        .trimEnd()
        .split("\n")
        .slice(-VERIFIER_TAIL_LINES);
      return `Verification failed (exit ${payload.exitCode ?? "unknown"}).\n${tail.join("\n")}`.trimEnd();
    }
    default:
      return undefined;
  }
}

export class TextReporter implements Reporter {
  private sessionId = "";
  private readonly changesOf = itemChanges(() => false);
  /** On a terminal: whether a reply has stopped in the middle of a line, and the last whole one. */
  private isMidLine = false;
  private lastReply = "";

  opened({ sessionId }: Pick<OpenedSession, "sessionId">): void {
    this.sessionId = sessionId;
  }

  event(event: SessionEvent): void {
    if (process.stdout.isTTY) this.stream(event);
    if (event.type === "warning") return warn(event.payload.message);
    const progress = progressOf(event);
    if (progress) note(progress);
  }

  detached(): void {
    print(this.sessionId);
    note(
      `Running in the background. Follow it with \`orca attach ${this.sessionId}\` or \`orca wait ${this.sessionId}\`.`,
    );
  }

  ended(
    { status, answer, message, usage, blocker, turnId }: TurnResult,
    { isKept }: { isKept: boolean },
  ): void {
    this.endReply();
    const isAnswer = status !== "failed" && status !== "cancelled";
    if (isAnswer && answer && answer !== this.lastReply) print(answer);
    const label = status === "blocked" ? "Blocked: " : "";
    if (status !== "success") note(`orca: ${label}${message ?? blocker?.summary ?? status}`);
    for (const detail of [blocker?.evidence, blocker?.question]) {
      if (detail && !message?.includes(detail)) note(detail);
    }
    if (usage.totalTokens > 0) note(describeUsage(usage));
    const hasProgress = usage.totalTokens > 0 || (turnId !== "" && status !== "failed");
    if (isKept && hasProgress) note(`To continue: orca exec resume ${this.sessionId}`);
  }

  private stream(event: SessionEvent): void {
    for (const { item, more, isVoid } of this.changesOf(event)) {
      if (item.kind !== "reply") continue;
      process.stdout.write(inert(more));
      if (more) this.isMidLine = !more.endsWith("\n");
      if (item.isStreaming && !isVoid) continue;
      this.endReply();
      if (!isVoid) this.lastReply = item.text;
      if (item.isInterrupted) note("(That reply was cut off.)");
      else if (event.type === "assistant.deltas.retracted")
        note("(That was the model's reasoning.)");
      else if (isVoid && item.text.trim()) note("(That reply broke off.)");
    }
  }

  private endReply(): void {
    if (this.isMidLine) process.stdout.write("\n");
    this.isMidLine = false;
  }
}
