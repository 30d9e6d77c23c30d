// Answering a session's approvals and questions.
import type { Client } from "../client/client.ts";
import type { Verdict } from "../view/approvals.ts";
import { ErrorCode, codeOf } from "../wire/errors.ts";
import type {
  Answers,
  Approval,
  Environment,
  Question,
  QuestionSet,
  SessionState,
} from "../wire/shapes.ts";

/** Option numbers become their labels, unless they are labels. Anything else is the user's own words. */
export function answerTo({ options, multiSelect }: Question, typed: string): Answers[number] {
  const isLabel = options.some(({ label }) => label === typed);
  const picks = !isLabel && /^\d+([\s,]+\d+)*$/.test(typed) ? typed.split(/[\s,]+/) : [];
  const labels = picks.flatMap((pick) => options[Number(pick) - 1]?.label ?? []);
  const [first] = labels;
  if (first === undefined || labels.length < picks.length) return typed;
  if (multiSelect) return labels;
  return labels.length === 1 ? first : typed;
}

/** How a client asks its user. `signal` aborts when another client has answered first. */
export interface Prompter {
  /** How many may be open at once. All, by default. */
  limit?: number;
  decide(approval: Approval, signal: AbortSignal, state: SessionState): Promise<Verdict>;
  answer(set: QuestionSet, signal: AbortSignal): Promise<Answers>;
  onError(error: unknown): void;
}

/** Puts what a session waits for to a prompter, and sends the answers. */
export class Asker {
  private readonly asking = new Map<string, AbortController>();

  constructor(
    private readonly client: Client,
    private readonly prompter: Prompter,
    private readonly env?: Environment,
  ) {}

  update(state: SessionState): void {
    const waiting = [...state.approvals, ...state.questions];
    for (const [id, settled] of this.asking) {
      if (waiting.some((ask) => ask.id === id)) continue;
      settled.abort();
      this.asking.delete(id);
    }
    for (const ask of waiting) {
      if (this.asking.has(ask.id) || this.asking.size === this.prompter.limit) continue;
      const settled = new AbortController();
      this.asking.set(ask.id, settled);
      this.put(ask, state, settled.signal).catch((error: unknown) => {
        const wasAnswered = settled.signal.aborted || codeOf(error) === ErrorCode.notFound;
        if (!wasAnswered) this.prompter.onError(error);
      });
    }
  }

  withdrawAll(): void {
    for (const settled of this.asking.values()) settled.abort();
  }

  private async put(ask: Approval | QuestionSet, state: SessionState, signal: AbortSignal) {
    const { client, prompter, env } = this;
    const about = { sessionId: state.id, id: ask.id, env };
    if (!("questions" in ask)) {
      const verdict = await prompter.decide(ask, signal, state);
      return client.persist("approval/respond", { ...about, ...verdict });
    }
    const given = await prompter.answer(ask, signal);
    const answers = given.some((answer) => answer.length > 0) ? given : [];
    return client.persist("question/respond", { ...about, answers });
  }
}
