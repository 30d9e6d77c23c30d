import type {
  ContentBlock,
  MessageDeltaUsage,
  RawContentBlockDelta,
  RawMessageStreamEvent,
} from "@anthropic-ai/sdk/resources/messages";
import type { Draft } from "../draft.ts";
import { type JsonObject, tokens } from "../json.ts";
import type { ModelReply } from "../types.ts";
import type { ReplyReader } from "./wire.ts";

/** A reply's thinking and text, in their order. Its calls go back after them. */
export interface AnthropicState {
  blocks: JsonObject[];
}

const finishes: Record<string, ModelReply["finish"]> = {
  max_tokens: "length",
  model_context_window_exceeded: "length",
  refusal: "refusal",
  schema_enforcement_failed: "malformed_call",
};

/** Thinking without a signature was broken off, and would be refused. */
function replayable(block: ContentBlock): JsonObject[] {
  if (block.type === "text") return block.text.trim() ? [{ type: "text", text: block.text }] : [];
  const isSealed = block.type === "thinking" ? block.signature : block.type === "redacted_thinking";
  return isSealed ? [{ ...block }] : [];
}

export class AnthropicReader implements ReplyReader {
  private readonly blocks = new Map<number, ContentBlock>();
  private readonly inputs = new Map<ContentBlock, string>();
  private usage: Partial<MessageDeltaUsage> = {};

  constructor(private readonly draft: Draft) {}

  read(json: JsonObject): void {
    const event = json as unknown as RawMessageStreamEvent;
    const { draft } = this;
    switch (event.type) {
      case "message_start":
        return this.readUsage(event.message.usage);
      case "content_block_start": {
        const block = event.content_block;
        this.blocks.set(event.index, block);
        if (block.type === "text") draft.addText((block.text ||= ""));
        if (block.type === "thinking") draft.addReasoning((block.thinking ||= ""));
        return;
      }
      case "content_block_delta":
        return this.readDelta(this.blocks.get(event.index), event.delta);
      case "message_delta": {
        const { stop_reason: reason, stop_details: details } = event.delta;
        if (reason) draft.finish = finishes[reason] ?? "stop";
        if (reason === "refusal" && !draft.hasText) draft.addText(details?.explanation ?? "");
        return this.readUsage(event.usage);
      }
      case "message_stop":
        draft.finish ??= "stop";
        draft.isClosed = true;
    }
  }

  end(): void {
    const blocks = [...this.blocks.values()];
    this.draft.calls = blocks
      .filter((block) => block.type === "tool_use")
      .map((block) => ({
        id: block.id,
        functionName: block.name,
        arguments: this.inputs.get(block) || JSON.stringify(block.input ?? {}),
      }));
    this.draft.end();
    const kept = blocks.flatMap(replayable);
    // A message may not end in thinking, as one does that the output limit cut.
    if (this.draft.calls.length === 0) kept.length = kept.findLastIndex(isText) + 1;
    if (!kept.every(isText)) this.draft.state = { blocks: kept } satisfies AnthropicState;
  }

  private readDelta(block: ContentBlock | undefined, delta: RawContentBlockDelta): void {
    if (delta.type === "text_delta") {
      if (block?.type === "text") block.text += delta.text;
      this.draft.addText(delta.text);
    } else if (delta.type === "thinking_delta" && block?.type === "thinking") {
      block.thinking += delta.thinking;
      this.draft.addReasoning(delta.thinking);
    } else if (delta.type === "signature_delta" && block?.type === "thinking") {
      block.signature = delta.signature;
    } else if (delta.type === "input_json_delta" && block) {
      this.inputs.set(block, (this.inputs.get(block) ?? "") + delta.partial_json);
      this.draft.noteArguments(delta.partial_json);
    }
  }

  /** A later report replaces the figures that it gives, and only those. */
  private readUsage(report: Partial<MessageDeltaUsage> | undefined): void {
    if (!report) return;
    const given = Object.entries(report).filter(([, value]) => value !== null);
    const usage = (this.usage = { ...this.usage, ...Object.fromEntries(given) });
    const cacheRead = tokens(usage.cache_read_input_tokens);
    const cacheWrite = tokens(usage.cache_creation_input_tokens);
    this.draft.counts = {
      input: tokens(usage.input_tokens) + cacheRead + cacheWrite,
      cacheRead,
      cacheWrite,
      output: tokens(usage.output_tokens),
    };
  }
}

const isText = ({ type }: JsonObject) => type === "text";
