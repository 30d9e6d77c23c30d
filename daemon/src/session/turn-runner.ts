// Takes a session's prompts from its queue, one at a time, each to exactly one `turn.completed`.
import {
  type Environment,
  ErrorCode,
  OrcaError,
  type SessionState,
  type TaskStatus,
  type TurnStatus,
  codeOf,
  messageIdAt,
  noUsage,
} from "#protocol";
import { turnMessages } from "#protocol/messages/daemon/turns";
import { runAgent } from "../agent/loop.ts";
import { englishOf, phraseOf } from "../base/phrases.ts";
import { conversationOf } from "../context/conversation.ts";
import type { Journal } from "../journal/journal.ts";
import { ModelError } from "../models/errors.ts";
import type { Task } from "../scheduler/tasks.ts";
import { closeOpenCalls } from "../tools/record.ts";
import type { TurnEnding } from "../turn/turn-end.ts";
import { type SessionScope, TurnEnd } from "../turn/turn.ts";
import { ActiveTurn } from "./active-turn.ts";
import type { Asks } from "./asks.ts";
import type { Runtime } from "./runtime.ts";

const taskStatusOf = (status: TurnStatus): TaskStatus & ("completed" | "cancelled" | "failed") =>
  status === "success" ? "completed" : status === "cancelled" ? "cancelled" : "failed";

/** What a runner sees of the session that owns it. */
interface Session {
  readonly id: string;
  readonly journal: Journal;
  readonly state: SessionState;
  readonly env: Environment | undefined;
  readonly asks: Asks;
  readonly root: Session;
  scope(): SessionScope;
}

interface Run {
  controller: AbortController;
  done: Promise<void>;
}

export class TurnRunner {
  private run: Run | undefined;

  constructor(
    private readonly session: Session,
    private readonly runtime: Runtime,
  ) {}

  /** Whether words added now would still reach the model in this turn. */
  get takesSteering(): boolean {
    return this.run?.controller.signal.aborted === false;
  }

  /** Starts the next prompt, or carries on the turn that the journal holds open. */
  advance(): void {
    const { journal, env } = this.session;
    const [next] = journal.state.queue;
    if (this.run) return;
    if (!journal.state.turn && next) {
      journal.append("turn.started", { ...next, messageId: messageIdAt(journal.seq + 1) });
      this.createTask(next.turnId);
    }
    const { turn } = journal.state;
    if (!turn || turn.suspended) return;
    if (env) this.begin();
    else journal.append("turn.suspended", { turnId: turn.turnId });
  }

  /** Resolves when the turn has ended. */
  async end(outcome: TurnEnding): Promise<void> {
    if (!this.session.journal.state.turn) return;
    const { controller, done } = this.run ?? this.begin();
    controller.abort(new TurnEnd(outcome));
    await done;
  }

  private createTask(id: string): Task {
    const { id: sessionId, title: description } = this.session.state;
    return this.runtime.tasks.create({ id, type: "turn", sessionId, description });
  }

  private begin(): Run {
    const controller = new AbortController();
    const done = Promise.resolve()
      .then(() => this.runToEnd(controller))
      .catch((error: unknown) =>
        this.runtime.log.error({ err: error }, "a turn could not be closed"),
      );
    return (this.run = { controller, done });
  }

  private async runToEnd(controller: AbortController): Promise<void> {
    const { session, runtime } = this;
    const stored = session.journal.state.turn;
    if (!stored) return;
    // Only a salvaged store lacks the task.
    const lease = runtime.tasks.takeOver(
      (runtime.tasks.get(stored.turnId) ?? this.createTask(stored.turnId)).id,
    );
    let turn: ActiveTurn | undefined;
    let outcome: TurnEnding;
    try {
      // A subagent's approvals and grants are in its root's journal.
      for (const { journal } of [session, session.root]) await journal.prepare();
      controller.signal.throwIfAborted();
      turn = new ActiveTurn(session.scope(), stored, controller, session.root.asks);
      // A steer can arrive after the loop's last look.
      do outcome = await runAgent(turn, runtime.agent);
      while (outcome.status === "success" && conversationOf(session.journal).awaitsReply);
    } catch (error) {
      outcome = this.outcomeOf(controller.signal.aborted ? controller.signal.reason : error);
    }
    controller.abort(new TurnEnd(outcome));
    if (outcome.message && turn)
      outcome = { ...outcome, message: turn.secrets.maskPhrase(outcome.message) };

    if (outcome.status === "cancelled" || stored.options.headless) {
      await runtime.tasks.cancelOwnedBy(stored.turnId, outcome.message ?? turnMessages.runEnded());
    }
    // From here to the next turn's start is one tick, and so one transaction.
    runtime.tasks.finish(lease, taskStatusOf(outcome.status));
    this.run = undefined;
    this.complete(stored.turnId, outcome, turn);
    this.advance();
  }

  private complete(turnId: string, outcome: TurnEnding, turn: ActiveTurn | undefined): void {
    const { journal, root, id } = this.session;
    root.asks.withdraw((ask) => ask.origin === id);
    closeOpenCalls(journal, englishOf(outcome.message ?? ""));
    if (outcome.status === "failed") journal.append("error", { message: outcome.message ?? "" });
    if (outcome.status === "cancelled" && journal.state.turn?.requests) {
      const text = "The last turn was interrupted. Do not go on with it unless the user asks.";
      journal.append("context.noted", { source: "interrupt", text });
    }
    const { answer, lastMessageId: checkpointId } = conversationOf(journal);
    const usage = journal.state.turn?.usage ?? noUsage;
    const { payload } = journal.append("turn.completed", {
      turnId,
      ...outcome,
      answer,
      usage,
      checkpointId,
    });
    for (const feature of turn ? this.runtime.features : []) {
      (async () => turn && feature.turnEnded?.(turn, payload))().catch((error: unknown) =>
        this.runtime.log.error({ err: error }, "a feature failed after a turn"),
      );
    }
  }

  private outcomeOf(error: unknown): TurnEnding {
    if (error instanceof TurnEnd) return error.outcome;
    const failed = (errorClass: string, message = phraseOf(error)) => ({
      status: "failed" as const,
      errorClass,
      message,
    });
    if (error instanceof ModelError) return failed("provider");
    if (error instanceof OrcaError)
      return failed(codeOf(error) === ErrorCode.config ? "config" : "refused");
    this.runtime.log.error({ err: error, sessionId: this.session.id }, "a turn failed");
    return failed("internal", turnMessages.internalFailure({ cause: phraseOf(error) }));
  }
}
