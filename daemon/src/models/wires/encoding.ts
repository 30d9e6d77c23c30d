// Request bodies are joined from pieces that are serialised once, so a step's work is that of its new messages.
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

const COMMA = Buffer.from(",");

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

/** Keeps the latest value made for each object, for as long as its variant stays the same. */
export class Memo<Value> {
  private readonly entries = new WeakMap<object, { variant: string; value: Value }>();

  get(source: object, variant: string, make: () => Value): Value {
    const entry = this.entries.get(source);
    if (entry?.variant === variant) return entry.value;
    const value = make();
    this.entries.set(source, { variant, value });
    return value;
  }
}

/** The JSON of some items of an array, without its brackets. */
export const piece = (items: readonly unknown[]): Buffer => Buffer.from(toJson(items).slice(1, -1));

const pieces = new Memo<Buffer>();

export const toolsPiece = ({ tools, target }: WireRequest, items: () => unknown[]): Buffer =>
  tools.length > 0 ? pieces.get(tools, target.provider.api, () => piece(items())) : Buffer.alloc(0);

/** Items of an array, as bytes or as a run of them. */
export type Piece = Buffer | Buffer[];

/** The pieces that hold something, with commas between them. */
export function joined(parts: Piece[]): Buffer[] {
  const result: Buffer[] = [];
  for (const part of parts) {
    if (part.length === 0) continue;
    if (result.length > 0) result.push(COMMA);
    if (Array.isArray(part)) result.push(...part);
    else result.push(part);
  }
  return result;
}

/** `fields`, then an array for each of `lists` that is not empty. */
export function bodyOf(fields: JsonObject, lists: Record<string, Buffer[]>): Buffer {
  const arrays = Object.entries(lists)
    .filter(([, parts]) => parts.some((part) => part.length > 0))
    .flatMap(([name, parts]) => [Buffer.from(`,"${name}":[`), ...parts, Buffer.from("]")]);
  return Buffer.concat([Buffer.from(toJson(fields).slice(0, -1)), ...arrays, Buffer.from("}")]);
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
