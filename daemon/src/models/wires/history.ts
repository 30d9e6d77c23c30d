// A request's body in one API's terms. It is kept, so that the next one only adds its new messages.
import type { Steps } from "../../base/steps.ts";
import { mediaTypeOf } from "../images.ts";
import { type JsonObject, toJson } from "../json.ts";
import type { Message } from "../types.ts";
import { type AssistantMessage, piece } from "./encoding.ts";
import type { WireRequest } from "./wire.ts";

type Result = Extract<Message, { role: "tool" }>;

export interface Image {
  mediaType: string;
  base64: string;
}

export interface Content {
  text: string;
  images: Image[];
}

export interface HistoryEncoder {
  user(content: Content): JsonObject[];
  /** `replays` says whether the message's reasoning state may be sent. */
  assistant(message: AssistantMessage, replays: boolean): JsonObject[];
  result(message: Result, content: Content): JsonObject[];
  /** For an API that wants all of a step's results in one user message: the field that lists them. */
  resultsField?: string;
  /** For an API whose results are text alone: their images follow in a user message. */
  resultImagesFollow?: boolean;
  /** For a model that takes a user message only after one of its own: what stands in for that. */
  bridge?: Buffer;
}

/** All of a body but the conversation, which goes at the end of its `list`. */
export interface Frame {
  fields: JsonObject;
  tools: Buffer;
  list: string;
  /** Items before the conversation. */
  opening?: JsonObject[];
}

const CLOSING = "]}";
const GROWTH = 1.5;
/** A resumed session has all of its messages to write. An ordinary request adds fewer than this. */
const MESSAGES_PER_STEP = 16;

export const dataUrlOf = ({ mediaType, base64 }: Image): string =>
  `data:${mediaType};base64,${base64}`;

function contentOf(text: string, ids: string[] = [], { readImage }: WireRequest): Content {
  const content: Content = { text, images: [] };
  for (const id of ids) {
    const base64 = readImage?.(id);
    if (base64) content.images.push({ mediaType: mediaTypeOf(id), base64 });
    else content.text += `\n[Image ${id} cannot be shown to you.]`;
  }
  return content;
}

class Body {
  private readonly written: Message[] = [];
  private buffer = Buffer.alloc(0);
  private length = 0;
  private isListEmpty = true;
  private isUsersTurn = true;

  /** `variant` names all that the bytes depend on, apart from the messages and the tools. */
  constructor(
    private readonly variant: string,
    private readonly frame: Frame,
  ) {
    const { fields, tools, list, opening = [] } = frame;
    this.write(Buffer.from(toJson(fields).slice(0, -1)));
    if (tools.length > 0) this.write(Buffer.from(',"tools":['), tools, Buffer.from("]"));
    this.write(Buffer.from(`,"${list}":[`));
    this.addItems(piece(opening));
  }

  begins(variant: string, { tools }: Frame, messages: readonly Message[]): boolean {
    return (
      this.variant === variant &&
      this.frame.tools.equals(tools) &&
      this.written.every((message, index) => message === messages[index])
    );
  }

  /** The bytes are good until the next call, which writes over their end. */
  *extendTo(request: WireRequest, encoder: HistoryEncoder): Steps<Buffer> {
    const { messages, replayFrom } = request;
    const results: Result[] = [];
    const first = this.written.length;
    for (let index = first, message; (message = messages[index]); index++) {
      if (message.role === "user") {
        this.addUserMessage(contentOf(message.text, message.images, request), encoder);
      } else if (message.role === "assistant") {
        const items = encoder.assistant(message, index >= replayFrom);
        this.addItems(piece(items));
        if (items.length > 0) this.isUsersTurn = message.toolCalls.length === 0;
      } else {
        results.push(message);
        if (messages[index + 1]?.role !== "tool")
          this.addResults(results.splice(0), request, encoder);
      }
      this.written.push(message);
      if ((index - first + 1) % MESSAGES_PER_STEP === 0) yield;
    }
    this.write(Buffer.from(CLOSING));
    const whole = this.buffer.subarray(0, this.length);
    this.length -= CLOSING.length;
    return whole;
  }

  private addResults(results: Result[], request: WireRequest, encoder: HistoryEncoder): void {
    const calls = this.written.findLast((message) => message.role === "assistant")?.toolCalls ?? [];
    const placeOf = ({ callId }: Result) => calls.findIndex(({ id }) => id === callId);
    // Calls end in any order, and some models match results to them by position.
    const ordered = results
      .sort((a, b) => placeOf(a) - placeOf(b))
      .map((result) => ({ result, content: contentOf(result.text, result.images, request) }));
    const items = ordered.flatMap(({ result, content }) => encoder.result(result, content));
    const { resultsField, resultImagesFollow } = encoder;
    this.addItems(piece(resultsField ? [{ role: "user", [resultsField]: items }] : items));
    for (const { result, content } of resultImagesFollow ? ordered : []) {
      const text = `<orca source="${result.name}">\nThe images of call ${result.callId}.\n</orca>`;
      if (content.images.length > 0) this.addUserMessage({ ...content, text }, encoder);
    }
  }

  private addUserMessage(content: Content, encoder: HistoryEncoder): void {
    if (encoder.bridge && !this.isUsersTurn) this.addItems(encoder.bridge);
    this.addItems(piece(encoder.user(content)));
    this.isUsersTurn = false;
  }

  private addItems(items: Buffer): void {
    if (items.length === 0) return;
    this.write(Buffer.from(this.isListEmpty ? "" : ","), items);
    this.isListEmpty = false;
  }

  private write(...parts: Buffer[]): void {
    for (const part of parts) {
      const needed = this.length + part.length;
      if (needed > this.buffer.length) {
        const larger = Buffer.allocUnsafe(Math.ceil(needed * GROWTH));
        this.buffer.copy(larger, 0, 0, this.length);
        this.buffer = larger;
      }
      this.length += part.copy(this.buffer, this.length);
    }
  }
}

/** By a conversation's first message. Its requests are sent one after another. */
const bodies = new WeakMap<object, Body>();

export function* bodyOf(
  request: WireRequest,
  frame: Frame,
  encoder: HistoryEncoder,
): Steps<Buffer> {
  const { messages, target, replayFrom, readImage } = request;
  const variant = JSON.stringify([
    [target.provider.api, target.name, replayFrom, readImage !== undefined],
    [frame.fields, frame.opening],
  ]);
  const key = messages[0] ?? request;
  const known = bodies.get(key);
  const body = known?.begins(variant, frame, messages) ? known : new Body(variant, frame);
  // An image that cannot be read leaves a body half written, and that one must not be kept.
  bodies.delete(key);
  const bytes = yield* body.extendTo(request, encoder);
  bodies.set(key, body);
  return bytes;
}
