// Anthropic's Messages API.
import type { JsonObject } from "../json.ts";
import { AnthropicReader, type AnthropicState } from "./anthropic-reader.ts";
import { argumentsOf, portableId, portableName, stateOf, toolsPiece } from "./encoding.ts";
import { type Content, type HistoryEncoder, bodyOf } from "./history.ts";
import { objectSchema } from "./schemas.ts";
import { type Wire, type WireRequest, thinkingWithin } from "./wire.ts";

const CACHED = { cache_control: { type: "ephemeral" } };
const thinkingBudgets = { low: 1024, high: 16_000, max: 24_000 };

const callId = (id: string) => portableId(id, /^[\w-]{1,64}$/);
/** A block of nothing but white space is refused. */
const textBlocks = (text: string) => (text.trim() ? [{ type: "text", text }] : []);

const blocksOf = ({ text, images }: Content): JsonObject[] => [
  ...images.map(({ mediaType: media_type, base64: data }) => ({
    type: "image",
    source: { type: "base64", media_type, data },
  })),
  ...textBlocks(text),
];

const encoderFor = ({ target }: WireRequest): HistoryEncoder => ({
  user: (content) => [{ role: "user", content: blocksOf(content) }],
  assistant(message, replays) {
    if (!message.text.trim() && message.toolCalls.length === 0) return [];
    const state = replays ? stateOf<AnthropicState>(message, target) : undefined;
    const calls = message.toolCalls.map((call) => ({
      type: "tool_use",
      id: callId(call.id),
      name: portableName(call.functionName),
      input: argumentsOf(call),
    }));
    const content = [...(state?.blocks ?? textBlocks(message.text)), ...calls];
    return [{ role: "assistant", content }];
  },
  result: ({ callId: id, isError }, content) => [
    {
      type: "tool_result",
      tool_use_id: callId(id),
      content: blocksOf(content),
      is_error: isError || undefined,
    },
  ],
  resultsField: "content",
});

/** 4.5 for `claude-haiku-4-5-20251001`, and undefined for another maker's model. */
function claudeVersion(id: string): number | undefined {
  const [, major, minor = "0"] = /claude-(?:[a-z]+-)?(\d+)(?:[-.](\d)(?!\d))?/.exec(id) ?? [];
  return major ? Number(`${major}.${minor}`) : undefined;
}

function outputOf({ target }: WireRequest) {
  const version = claudeVersion(target.id);
  if (version === undefined) return { usual: 32_000 };
  if (version < 3.7) return { usual: 4096 };
  return version < 4.6 ? { usual: 32_000, changesPrompt: true } : { usual: 64_000 };
}

/** Each generation refuses the others' way of asking for thought. */
function settingsOf(request: WireRequest): JsonObject {
  const { target, effort, outputLimit: max_tokens = outputOf(request).usual } = request;
  const version = claudeVersion(target.id);
  if (version === undefined || version < 3.7) return { max_tokens };
  if (version < 4.6) {
    const budget_tokens = Math.min(thinkingBudgets[effort], thinkingWithin(max_tokens));
    const mayThink = budget_tokens >= thinkingBudgets.low;
    return { max_tokens, thinking: mayThink ? { type: "enabled", budget_tokens } : undefined };
  }
  const thinking = { type: "adaptive", display: "summarized" };
  return { max_tokens, thinking, output_config: { effort } };
}

export const anthropic: Wire = {
  modelsPath: "/v1/models?limit=1000",
  headers: (key) => ({ "anthropic-version": "2023-06-01", ...(key && { "x-api-key": key }) }),
  outputOf,
  prepare(request) {
    const tools = toolsPiece(request, () =>
      request.tools.map(({ name, description, parameters }) => ({
        name,
        description,
        input_schema: objectSchema(parameters),
      })),
    );
    // A write to the cache costs extra, and no request follows one without tools. The marker on the
    // system prompt serves other sessions; the request's own moves along with the conversation.
    const cached = request.tools.length > 0 && CACHED;
    const system = textBlocks(request.system).map((block) => ({ ...block, ...cached }));
    const fields = {
      model: request.target.id,
      stream: true,
      ...settingsOf(request),
      ...cached,
      system: system.length > 0 ? system : undefined,
    };
    return {
      path: "/v1/messages",
      body: bodyOf(request, { fields, tools, list: "messages" }, encoderFor(request)),
      reader: (draft) => new AnthropicReader(draft),
    };
  },
};
