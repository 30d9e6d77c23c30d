import { createHash } from "node:crypto";
import { setMaxListeners } from "node:events";
import type { Answers, Approval, Payload, Question, SessionState } from "#protocol";
import { approvalMessages } from "#protocol/messages/daemon/approvals";
import { MAX_TIMER_MS } from "../base/async.ts";
import type { Phrase } from "../base/phrases.ts";
import { ToolError } from "../base/tool-error.ts";
import type { Worded } from "../base/wordings.ts";
import { conversationOf } from "../context/conversation.ts";
import { Budget, budgetSpent, limitsOf } from "../turn/budget.ts";
import type { TurnEnding } from "../turn/turn-end.ts";
import { type SessionScope, type Turn, TurnEnd } from "../turn/turn.ts";
import type { Asks } from "./asks.ts";

/** The running turn, as its tools and features see it. */
export class ActiveTurn implements Turn {
  readonly sessionId;
  readonly journal;
  readonly workspace;
  readonly env;
  readonly config;
  readonly secrets;
  readonly images;
  readonly id;
  readonly seq;
  readonly input;
  readonly options;
  readonly source;
  readonly signal;
  readonly budget;
  private readonly timesAsked = new Map<string, number>();

  /** `asks` belongs to the session that the user attends: for a subagent, its root. */
  constructor(
    private readonly scope: SessionScope,
    stored: NonNullable<SessionState["turn"]>,
    private readonly controller: AbortController,
    private readonly asks: Asks,
  ) {
    this.sessionId = scope.sessionId;
    this.journal = scope.journal;
    this.workspace = scope.workspace;
    this.env = scope.env;
    this.config = scope.config;
    this.secrets = scope.secrets;
    this.images = scope.images;
    this.id = stored.turnId;
    this.seq = stored.seq;
    this.input = stored.input;
    this.options = stored.options;
    this.source = stored.source;
    this.signal = controller.signal;
    this.budget = new Budget(
      stored.turnId,
      limitsOf(stored.options, scope.config),
      () => scope.journal.state.turn,
    );
    // Every concurrent call and subagent of the turn listens to it.
    setMaxListeners(0, this.signal);
    this.watchWallTime(stored.startedAt);
  }

  /** It moves if the session's folder vanishes. */
  get cwd(): string {
    return this.scope.cwd;
  }

  end(outcome: TurnEnding): void {
    this.controller.abort(new TurnEnd(outcome));
  }

  note(source: string, text: string, how: Parameters<Turn["note"]>[2]): void {
    if (this.journal.state.turn?.turnId !== this.id) return;
    this.journal.append("context.noted", { source, text: this.secrets.mask(text), ...how });
  }

  warn(message: Phrase): void {
    this.journal.append("warning", { message: this.secrets.maskPhrase(message) });
  }

  async requestApproval(
    request: Worded<Omit<Approval, "id">>,
    advice: Phrase,
  ): Promise<Payload<"approval.resolved">> {
    const { callId, tool, target, preview } = request;
    const id = this.askId("ap", [callId, tool, target]);
    const approval = {
      ...request,
      id,
      origin: this.sessionId,
      preview: this.secrets.mask(preview),
    };
    const decision = this.asks.approval(approval, this.signal);
    if (!this.options.unattended) return decision;

    const unanswered = approvalMessages.unanswered({
      tool,
      target,
      reason: request.description,
      advice,
    });
    this.asks.refuse(id, unanswered);
    return decision;
  }

  async ask(callId: string, questions: Worded<Question>[]): Promise<Answers | undefined> {
    if (this.options.unattended) {
      throw new ToolError(
        "Nobody can answer in this run. Decide for yourself, or report the blocker.",
      );
    }
    const id = this.askId("q", [callId, questions]);
    return (
      await this.asks.questions({ id, callId, origin: this.sessionId, questions }, this.signal)
    ).answers;
  }

  /** The same ask of the same call gets the same id in a new daemon, and so finds its answer. */
  private askId(prefix: string, content: unknown[]): string {
    const key = JSON.stringify([this.id, conversationOf(this.journal).lastMessageId, ...content]);
    const times = (this.timesAsked.get(key) ?? 0) + 1;
    this.timesAsked.set(key, times);
    return `${prefix}_${createHash("sha256").update(`${key}${times}`).digest("hex").slice(0, 12)}`;
  }

  private watchWallTime(startedAt: number): void {
    const limit = this.budget.limits.maxWallTimeMs;
    if (limit === undefined) return;
    const used = Date.now() - startedAt;
    if (used >= limit) return this.controller.abort(budgetSpent("wall_time_budget", limit, used));
    const cancel = () => clearTimeout(timer);
    const timer = setTimeout(
      () => this.watchWallTime(startedAt),
      Math.min(limit - used, MAX_TIMER_MS),
    );
    this.signal.addEventListener("abort", cancel, { once: true });
  }
}
