// A conversation in one API's terms. Each message is encoded once, and its bytes are used again.
import { mediaTypeOf } from "../images.ts";
import type { JsonObject } from "../json.ts";
import type { Message } from "../types.ts";
import { type AssistantMessage, Memo, type Piece, joined, piece } from "./encoding.ts";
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

interface Encoded {
  items: Buffer;
  following?: Buffer;
}

const CLOSING = Buffer.from("]}");
const encodings = new Memo<Encoded>();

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

function encode(
  message: Message,
  replays: boolean,
  request: WireRequest,
  encoder: HistoryEncoder,
): Encoded {
  if (message.role === "assistant") return { items: piece(encoder.assistant(message, replays)) };
  const content = contentOf(message.text, message.images, request);
  if (message.role === "user") return { items: piece(encoder.user(content)) };
  const items = piece(encoder.result(message, content));
  if (!encoder.resultImagesFollow || content.images.length === 0) return { items };
  const text = `<orca source="${message.name}">\nThe images of call ${message.callId}.\n</orca>`;
  return { items, following: piece(encoder.user({ text, images: content.images })) };
}

/** One piece for each item of the request's list of messages. Some may be empty. */
export function historyPieces(request: WireRequest, encoder: HistoryEncoder): Piece[] {
  const { messages, target, replayFrom, readImage } = request;
  const plain = `${target.provider.api} ${target.name} ${readImage !== undefined}`;
  const replaying = `${plain} replays`;
  const opening = Buffer.from(`{"role":"user","${encoder.resultsField}":[`);
  const pieces: Piece[] = [];
  let calls: AssistantMessage["toolCalls"] = [];
  let results: (Encoded & { place: number })[] = [];
  let isUsersTurn = true;
  const addUserMessage = (items: Buffer) => {
    if (encoder.bridge && !isUsersTurn) pieces.push(encoder.bridge);
    pieces.push(items);
    isUsersTurn = false;
  };

  for (const [index, message] of messages.entries()) {
    const replays = index >= replayFrom;
    const variant = replays && message.role === "assistant" ? replaying : plain;
    const encoded = encodings.get(message, variant, () =>
      encode(message, replays, request, encoder),
    );
    if (message.role === "user") {
      addUserMessage(encoded.items);
      continue;
    }
    if (message.role === "assistant") {
      calls = message.toolCalls;
      pieces.push(encoded.items);
      if (encoded.items.length > 0) isUsersTurn = calls.length === 0;
      continue;
    }
    results.push({ ...encoded, place: calls.findIndex(({ id }) => id === message.callId) });
    if (messages[index + 1]?.role === "tool") continue;
    // Calls end in any order, and some models match results to them by position.
    results.sort((a, b) => a.place - b.place);
    const items = results.map((result) => result.items);
    pieces.push(...(encoder.resultsField ? [[opening, ...joined(items), CLOSING]] : items));
    for (const { following } of results) if (following) addUserMessage(following);
    results = [];
  }
  return pieces;
}
