// Chat Completions: DeepSeek, and every server that is compatible with OpenAI's older API.
import { DEEPSEEK, type Target } from "../endpoint.ts";
import type { JsonObject } from "../json.ts";
import { ChatReader, type ChatState } from "./chat-reader.ts";
import {
  type AssistantMessage,
  argumentsTextOf,
  piece,
  portableId,
  portableName,
  stateOf,
  toolsPiece,
} from "./encoding.ts";
import { type Content, type HistoryEncoder, dataUrlOf, bodyOf } from "./history.ts";
import { objectSchema } from "./schemas.ts";
import type { Wire, WireRequest } from "./wire.ts";

/** DeepSeek itself, or a gateway of the user's that leads to it. */
const isDeepSeek = ({ provider, id }: Target) =>
  provider.name === DEEPSEEK || (!provider.isPreset && id.startsWith(DEEPSEEK));
const isMistral = ({ provider }: Target) => provider.name === "mistral";

/** These rules are in the models' own chat templates, so they hold on any server. */
const hasMistralRules = (target: Target) =>
  isMistral(target) ||
  /mistral|mixtral|ministral|devstral|codestral|magistral|pixtral/i.test(target.id);
const mustAlternate = (target: Target) => hasMistralRules(target) || /gemma/i.test(target.id);

const callId = (id: string, target: Target) =>
  hasMistralRules(target) ? portableId(id, /^[a-zA-Z0-9]{9}$/, 9) : portableId(id, /^.{1,40}$/);

function reasoningFields(
  message: AssistantMessage,
  target: Target,
  state: ChatState | undefined,
): JsonObject {
  const reasoning = message.reasoning;
  // DeepSeek wants the field on every assistant message, even an empty one or another model's.
  if (isDeepSeek(target)) return { reasoning_content: reasoning };
  if (state?.details) return { reasoning_details: state.details };
  const field = state?.reasoningField ?? "reasoning_content";
  return reasoning && message.model === target.name && field !== "none"
    ? { [field]: reasoning }
    : {};
}

function contentOf({ text, images }: Content): string | JsonObject[] {
  if (images.length === 0) return text;
  return [
    ...(text ? [{ type: "text", text }] : []),
    ...images.map((image) => ({ type: "image_url", image_url: { url: dataUrlOf(image) } })),
  ];
}

const encoderFor = (target: Target): HistoryEncoder => ({
  user: (content) => [{ role: "user", content: contentOf(content) }],
  assistant: (message, replays) => assistantItems(message, target, replays),
  result: ({ callId: id }, { text }) => [
    { role: "tool", tool_call_id: callId(id, target), content: text },
  ],
  resultImagesFollow: true,
  bridge: mustAlternate(target) ? piece([{ role: "assistant", content: "Noted." }]) : undefined,
});

function assistantItems(message: AssistantMessage, target: Target, replays: boolean): JsonObject[] {
  const state = stateOf<ChatState>(message, target);
  const calls = message.toolCalls.map((call, index) => ({
    id: callId(call.id, target),
    type: "function",
    function: { name: portableName(call.functionName), arguments: argumentsTextOf(call) },
    extra_content: (replays && state?.extras?.[index]) || undefined,
  }));
  if (!message.text && calls.length === 0 && !isDeepSeek(target)) return [];
  const reasoning = replays || isDeepSeek(target) ? reasoningFields(message, target, state) : {};
  return [
    {
      role: "assistant",
      content: message.text,
      ...reasoning,
      tool_calls: calls.length > 0 ? calls : undefined,
    },
  ];
}

const isClaudeByOpenRouter = ({ provider, id }: Target) =>
  provider.name === "openrouter" && id.startsWith("anthropic/");

/** Claude's least thinking budget, which OpenRouter asks for even if the output limit is no higher. */
const LEAST_THOUGHT = 1024;

/**
 * With no limit, DeepSeek fits the reply to the room left instead of refusing. It ignores the newer
 * name, and OpenAI's reasoning models refuse the older.
 */
function limitOf({ target, outputLimit, usesNewerLimitName }: WireRequest): JsonObject {
  const isNewer = usesNewerLimitName || /^(gpt-[5-9]|o\d)/.test(target.id);
  return { [isNewer ? "max_completion_tokens" : "max_tokens"]: outputLimit };
}

function settingsOf({ target, effort, outputLimit = Infinity }: WireRequest): JsonObject {
  const usage = { stream_options: { include_usage: true } };
  if (isDeepSeek(target))
    return { ...usage, thinking: { type: "enabled" }, reasoning_effort: effort };
  // Mistral refuses fields that it does not know, and reports usage unasked.
  if (isMistral(target)) return {};
  if (target.provider.name !== "openrouter") return usage;
  const reasoning = { effort: effort === "low" ? "low" : "high" };
  if (!isClaudeByOpenRouter(target)) return { ...usage, reasoning };
  const cache_control = { type: "ephemeral" };
  return { ...usage, cache_control, ...(outputLimit > LEAST_THOUGHT && { reasoning }) };
}

export const bearer = (key: string | undefined): Record<string, string> =>
  key ? { authorization: `Bearer ${key}` } : {};

export const chat: Wire = {
  modelsPath: "/models",
  headers: bearer,
  outputOf: ({ target, effort }) =>
    target.provider.name === DEEPSEEK
      ? { usual: effort === "max" ? 131_072 : 65_536 }
      : { changesPrompt: isClaudeByOpenRouter(target) },
  prepare(request) {
    const { target, system } = request;
    const tools = toolsPiece(request, () =>
      request.tools.map(({ name, description, parameters }) => ({
        type: "function",
        function: { name, description, parameters: objectSchema(parameters) },
      })),
    );
    const fields = { model: target.id, stream: true, ...settingsOf(request), ...limitOf(request) };
    const opening = system ? [{ role: "system", content: system }] : [];
    return {
      path: "/chat/completions",
      body: bodyOf(request, { fields, tools, list: "messages", opening }, encoderFor(target)),
      reader: (draft) => new ChatReader(draft, target.provider.ends_without_finish ?? false),
    };
  },
};
