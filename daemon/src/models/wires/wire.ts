// What each API must supply: how to write a request, and how to read the stream that answers it.
import type { Steps } from "../../base/steps.ts";
import type { Effort } from "#protocol";
import type { Draft } from "../draft.ts";
import type { Target } from "../endpoint.ts";
import type { JsonObject } from "../json.ts";
import type { Prompt } from "../types.ts";

export interface WireRequest extends Prompt {
  target: Target;
  effort: Effort;
  /** Reasoning state is sent back only for the messages from this index on. */
  replayFrom: number;
  /** Sends a conversation's requests to the same cache. */
  cacheKey: string;
  /** False once the account has been refused summaries of reasoning. */
  asksForSummary: boolean;
  /** In tokens, reasoning included. Set only to keep within a budget, and below the usual limit. */
  outputLimit?: number;
  /** True once the account has refused `max_tokens` in favour of `max_completion_tokens`. */
  usesNewerLimitName?: boolean;
  /** An image in base64. Absent for a model that cannot see. */
  readImage?: (id: string) => string | undefined;
}

export interface ReplyReader {
  read(event: JsonObject): void;
  /** The stream has ended; `sawDone` if it did so with `[DONE]`. It ends the draft. */
  end(sawDone: boolean): void;
}

export interface Wire {
  /** Added to the base URL to list the provider's models. */
  modelsPath: string;
  headers: (key: string | undefined) => Record<string, string>;
  /**
   * The `usual` output limit, where it is not the model's own. A lower one `changesPrompt` if the
   * thinking budget falls with it, and the provider then drops what it had cached.
   */
  outputOf?(request: WireRequest): { usual?: number; changesPrompt?: boolean };
  prepare(request: WireRequest): {
    path: string;
    body: Steps<Buffer>;
    reader(draft: Draft): ReplyReader;
  };
}

/** Thought counts as output, and must leave room for the answer. */
export const thinkingWithin = (outputLimit: number): number => Math.floor(outputLimit * 0.75);
