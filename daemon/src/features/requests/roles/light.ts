// A short question goes to the light model, which keeps it for as long as it only reads.
import { OrcaError, imagesOfInput, textOfInput } from "#protocol";
import { modelMessages } from "#protocol/messages/daemon/models";
import { conversationOf, hasImages } from "../../../context/conversation.ts";
import { reasonOf } from "../../../models/errors.ts";
import type { ModelInfo, ModelReply, Models } from "../../../models/types.ts";
import type { Feature } from "../../../session/feature.ts";
import type { Turn } from "../../../turn/turn.ts";

const MAX_QUESTION_LENGTH = 300;
const MAX_REQUESTS = 6;
/** The light model reads the conversation uncached. Past this, the main model's cache is cheaper. */
const MAX_CONTEXT_TOKENS = 30_000;
/** The rest is for the question, what it reads and its answer. */
const SHARE_OF_WINDOW = 0.5;
const READING_TOOLS = new Set(["read_file", "grep", "glob", "code_outline"]);

const QUESTION = /^(what|which|where|when|who|how (many|much|does|is))\b|[?？]$/i;
const ASKS_FOR_WORK =
  /\b((can|could|would|will) you|please|fix|debug|implement|refactor|add|change|rename|remove|delete|update|write|create|make|review)\b/i;

function isSimpleQuestion({ input, source, options, journal }: Turn): boolean {
  const { parentId, settings, context } = journal.state;
  const isPartOfWork = source ?? parentId ?? options.goal ?? options.verifier;
  if (isPartOfWork || settings.mode === "plan" || settings.orchestrate) return false;
  if ((context?.usedTokens ?? 0) > MAX_CONTEXT_TOKENS || imagesOfInput(input).length > 0)
    return false;
  const text = textOfInput(input).trim();
  return text.length <= MAX_QUESTION_LENGTH && QUESTION.test(text) && !ASKS_FOR_WORK.test(text);
}

function canFollow({ contextWindow, supportsImages }: ModelInfo, { journal }: Turn): boolean {
  const fits = (journal.state.context?.usedTokens ?? 0) <= contextWindow * SHARE_OF_WINDOW;
  return fits && (supportsImages || !conversationOf(journal).messages.some(hasImages));
}

/** Read from the journal, so that a turn which was handed over stays so after a restart. */
function isStillWith(model: string, { journal }: Turn): boolean {
  const requests = journal.state.turn?.requests ?? 0;
  if (requests === 0) return true;
  const last = conversationOf(journal).messages.findLast(({ role }) => role === "assistant");
  const wasReading =
    last?.role === "assistant" && last.model === model && last.toolCalls.length > 0;
  return wasReading && requests < MAX_REQUESTS;
}

const onlyReads = ({ finish, toolCalls }: ModelReply) =>
  finish === "stop" && toolCalls.every(({ functionName }) => READING_TOOLS.has(functionName));

export const light = (models: Models): Feature => ({
  async aroundRequest(turn, route, send) {
    const name = turn.config.roles?.light;
    if (!name || route.role !== "main" || !isSimpleQuestion(turn)) return send(route);
    const info = models.describe(name, turn);
    const model = info.name;
    if (model === route.model || !isStillWith(model, turn) || !canFollow(info, turn))
      return send(route);
    try {
      const reply = await send({ model, role: "light", hasFallback: true });
      if (onlyReads(reply)) return reply;
    } catch (error) {
      if (!(error instanceof OrcaError)) throw error;
      turn.warn(
        modelMessages.answersInstead({ reason: reasonOf(error), standIn: route.model, model }),
      );
    }
    // The light model's reply is dropped unrecorded, so none of its calls runs.
    turn.budget.admitRequest();
    return send(route);
  },
});
