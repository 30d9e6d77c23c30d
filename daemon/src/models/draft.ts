import type { ToolCallRequest } from "#protocol";
import type { JsonObject } from "./json.ts";
import { Splitter } from "./markup/splitter.ts";
import { readCalls } from "./markup/written-calls.ts";
import { RepetitionWatch } from "./repetition.ts";
import type { ModelReply } from "./types.ts";

export interface TokenCounts {
  /** Those read from and written to the cache included. */
  input: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
}

const nothingUnsent = () => ({ text: "", reasoning: "", replacesSent: false });

/** A reply as it grows. */
export class Draft {
  text = "";
  reasoning = "";
  /** The part of the reasoning that came as such, and not in tags. */
  nativeReasoning = "";
  /** Whether the provider has sent any text, whatever that proved to be. */
  hasText = false;
  /** The size of all that the model has written, half a call included. */
  writtenBytes = 0;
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
  private unsent = nothingUnsent();
  private hasSent = false;
  private readonly splitter: Splitter;
  private readonly repetition = new RepetitionWatch();

  constructor(beginsInThought: boolean) {
    const sink = {
      thought: (text: string) => this.extend("reasoning", text),
      answer: (text: string) => this.extend("text", text),
      restart: () => {
        [this.text, this.reasoning] = ["", this.nativeReasoning];
        this.unsent = { text: "", reasoning: this.reasoning, replacesSent: this.hasSent };
      },
    };
    this.splitter = new Splitter(sink, beginsInThought);
  }

  /** Whether the model's template opened a thought that the reply closed. */
  get beganInThought(): boolean {
    return this.splitter.beginsInThought && !this.nativeReasoning;
  }

  get hasWrittenCall(): boolean {
    return this.splitter.markup !== undefined;
  }

  addText(text: string): void {
    this.hasText ||= text !== "";
    this.splitter.push(text);
    this.count(text, this.splitter.isInData ? "data" : "prose");
  }

  addReasoning(reasoning: string): void {
    this.nativeReasoning += reasoning;
    this.extend("reasoning", reasoning);
    this.count(reasoning, "prose");
  }

  /** Only counts and watches them. The wire puts its calls together. */
  noteArguments(piece: string): void {
    this.count(piece, "data");
  }

  isLooping(): boolean {
    return !this.finish && this.repetition.isLooping();
  }

  /** After the wire's last word: lets go of held text, and takes up the calls that were written in it. */
  end(): void {
    this.splitter.end(this.finish === "length");
    const { markup } = this.splitter;
    if (markup === undefined || !this.finish || this.finish === "refusal") return;
    // Beside markup, a call without arguments is the shell of one that the server failed to read.
    this.calls = this.calls.filter((call) => call.arguments !== "{}");
    if (this.calls.length === 0) this.calls = readCalls(markup);
    if (this.calls.length === 0) this.finish = "malformed_call";
  }

  /** What was added since the last call. */
  takeUnsent(): ReturnType<typeof nothingUnsent> {
    const { unsent } = this;
    this.unsent = nothingUnsent();
    this.hasSent = this.text !== "" || this.reasoning !== "";
    return unsent;
  }

  private extend(field: "text" | "reasoning", more: string): void {
    this[field] += more;
    this.unsent[field] += more;
  }

  private count(text: string, kind: "prose" | "data"): void {
    this.writtenBytes += Buffer.byteLength(text);
    this.repetition.add(text, kind);
  }
}
