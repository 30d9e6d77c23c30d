// Google's Gemini API. Its prefix cache needs no markers.
import type { JsonObject } from "../json.ts";
import {
  type AssistantMessage,
  argumentsOf,
  portableName,
  stateOf,
  toolsPiece,
} from "./encoding.ts";
import { GeminiReader, type GeminiState } from "./gemini-reader.ts";
import { type HistoryEncoder, bodyOf } from "./history.ts";
import { objectSchema } from "./schemas.ts";
import { type Wire, type WireRequest, thinkingWithin } from "./wire.ts";

/** Gemini 3 wants a signature on each step's first call, and takes this for one that it did not make. */
const FOREIGN_SIGNATURE = "skip_thought_signature_validator";

function partsOf(message: AssistantMessage, state: GeminiState | undefined): JsonObject[] {
  const calls = message.toolCalls.map((call) => ({
    functionCall: { id: call.id, name: portableName(call.functionName), args: argumentsOf(call) },
  }));
  if (state)
    return state.parts.map((part) => ("text" in part ? part : { ...calls.shift(), ...part }));
  return [
    ...(message.text ? [{ text: message.text }] : []),
    ...calls.map((call, index) => ({
      ...call,
      thoughtSignature: index === 0 ? FOREIGN_SIGNATURE : undefined,
    })),
  ];
}

const encoderFor = ({ target }: WireRequest): HistoryEncoder => ({
  user: ({ text, images }) => [
    {
      role: "user",
      parts: [
        ...images.map(({ mediaType, base64 }) => ({
          inlineData: { mimeType: mediaType, data: base64 },
        })),
        ...(text ? [{ text }] : []),
      ],
    },
  ],
  assistant(message, replays) {
    const parts = partsOf(message, replays ? stateOf<GeminiState>(message, target) : undefined);
    return parts.length > 0 ? [{ role: "model", parts }] : [];
  },
  result: ({ callId: id, name, isError }, { text }) => [
    {
      functionResponse: {
        id,
        name: portableName(name),
        response: isError ? { error: text } : { output: text },
      },
    },
  ],
  resultsField: "parts",
  resultImagesFollow: true,
});

/** The thinking budgets that every Gemini 2.5 accepts. */
const THINKING_RANGE = { least: 512, most: 24_576 };

/** Levels came with Gemini 3, and models before 2.5 refuse any word of thinking. */
function thinkingOf({ target: { id }, effort, outputLimit }: WireRequest): JsonObject | undefined {
  const version = Number(/gemini-(\d+(?:\.\d+)?)/.exec(id)?.[1]);
  if (version < 2.5 || id.startsWith("gemma")) return undefined;
  if (version < 3) {
    const usual = effort === "low" ? 1024 : -1;
    const most = usual < 0 ? THINKING_RANGE.most : usual;
    const thinkingBudget = outputLimit
      ? Math.max(THINKING_RANGE.least, Math.min(most, thinkingWithin(outputLimit)))
      : usual;
    return { includeThoughts: true, thinkingBudget };
  }
  return { includeThoughts: true, thinkingLevel: effort === "low" ? "LOW" : "HIGH" };
}

export const gemini: Wire = {
  modelsPath: "/v1beta/models?pageSize=1000",
  headers: (key): Record<string, string> => (key ? { "x-goog-api-key": key } : {}),
  prepare(request) {
    const { target, system } = request;
    const tools = toolsPiece(request, () => [
      {
        functionDeclarations: request.tools.map(({ name, description, parameters }) => ({
          name,
          description,
          parametersJsonSchema: objectSchema(parameters),
        })),
      },
    ]);
    const fields = {
      generationConfig: {
        thinkingConfig: thinkingOf(request),
        maxOutputTokens: request.outputLimit,
      },
      systemInstruction: system ? { parts: [{ text: system }] } : undefined,
    };
    const model = encodeURIComponent(target.id.replace(/^models\//, ""));
    return {
      path: `/v1beta/models/${model}:streamGenerateContent?alt=sse`,
      body: bodyOf(request, { fields, tools, list: "contents" }, encoderFor(request)),
      reader: (draft) => new GeminiReader(draft),
    };
  },
};
