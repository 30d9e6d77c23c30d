// What each API must supply: how to write a request, and how to read the stream that answers it.
import type { Effort, ToolCallRequest } from "#protocol";
import type { Target } from "../endpoint.ts";
import type { JsonObject } from "../json.ts";
import type { ModelReply, Prompt } from "../types.ts";

export interface WireRequest extends Prompt {
  target: Target;
  effort: Effort;
  /** Reasoning state is sent back only for the messages from this index on. */
  replayFrom: number;
  /** Sends a conversation's requests to the same cache. */
  cacheKey: string;
  /** False once the account has been refused summaries of reasoning. */
  asksForSummary: boolean;
  /** An image in base64. Absent for a model that cannot see. */
  readImage?: (id: string) => string | undefined;
}

export interface TokenCounts {
  /** Those read from and written to the cache included. */
  input: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
}

/** A reply as it grows. */
export class Draft {
  text = "";
  reasoning = "";
  /** An id may be empty or repeated: the caller mends that. */
  calls: ToolCallRequest[] = [];
  /** Undefined for as long as the provider has not said that the reply is complete. */
  finish: ModelReply["finish"] | undefined;
  counts: TokenCounts | undefined;
  /** What the wire wants back with this message. */
  state: unknown;
  /** An event that reports an error. Nothing more is read after it. */
  error: JsonObject | undefined;
  /** Set by the stream's last event. */
  isClosed = false;
  private unsent = { text: "", reasoning: "" };

  addText(text: string): void {
    this.text += text;
    this.unsent.text += text;
  }

  addReasoning(reasoning: string): void {
    this.reasoning += reasoning;
    this.unsent.reasoning += reasoning;
  }

  /** What was added since the last call. */
  takeUnsent(): { text: string; reasoning: string } {
    const { unsent } = this;
    this.unsent = { text: "", reasoning: "" };
    return unsent;
  }
}

export interface ReplyReader {
  /** `data` is the event before it was parsed. */
  read(event: JsonObject, data: string): void;
  /** Any stretch of the stream, rewritten to say the same in fewer events. */
  condense?(stream: string): string;
  /** The stream has ended; `sawDone` if it did so with `[DONE]`. */
  end(sawDone: boolean): void;
}

export interface Wire {
  /** Added to the base URL to list the provider's models. */
  modelsPath: string;
  headers: (key: string | undefined) => Record<string, string>;
  prepare(request: WireRequest): { path: string; body: Buffer; reader(draft: Draft): ReplyReader };
}
