// What each API must supply: how to write a request, and how to read the stream that answers it.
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
  /** An image in base64. Absent for a model that cannot see. */
  readImage?: (id: string) => string | undefined;
}

export interface ReplyReader {
  /** `data` is the event before it was parsed. */
  read(event: JsonObject, data: string): void;
  /** Any stretch of the stream, rewritten to say the same in fewer events. */
  condense?(stream: string): string;
  /** The stream has ended; `sawDone` if it did so with `[DONE]`. It ends the draft. */
  end(sawDone: boolean): void;
}

export interface Wire {
  /** Added to the base URL to list the provider's models. */
  modelsPath: string;
  headers: (key: string | undefined) => Record<string, string>;
  prepare(request: WireRequest): { path: string; body: Buffer; reader(draft: Draft): ReplyReader };
}
