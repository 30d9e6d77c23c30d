import type { GenerateContentResponse, Part } from "@google/genai";
import type { Draft } from "../draft.ts";
import { type JsonObject, tokens } from "../json.ts";
import type { ModelReply } from "../types.ts";
import type { ReplyReader } from "./wire.ts";

/** A reply's parts, each with the signature that it came with. One without text stands for a call. */
export interface GeminiState {
  parts: Pick<Part, "text" | "thought" | "thoughtSignature">[];
}

function finishOf(reason: string): ModelReply["finish"] {
  if (/MAX_TOKENS|CONTINUATION/.test(reason)) return "length";
  if (/FUNCTION_CALL|TOOL_CALL/.test(reason)) return "malformed_call";
  return /SAFETY|RECITATION|PROHIBITED|BLOCKLIST|SPII|LANGUAGE/.test(reason) ? "refusal" : "stop";
}

export class GeminiReader implements ReplyReader {
  private readonly parts: GeminiState["parts"] = [];

  constructor(private readonly draft: Draft) {}

  read(json: JsonObject): void {
    const { candidates, usageMetadata, promptFeedback } = json as Partial<GenerateContentResponse>;
    const { draft } = this;
    const candidate = candidates?.[0];
    for (const part of candidate?.content?.parts ?? []) this.readPart(part);
    if (candidate?.finishReason) draft.finish = finishOf(candidate.finishReason);
    if (promptFeedback?.blockReason) {
      const message = `its content filter blocked the request (${promptFeedback.blockReason})`;
      draft.error = { error: { code: 400, message } };
    }
    if (!usageMetadata?.promptTokenCount) return;
    draft.counts = {
      input: tokens(usageMetadata.promptTokenCount),
      cacheRead: tokens(usageMetadata.cachedContentTokenCount),
      cacheWrite: 0,
      output: tokens(usageMetadata.candidatesTokenCount) + tokens(usageMetadata.thoughtsTokenCount),
    };
  }

  end(): void {
    const { draft, parts } = this;
    draft.end();
    // The parts lack a call that was text.
    if (parts.some((part) => part.thoughtSignature) && !draft.hasWrittenCall)
      draft.state = { parts } satisfies GeminiState;
  }

  private readPart({ text = "", thought, thoughtSignature, functionCall: call }: Part): void {
    const { draft, parts } = this;
    if (call) {
      const { id = "", name = "", args = {} } = call;
      const json = JSON.stringify(args);
      draft.calls.push({ id, functionName: name, arguments: json });
      draft.noteArguments(json);
      return void parts.push({ thoughtSignature });
    }
    if (thought) draft.addReasoning(text);
    else draft.addText(text);
    const last = parts.at(-1);
    if (thoughtSignature) parts.push({ text, thought, thoughtSignature });
    else if (thought || !text) return;
    else if (last?.text && !last.thoughtSignature) last.text += text;
    else parts.push({ text });
  }
}
