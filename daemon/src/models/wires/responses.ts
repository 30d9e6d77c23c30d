// OpenAI's Responses API, used without its server-side storage.
import type { JsonObject } from "../json.ts";
import { bearer } from "./chat.ts";
import { argumentsTextOf, portableId, portableName, stateOf, toolsPiece } from "./encoding.ts";
import { type Content, type HistoryEncoder, dataUrlOf, bodyOf } from "./history.ts";
import { ResponsesReader, type ResponsesState } from "./responses-reader.ts";
import { objectSchema } from "./schemas.ts";
import type { Wire, WireRequest } from "./wire.ts";

const callId = (id: string) => portableId(id, /^.{1,64}$/);

function contentOf({ text, images }: Content): string | JsonObject[] {
  if (images.length === 0) return text;
  return [
    ...(text ? [{ type: "input_text", text }] : []),
    ...images.map((image) => ({
      type: "input_image",
      image_url: dataUrlOf(image),
      detail: "auto",
    })),
  ];
}

const encoderFor = ({ target }: WireRequest): HistoryEncoder => ({
  user: (content) => [{ role: "user", content: contentOf(content) }],
  assistant(message, replays) {
    const calls = message.toolCalls.map((call) => ({
      type: "function_call",
      call_id: callId(call.id),
      name: portableName(call.functionName),
      arguments: argumentsTextOf(call),
    }));
    const state = replays ? stateOf<ResponsesState>(message, target) : undefined;
    if (state)
      return state.items.map((item) =>
        item.type === "function_call" ? { ...item, ...calls.shift() } : item,
      );
    // Without their reasoning, items must go back without their ids.
    return [...(message.text ? [{ role: "assistant", content: message.text }] : []), ...calls];
  },
  result: ({ callId: id }, content) => [
    { type: "function_call_output", call_id: callId(id), output: contentOf(content) },
  ],
});

/** A model that does not reason refuses these fields, an older one the higher efforts, and a pro one the lower. */
function reasoningOf({ target: { id }, effort, asksForSummary }: WireRequest): JsonObject {
  const version = Number(/gpt-(\d+(?:\.\d+)?)/.exec(id)?.[1]);
  if (version < 5 || /-chat\b|^chatgpt/.test(id)) return {};
  const highest = version >= 5.6 ? "max" : version >= 5.2 ? "xhigh" : "high";
  const efforts = { low: /-pro\b/.test(id) ? "high" : "low", high: "high", max: highest };
  return {
    reasoning: { effort: efforts[effort], summary: asksForSummary ? "auto" : undefined },
    include: ["reasoning.encrypted_content"],
  };
}

export const responses: Wire = {
  modelsPath: "/models",
  headers: bearer,
  prepare(request) {
    const tools = toolsPiece(request, () =>
      request.tools.map(({ name, description, parameters }) => ({
        type: "function",
        name,
        description,
        parameters: objectSchema(parameters),
        // Otherwise every optional parameter becomes a required one.
        strict: false,
      })),
    );
    const fields = {
      model: request.target.id,
      stream: true,
      store: false,
      prompt_cache_key: request.cacheKey,
      ...reasoningOf(request),
      max_output_tokens: request.outputLimit,
      instructions: request.system || undefined,
    };
    return {
      path: "/responses",
      body: bodyOf(request, { fields, tools, list: "input" }, encoderFor(request)),
      reader: (draft) => new ResponsesReader(draft),
    };
  },
};
