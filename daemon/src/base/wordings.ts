// Where a message leaves the daemon, it becomes its English, and its wording goes beside that.
import { Message, isObject } from "#protocol";
import { MAX_WORDING_DEPTH } from "#protocol/wire/wordings";

type Said<Field> = Field extends string
  ? Field | Message
  : Field extends string[]
    ? (string | Message)[]
    : Field;

type WordedFields<Shape> = "wordings" extends keyof Shape
  ? keyof NonNullable<Shape["wordings"]>
  : never;

/** A wire shape as the daemon writes it: each field that `wordings` mirrors may hold messages. */
export type Worded<Shape> = Shape extends object
  ? {
      [Key in keyof Shape]: Key extends WordedFields<Shape> ? Said<Shape[Key]> : Worded<Shape[Key]>;
    }
  : Shape;

const isMessage = (value: unknown) => value instanceof Message;

function wordingsIn(field: unknown) {
  if (!Array.isArray(field)) return isMessage(field) ? field.wording : undefined;
  return field.some(isMessage)
    ? field.map((item) => (isMessage(item) ? item.wording : null))
    : undefined;
}

function wireFormOf(value: unknown, depth: number): unknown {
  if (isMessage(value)) return value.text;
  if (depth > MAX_WORDING_DEPTH) return value;
  if (Array.isArray(value)) {
    const items = value.map((item) => wireFormOf(item, depth + 1));
    return items.every((item, index) => item === value[index]) ? value : items;
  }
  if (!isObject(value)) return value;
  let result = value;
  for (const [name, field] of Object.entries(value)) {
    const sent = wireFormOf(field, depth + 1);
    if (Object.is(sent, field)) continue;
    const wording = wordingsIn(field);
    result = { ...result, [name]: sent };
    if (wording) result.wordings = { ...(result.wordings as object), [name]: wording };
  }
  return result;
}

/** Copies only the parts that hold a message. */
export const withWordings = <Shape>(value: Worded<Shape>): Shape => wireFormOf(value, 0) as Shape;
