// Approvals and questions. They are events, so they outlive clients and daemons alike.
import {
  type Answers,
  type Approval,
  ErrorCode,
  OrcaError,
  type Payload,
  type QuestionSet,
} from "#protocol";
import { approvalMessages } from "#protocol/messages/daemon/approvals";
import { type Deferred, abortable, deferred } from "../base/async.ts";
import type { Phrase } from "../base/phrases.ts";
import type { Worded } from "../base/wordings.ts";
import type { Journal } from "../journal/journal.ts";
import { defineProjection } from "../journal/projection.ts";

type Decision = Payload<"approval.resolved">;
type Reply = Payload<"question.resolved">;

const settledAsks = defineProjection<Map<string, Decision | Reply>>({
  initial: () => new Map(),
  apply(settled, { type, payload }) {
    if (type === "approval.resolved" || type === "question.resolved")
      settled.set(payload.id, payload);
  },
});

const notPending = (kind: "approval" | "question", id: string) =>
  new OrcaError(
    kind === "approval" ? approvalMessages.noApproval({ id }) : approvalMessages.noQuestion({ id }),
    ErrorCode.notFound,
  );

/** Asking with an id that is already in the journal waits for, or returns, that ask's answer. */
export class Asks {
  private readonly waiters = new Map<string, Deferred<Decision | Reply>>();

  constructor(private readonly journal: Journal) {}

  approval(approval: Worded<Approval>, signal: AbortSignal): Promise<Decision> {
    const isPending = this.journal.state.approvals.some(({ id }) => id === approval.id);
    const post = () => isPending || this.journal.append("approval.requested", approval);
    return this.answerTo(approval.id, post, signal) as Promise<Decision>;
  }

  questions(questions: Worded<QuestionSet>, signal: AbortSignal): Promise<Reply> {
    const isPending = this.journal.state.questions.some(({ id }) => id === questions.id);
    const post = () => isPending || this.journal.append("question.requested", questions);
    return this.answerTo(questions.id, post, signal);
  }

  decide(decision: Worded<Decision>): void {
    if (!this.journal.state.approvals.some(({ id }) => id === decision.id))
      throw notPending("approval", decision.id);
    this.wake(this.journal.append("approval.resolved", decision).payload);
  }

  /** Denies an approval that nobody can give, unless an earlier daemon has settled it. */
  refuse(id: string, unanswered: Phrase): void {
    if (this.journal.project(settledAsks).has(id)) return;
    this.decide({ id, decision: "deny", reason: approvalMessages.nobodyCanAnswer(), unanswered });
    this.journal.append("warning", { message: unanswered });
  }

  answer(id: string, answers: Answers): void {
    const pending = this.journal.state.questions.find((set) => set.id === id);
    if (!pending) throw notPending("question", id);
    if (answers.length > pending.questions.length) {
      throw new OrcaError(
        approvalMessages.tooManyAnswers({
          answers: answers.length,
          questions: pending.questions.length,
        }),
      );
    }
    this.wake(
      this.journal.append("question.resolved", {
        id,
        answers: answers.length > 0 ? answers : undefined,
      }).payload,
    );
  }

  /** Settles the asks that nothing waits for any more. */
  withdraw(isStale: (ask: Approval | QuestionSet) => boolean): void {
    const { approvals, questions } = this.journal.state;
    for (const { id } of approvals.filter(isStale))
      this.decide({ id, decision: "deny", reason: approvalMessages.callEnded() });
    for (const { id } of questions.filter(isStale)) this.answer(id, []);
  }

  private answerTo(
    id: string,
    post: () => unknown,
    signal: AbortSignal,
  ): Promise<Decision | Reply> {
    const settled = this.journal.project(settledAsks).get(id);
    if (settled) return Promise.resolve(settled);
    signal.throwIfAborted();
    const waiter = deferred<Decision | Reply>();
    this.waiters.set(id, waiter);
    post();
    return abortable(waiter.promise, signal);
  }

  private wake(answer: Decision | Reply): void {
    this.waiters.get(answer.id)?.resolve(answer);
    this.waiters.delete(answer.id);
  }
}
