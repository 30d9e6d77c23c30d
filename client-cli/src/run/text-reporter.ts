// The answer on stdout, and progress on stderr.
import {
  type SessionEvent,
  type TurnResult,
  type Usage,
  inert,
  itemChanges,
  oneLine,
} from "#protocol";
import { texts } from "#protocol/messages/cli/run";
import { states } from "#protocol/messages/cli/states";
import { amounts } from "#protocol/messages/common/amounts";
import { texts as notices } from "#protocol/messages/common/notices";
import { labelOf } from "../label.ts";
import { complain, note, print, warn } from "../output.ts";
import type { OpenedSession, Reporter } from "./reporter.ts";

const PROGRESS_LINE_LENGTH = 160;
const VERIFIER_TAIL_LINES = 20;

/** Not `toLocaleString`, whose first use takes longer than the rest of a short run's client. */
const grouped = (number: number) => String(number).replaceAll(/\B(?=(\d{3})+$)/g, ",");

function describeUsage(usage: Usage): string {
  const tokens = {
    input: grouped(usage.inputTokens),
    cached: grouped(usage.cacheTokens),
    output: grouped(usage.outputTokens),
  };
  const usd = usage.estimatedCostUsd;
  const cost = `$${usd.toFixed(4)}`;
  if (!usage.unpriced)
    return texts.usage({ ...tokens, cost: usd > 0 && usd < 0.0001 ? "<$0.0001" : cost });
  return usd > 0 ? texts.usagePartlyPriced({ ...tokens, cost }) : texts.usageUnpriced(tokens);
}

const setAside = {
  images: texts.imagesSetAside,
  results: texts.resultsSetAside,
  prompt: texts.promptSetAside,
};

function progressOf({ type, payload }: SessionEvent): string | undefined {
  switch (type) {
    case "tool.call.requested":
      return oneLine(`> ${payload.name} ${payload.target}`, PROGRESS_LINE_LENGTH);
    case "tool.call.completed": {
      const { name, status, error, exitCode } = payload;
      if (status === "completed" && !exitCode) return undefined;
      const detail = exitCode
        ? amounts.exitCode({ code: exitCode })
        : [labelOf(states, status), error].filter(Boolean).join(": ");
      return `  ${oneLine(`${name}: ${detail}`, PROGRESS_LINE_LENGTH)}`;
    }
    case "provider.retry":
      return texts.retrying({
        seconds: Math.ceil(payload.delayMs / 1000),
        attempt: payload.attempt,
        maxAttempts: payload.maxAttempts,
        reason: payload.reason,
      });
    case "provider.queued":
      return texts.queued();
    case "context.compacted":
      return texts.compacted({ count: payload.beforeMessages });
    case "context.setAside":
      return setAside[payload.part]({ reason: payload.reason });
    case "plan.updated": {
      const marks = { pending: " ", in_progress: "~", completed: "x" };
      return payload.plan
        .map(({ step, status }) => `  [${marks[status]}] ${oneLine(step)}`)
        .join("\n");
    }
    case "supervisor.checked":
      if (payload.error) return notices.supervisorFailed({ error: payload.error });
      return payload.guidance && texts.supervisor({ guidance: payload.guidance });
    case "verification.started":
      return texts.verifying({ command: payload.command });
    case "verification.completed": {
      if (payload.success) return texts.verified();
      const tail = `${payload.stdout}${payload.stderr}`
        .trimEnd()
        .split("\n")
        .slice(-VERIFIER_TAIL_LINES);
      const { exitCode } = payload;
      const heading =
        typeof exitCode === "number" ? texts.verifierFailed({ exitCode }) : texts.verifierKilled();
      return [heading, ...tail].join("\n").trimEnd();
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
    note(texts.detached({ sessionId: this.sessionId }));
  }

  ended(
    { status, answer, message, usage, blocker, turnId }: TurnResult,
    { isKept }: { isKept: boolean },
  ): void {
    this.endReply();
    const isAnswer = status !== "failed" && status !== "cancelled";
    if (isAnswer && answer && answer !== this.lastReply) print(answer);
    if (status !== "success") {
      const reason = message ?? blocker?.summary ?? labelOf(states, status);
      complain(status === "blocked" ? notices.blocked({ summary: reason }) : reason);
    }
    for (const detail of [blocker?.evidence, blocker?.question]) {
      if (detail && !message?.includes(detail)) note(detail);
    }
    if (usage.totalTokens > 0) note(describeUsage(usage));
    const hasProgress = usage.totalTokens > 0 || (turnId !== "" && status !== "failed");
    if (isKept && hasProgress) note(texts.toContinue({ sessionId: this.sessionId }));
  }

  private stream(event: SessionEvent): void {
    for (const { item, more, isVoid } of this.changesOf(event)) {
      if (item.kind !== "reply") continue;
      process.stdout.write(inert(more));
      if (more) this.isMidLine = !more.endsWith("\n");
      if (item.isStreaming && !isVoid) continue;
      this.endReply();
      if (!isVoid) this.lastReply = item.text;
      if (item.isInterrupted) note(texts.cutOff());
      else if (event.type === "assistant.deltas.retracted") note(texts.wasReasoning());
      else if (isVoid && item.text.trim()) note(texts.brokeOff());
    }
  }

  private endReply(): void {
    if (this.isMidLine) process.stdout.write("\n");
    this.isMidLine = false;
  }
}
