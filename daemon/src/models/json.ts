import { isObject, jsonOrNothing } from "#protocol";

export { isObject };

export type JsonObject = Record<string, unknown>;

/** Undefined for anything but the JSON of an object. */
export function parseObject(text: string): JsonObject | undefined {
  const value = jsonOrNothing(text);
  return isObject(value) ? value : undefined;
}

/** Providers refuse a lone surrogate, and one in the history would block a session for good. */
export const toJson = (value: unknown): string =>
  JSON.stringify(value, (_key, item: unknown) =>
    typeof item === "string" ? item.toWellFormed() : item,
  );

/** A token count as a provider reported it, which may be anything. */
export const tokens = (value: unknown): number =>
  typeof value === "number" && value > 0 && Number.isFinite(value) ? Math.round(value) : 0;
