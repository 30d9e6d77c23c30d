// A second model that checks the work at the moments that matter. It advises, and can fail nothing.
import Type from "typebox";
import { OrcaError } from "#protocol";
import { modelMessages } from "#protocol/messages/daemon/models";
import { type Phrase, phraseOf } from "../../../base/phrases.ts";
import { cutMiddle } from "../../../base/text.ts";
import { ToolError } from "../../../base/tool-error.ts";
import { otherDefaults } from "../../../config/defaults.ts";
import { COMPACTION } from "../../../context/conversation.ts";
import type { Models } from "../../../models/types.ts";
import type { Feature } from "../../../session/feature.ts";
import { defineTool, howToCall } from "../../../tools/tool.ts";
import { sideRequest } from "../../../turn/side-request.ts";
import type { Turn } from "../../../turn/turn.ts";
import { type Evidence, SYSTEM_PROMPT, briefOf } from "./brief.ts";
import { type Reason, watchOf } from "./watch.ts";

const SOURCE = "supervisor";
const TIMEOUT_MS = 120_000;
const MAX_GUIDANCE_BYTES = 4000;
/** For each turn. */
const limits = { corrections: 5, questions: 5, errors: 2 };

const smart: Reason[] = ["failures", "repetition", "stalled", "plan"];
/** The reasons for a check while the work goes on, the weightiest first. */
const reasonsFor = {
  smart,
  changes: [...smart, "change"],
  steps: [...smart, "step"],
  final: [],
} satisfies Record<string, Reason[]>;

/** Undefined when this turn has no supervisor. A subagent's work is judged through its root's. */
function modelOf({ journal, config, source }: Turn): string | undefined {
  const { parentId, settings } = journal.state;
  const model = settings.supervisor ?? config.roles?.supervisor;
  return parentId || source === COMPACTION || model === "off" ? undefined : model;
}

function mayCorrect(turn: Turn): boolean {
  if (!modelOf(turn)) return false;
  const { corrections, errors } = watchOf(turn.journal).turn;
  return corrections < limits.corrections && errors < limits.errors;
}

/** "OK" by itself or as a sentence. "OK, but…" is a correction. */
const isApproval = (reply: string) => /^[\s*`"]*(OK(AY)?[*`"]*([.!\n]|$)|$)/i.test(reply);

const signed = (guidance: string) => `[Supervisor] ${guidance}`;

export function supervisor(models: Models, evidence: Evidence): Feature {
  const running = new WeakMap<Turn, Promise<void>>();

  /** Never rejects. What comes after the turn has ended is dropped. */
  async function consult(turn: Turn, reason: Reason, words?: string) {
    const { journal } = turn;
    const check = { reason, model: modelOf(turn) ?? "", throughSeq: journal.seq };
    const late = new AbortController();
    const tooLate = new OrcaError(modelMessages.supervisorSilent({ seconds: TIMEOUT_MS / 1000 }));
    const timer = setTimeout(() => late.abort(tooLate), TIMEOUT_MS);
    let outcome: { guidance?: string; error?: Phrase };
    try {
      const reply = await sideRequest(models, turn, {
        role: SOURCE,
        model: check.model,
        system: SYSTEM_PROMPT,
        text: await briefOf(turn, evidence, reason, words),
        effort: "high",
        givesUpSoon: true,
        signal: AbortSignal.any([turn.signal, late.signal]),
      });
      const text = cutMiddle(reply.text.trim(), MAX_GUIDANCE_BYTES);
      outcome = reason !== "question" && isApproval(text) ? {} : { guidance: text };
    } catch (error) {
      outcome = { error: turn.secrets.maskPhrase(phraseOf(error)) };
    }
    clearTimeout(timer);
    if (!turn.signal.aborted) journal.append("supervisor.checked", { ...check, ...outcome });
    return outcome;
  }

  function check(turn: Turn, reason: Reason, words?: string): Promise<void> {
    const done = consult(turn, reason, words).then(({ guidance }) => {
      running.delete(turn);
      if (guidance && !turn.signal.aborted) turn.note(SOURCE, signed(guidance), { wakes: true });
    });
    running.set(turn, done);
    return done;
  }

  const askSupervisor = defineTool({
    name: "ask_supervisor",
    description:
      "Ask the supervisor for advice when you are stuck or unsure. It sees the requests, the plan, the diff and your recent steps.",
    parameters: Type.Object({ question: Type.String({ pattern: "\\S" }) }),
    intent: ({ question }) => ({ action: "read", target: question }),
    async run({ turn, args }) {
      if (watchOf(turn.journal).turn.questions >= limits.questions)
        throw new ToolError(`You have had ${limits.questions} answers. Decide for yourself.`);
      const { guidance, error } = await consult(turn, "question", args.question);
      turn.signal.throwIfAborted();
      if (error) throw new ToolError(`The supervisor cannot be reached. Decide for yourself.`);
      return { output: signed(guidance ?? "") };
    },
  });

  return {
    tools: (turn) => (modelOf(turn) ? [askSupervisor] : []),

    systemPrompt: (turn) =>
      modelOf(turn) &&
      "A supervisor checks your work. Act on its [Supervisor] messages, or say why not; the user's words come first. " +
        `You can consult it with ${howToCall("ask_supervisor", "question")}.`,

    async aroundRequest(turn, route, send) {
      if (!mayCorrect(turn) || running.has(turn)) return send(route);
      const { when = otherDefaults["supervisor.when"], wait = when === "smart" } =
        turn.config.supervisor ?? {};
      const { cues } = watchOf(turn.journal).turn;
      const reason = reasonsFor[when].find((each) => cues.has(each));
      const done = reason && check(turn, reason);
      if (wait) await done;
      return send(route);
    },

    async beforeFinish(turn, answer) {
      if (!mayCorrect(turn)) return undefined;
      const { corrections } = watchOf(turn.journal).turn;
      await running.get(turn);
      // A correction that has just come must be answered before there is a claim to judge.
      if (mayCorrect(turn) && watchOf(turn.journal).turn.corrections === corrections)
        await check(turn, "done", answer);
      turn.signal.throwIfAborted();
      return undefined;
    },
  };
}
