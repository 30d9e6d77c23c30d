// Token counts for a reply that came without them, or has not come yet.
import type { Draft, TokenCounts } from "./draft.ts";
import type { Message, Prompt } from "./types.ts";
import type { WireRequest } from "./wires/wire.ts";

const BYTES_PER_TOKEN = 4;
/** Code, JSON and Chinese are denser than prose, and a budget must hold for them too. */
const DENSE_BYTES_PER_TOKEN = 3;
const TOKENS_PER_IMAGE = 1500;

const tokensIn = (...texts: string[]) =>
  Math.ceil(texts.reduce((sum, text) => sum + Buffer.byteLength(text), 0) / BYTES_PER_TOKEN);

const tokensOf = (message: Message): number =>
  message.role === "assistant"
    ? tokensIn(message.text, message.reasoning, ...message.toolCalls.map((call) => call.arguments))
    : tokensIn(message.text) + (message.images?.length ?? 0) * TOKENS_PER_IMAGE;

const inputOf = ({ system, tools, messages }: Prompt): number =>
  messages.reduce((sum, each) => sum + tokensOf(each), tokensIn(system, JSON.stringify(tools)));

export const generousTokensOf = (prompt: Prompt): number =>
  Math.ceil((inputOf(prompt) * BYTES_PER_TOKEN) / DENSE_BYTES_PER_TOKEN);

export const estimatedCounts = (prompt: Prompt, { writtenBytes }: Draft): TokenCounts => ({
  input: inputOf(prompt),
  cacheRead: 0,
  cacheWrite: 0,
  output: Math.ceil(writtenBytes / BYTES_PER_TOKEN),
});

/**
 * Most providers report usage only at the end, yet bill a reply that was broken off. What this model
 * has answered before counts as cached: at the full price, an interrupt would seem to cost many steps.
 */
export function unfinishedCounts(request: WireRequest, draft: Draft): TokenCounts | undefined {
  if (draft.writtenBytes === 0) return draft.counts;
  const estimate = estimatedCounts(request, draft);
  if (draft.counts)
    return { ...draft.counts, output: Math.max(draft.counts.output, estimate.output) };
  const { messages, target } = request;
  const answered = messages.findLastIndex(
    (message) => message.role === "assistant" && message.model === target.name,
  );
  if (answered < 0) return estimate;
  return { ...estimate, cacheRead: inputOf({ ...request, messages: messages.slice(0, answered) }) };
}
