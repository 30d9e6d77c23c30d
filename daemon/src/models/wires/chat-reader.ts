// Reads a Chat Completions stream. Compatible servers differ in nearly every field, so none is relied on.
import type { Draft } from "../draft.ts";
import { type JsonObject, tokens } from "../json.ts";
import type { ModelReply } from "../types.ts";
import { type CallDelta, ChatCalls } from "./chat-calls.ts";
import type { ReplyReader } from "./wire.ts";

/** What a compatible server wants back with its message. */
export interface ChatState {
  /** The field that the reasoning came in, unless that was `reasoning_content`. */
  reasoningField?: "reasoning" | "none";
  /** OpenRouter's `reasoning_details`. */
  details?: JsonObject[];
  /** The `extra_content` of each call, in order, where Gemini keeps its signatures. */
  extras?: unknown[];
}

interface ContentPart {
  text?: string;
  thinking?: ContentPart[];
}

interface Delta {
  content?: string | ContentPart[] | null;
  refusal?: string | null;
  reasoning_content?: string | null;
  reasoning?: string | null;
  reasoning_details?: JsonObject[] | null;
  tool_calls?: CallDelta[] | null;
}

interface ChatUsage {
  prompt_tokens?: number;
  completion_tokens?: number;
  total_tokens?: number;
  prompt_cache_hit_tokens?: number;
  cached_tokens?: number;
  prompt_tokens_details?: { cached_tokens?: number; cache_write_tokens?: number } | null;
}

interface Chunk {
  choices?:
    | {
        delta?: Delta;
        message?: Delta;
        finish_reason?: string | null;
        usage?: ChatUsage;
        error?: unknown;
      }[]
    | null;
  usage?: ChatUsage | null;
  x_groq?: { usage?: ChatUsage };
}

const finishes: Record<string, ModelReply["finish"]> = {
  length: "length",
  model_length: "length",
  content_filter: "refusal",
};
const BROKEN_FINISHES = new Set(["insufficient_system_resource", "aborted", "error"]);

export class ChatReader implements ReplyReader {
  private readonly calls = new ChatCalls();
  private readonly state: ChatState = {};

  constructor(
    private readonly draft: Draft,
    /** Whether the provider is known to end good replies without saying so. */
    private readonly endsSilently: boolean,
  ) {}

  read(event: JsonObject): void {
    const chunk = event as Chunk;
    const choice = chunk.choices?.[0];
    const usage = chunk.usage ?? choice?.usage ?? chunk.x_groq?.usage;
    if (usage) this.readUsage(usage);
    const delta = choice?.delta ?? choice?.message;
    if (delta) this.readDelta(delta);
    const reason = choice?.finish_reason;
    if (!reason) return;
    this.draft.finish = finishes[reason] ?? "stop";
    if (BROKEN_FINISHES.has(reason))
      this.draft.error = { error: choice.error ?? `the reply was broken off (${reason})` };
  }

  end(sawDone: boolean): void {
    const { draft, state } = this;
    if (sawDone || this.endsSilently) draft.finish ??= "stop";
    const begun = this.calls.all();
    const calls = begun.filter(({ name }) => name);
    draft.calls = calls.map(({ id, name, text }) => ({ id, functionName: name, arguments: text }));
    if (draft.finish === "stop" && calls.length === 0 && begun.length > 0)
      draft.finish = "malformed_call";
    draft.end();
    // A server that leaves thought in the text has no field for it, and may refuse one.
    if (draft.reasoning && !draft.nativeReasoning) state.reasoningField = "none";
    if (calls.some(({ extra }) => extra)) state.extras = calls.map(({ extra }) => extra);
    if (Object.keys(state).length > 0) draft.state = state;
  }

  private readDelta(delta: Delta): void {
    const { draft, state } = this;
    if (delta.reasoning_content) draft.addReasoning(delta.reasoning_content);
    else if (delta.reasoning) {
      draft.addReasoning(delta.reasoning);
      state.reasoningField = "reasoning";
    }
    if (Array.isArray(delta.content)) {
      for (const { text = "", thinking = [] } of delta.content) {
        for (const thought of thinking) draft.addReasoning(thought.text ?? "");
        if (thinking.length > 0) state.reasoningField = "none";
        draft.addText(text);
      }
    } else if (delta.content) draft.addText(delta.content);
    if (delta.refusal) draft.addText(delta.refusal);
    for (const detail of delta.reasoning_details ?? []) this.readDetail(detail);
    for (const call of delta.tool_calls ?? []) draft.noteArguments(this.calls.read(call));
  }

  /** A detail's text streams in pieces, and must go back whole beside its signature. */
  private readDetail(detail: JsonObject): void {
    const details = (this.state.details ??= []);
    const last = details.at(-1);
    const field =
      detail.type === "reasoning.text"
        ? "text"
        : detail.type === "reasoning.summary"
          ? "summary"
          : undefined;
    if (!field || !last || last.type !== detail.type || last.index !== detail.index)
      return void details.push(detail);
    const whole = [last[field], detail[field]].join("");
    Object.assign(last, Object.fromEntries(Object.entries(detail).filter(([, value]) => value)), {
      [field]: whole,
    });
  }

  private readUsage(usage: ChatUsage): void {
    const details = usage.prompt_tokens_details;
    const input = tokens(usage.prompt_tokens);
    this.draft.counts = {
      input,
      cacheRead: tokens(
        usage.prompt_cache_hit_tokens ?? details?.cached_tokens ?? usage.cached_tokens,
      ),
      cacheWrite: tokens(details?.cache_write_tokens),
      // xAI counts reasoning in the total only.
      output: Math.max(tokens(usage.completion_tokens), tokens(usage.total_tokens) - input),
    };
  }
}
