// What the rest of the daemon knows of models. Nothing here belongs to one API.
import type { Effort, Environment, ToolCallRequest, Usage } from "#protocol";
import type { Phrase } from "../base/phrases.ts";
import type { Config } from "../config/schema.ts";
import type { SessionImages } from "./images.ts";

export interface ToolSpec {
  name: string;
  description: string;
  parameters: Record<string, unknown>;
}

/** Messages never change, so a wire format may keep each one's serialised form by identity. */
export type Message = Readonly<
  | { role: "user"; text: string; images?: string[] }
  | {
      role: "assistant";
      model: string;
      text: string;
      reasoning: string;
      toolCalls: ToolCallRequest[];
      /** The `opaque` of the reply that this message records. */
      opaque?: unknown;
    }
  | {
      role: "tool";
      callId: string;
      name: string;
      text: string;
      isError: boolean;
      images?: string[];
    }
>;

export interface Prompt {
  system: string;
  tools: readonly ToolSpec[];
  messages: readonly Message[];
}

/** Whose keys, endpoints, proxies and certificates a request uses. */
export interface Access {
  config: Config;
  env: Environment;
}

/** A limit in dollars or tokens, as it stands now. */
export interface Cap {
  /** Requests under caps of one owner spend from the same sum. */
  owner: string;
  kind: "cost_budget" | "token_budget";
  limit: number;
  used: number;
  /** What stops the work. `needed` is the least that a request which was not sent would take. */
  end(needed?: number): Error;
}

/** What an attempt may use, known before it is sent. */
export interface Quote {
  /** The most, with a reply of this many tokens. */
  withOutput: (tokens: number) => Usage;
  /** How long the reply can get if no limit is set. */
  usualOutput: number;
}

export interface Grant {
  /** In tokens, reasoning included. Absent if the usual output can be paid for. */
  outputLimit?: number;
  /** Called when the attempt is over, and its usage has been reported. */
  release: () => void;
}

/** The session, or the turn, that a request is made for. */
interface Sender extends Access {
  sessionId: string;
  images: Pick<SessionImages, "base64Of">;
  budget?: { caps(): Cap[] };
}

interface Retry {
  attempt: number;
  maxAttempts: number;
  delayMs: number;
  reason: Phrase;
}

export interface ModelRequest extends Prompt {
  model: string;
  effort: Effort;
  access: Sender;
  signal: AbortSignal;
  /** Another model can take over, so give up soon. */
  hasFallback?: boolean;
  /** Asked before each attempt. It may wait, or throw. */
  admit?: (quote: Quote) => Promise<Grant>;
  onText?: (text: string) => void;
  onReasoning?: (text: string) => void;
  /** The text and reasoning given so far are void. */
  onRetry?: (retry: Retry) => void;
  /** They are void too, and are given again: the one proved to be the other. */
  onRetract?: () => void;
  onQueued?: () => void;
  /** Called for each attempt that the provider bills, also one that failed or was interrupted. */
  onUsage?: (model: string, usage: Usage) => void;
}

export interface ModelReply {
  model: string;
  text: string;
  reasoning: string;
  /** Their ids are unique within the reply. Their arguments may be anything. */
  toolCalls: ToolCallRequest[];
  /** `length`: cut by the output limit. `malformed_call`: a call was begun that cannot be read. */
  finish: "stop" | "length" | "refusal" | "malformed_call";
  usage: Usage;
  /** JSON that the provider wants back with this message. */
  opaque?: unknown;
}

export interface ModelInfo {
  /** The normalised name: `deepseek-flash`, or `PROVIDER/model`. */
  name: string;
  provider: string;
  contextWindow: number;
  supportsImages: boolean;
  /** US dollars per million tokens, at this hour. */
  price?: { input: number; cacheHit: number; output: number };
  /** Also true of a provider that takes no key. */
  hasKey: boolean;
}

export interface Models {
  /** Resolves `auto`, aliases and, for undefined, the default. Throws for an unknown provider. */
  describe(name: string | undefined, access: Access): ModelInfo;
  /** Like `describe`, but first waits for a refresh of the price list that is due. */
  lookUp(name: string, access: Access, signal: AbortSignal): Promise<ModelInfo>;
  /** The models that a provider says it has. Throws a `ModelError`. */
  offeredBy(provider: string, access: Access): Promise<ModelInfo[]>;
  /** Whether an answer of `offeredBy` has named this model since the daemon started. */
  wasOffered(name: string): boolean;
  /** Streams one reply, with retries. Throws a `ModelError`, or the signal's reason. */
  complete(request: ModelRequest): Promise<ModelReply>;
}
