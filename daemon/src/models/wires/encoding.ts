// What the four APIs share in writing a request.
import { createHash } from "node:crypto";
import type { ToolCallRequest } from "#protocol";
import type { Target } from "../endpoint.ts";
import { type JsonObject, isObject, parseObject, toJson } from "../json.ts";
import type { Message } from "../types.ts";
import type { WireRequest } from "./wire.ts";

export type AssistantMessage = Extract<Message, { role: "assistant" }>;

/** The `opaque` of a reply. It is kept in the journal, so its shape is part of the store format. */
export interface Opaque {
  api: string;
  state?: unknown;
  /** The provider refused the state of the messages before this one. */
  dropsEarlier?: true;
}

export const opaqueOf = (message: Message): Opaque | undefined =>
  message.role === "assistant" && isObject(message.opaque)
    ? (message.opaque as unknown as Opaque)
    : undefined;

/** The state that this very model gave with a message. Any other model would refuse it. */
export function stateOf<State>(
  message: AssistantMessage,
  { name, provider }: Target,
): State | undefined {
  const opaque = opaqueOf(message);
  return message.model === name && opaque?.api === provider.api
    ? (opaque.state as State | undefined)
    : undefined;
}

/** The JSON of some items of an array, without its brackets. */
export const piece = (items: readonly unknown[]): Buffer => Buffer.from(toJson(items).slice(1, -1));

const toolPieces = new WeakMap<object, { api: string; bytes: Buffer }>();

/** A session's tools are frozen, so they are serialised once for each API. */
export function toolsPiece({ tools, target }: WireRequest, items: () => unknown[]): Buffer {
  const { api } = target.provider;
  const known = toolPieces.get(tools);
  if (known?.api === api) return known.bytes;
  const bytes = piece(tools.length > 0 ? items() : []);
  toolPieces.set(tools, { api, bytes });
  return bytes;
}

export const digest = (...parts: (string | Buffer)[]): string =>
  parts
    .reduce((hash, part) => hash.update(part), createHash("sha256"))
    .digest("hex")
    .slice(0, 32);

/** A call's id as it is if this API allows that, else a stand-in that is the same each time. */
export const portableId = (id: string, allowed: RegExp, length = 32): string =>
  allowed.test(id) ? id : digest(id).slice(0, length);

/** Arguments that are no JSON object go back as an empty one: many servers refuse anything else. */
export const argumentsOf = (call: ToolCallRequest): JsonObject => parseObject(call.arguments) ?? {};

export const argumentsTextOf = (call: ToolCallRequest): string =>
  parseObject(call.arguments) ? call.arguments : "{}";

/** A name that the model made up may hold anything, and is checked when it comes back. */
export const portableName = (name: string): string =>
  name.replaceAll(/[^\w-]/g, "_").slice(0, 64) || "_";
