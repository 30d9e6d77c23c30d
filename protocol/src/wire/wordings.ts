// An object with messages for a person has `wordings`, which mirrors the fields that hold them.
import { type Wording, translate } from "../messages/message.ts";
import { isObject } from "./json.ts";

/** No shape has a message deeper than this. What lies deeper is a user's or a model's data. */
export const MAX_WORDING_DEPTH = 8;

const isWording = (value: unknown): value is Wording =>
  isObject(value) &&
  typeof value.id === "string" &&
  (value.values === undefined ||
    (isObject(value.values) &&
      Object.values(value.values).every((each) => typeof each !== "object" || isWording(each))));

function translated(field: unknown, wording: unknown): unknown {
  if (Array.isArray(field) && Array.isArray(wording))
    return field.map((item, index) => translated(item, wording[index]));
  return (typeof field === "string" && isWording(wording) && translate(wording)) || field;
}

/** Replaces each message in `value` that has a translation. */
export function translateIn(value: unknown, depth = 0): void {
  if (typeof value !== "object" || value === null || depth > MAX_WORDING_DEPTH) return;
  for (const field of Object.values(value)) translateIn(field, depth + 1);
  if (!isObject(value) || !isObject(value.wordings)) return;
  for (const [name, wording] of Object.entries(value.wordings))
    if (Object.hasOwn(value, name)) value[name] = translated(value[name], wording);
}
