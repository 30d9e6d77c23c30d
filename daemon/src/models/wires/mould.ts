// Nearly all events of a reply are the same JSON round one string, and parsing it is most of what a stream costs.
import { jsonOrNothing } from "#protocol";
import { type JsonObject, parseObject } from "../json.ts";

const MAX_EVENT_LENGTH = 2000;

/** The text of an event on both sides of one of its string values. */
export class Mould {
  private constructor(
    private readonly before: string,
    private readonly after: string,
  ) {}

  /** `valueOf` finds that value in a parsed event, and `key` is its name. */
  static of(data: string, key: string, valueOf: (event: JsonObject) => unknown): Mould | undefined {
    if (data.length > MAX_EVENT_LENGTH) return undefined;
    const [, before, after] =
      new RegExp(String.raw`^(.*?"${key}": ?)"(?:[^"\\]|\\.)*"(.*)$`, "s").exec(data) ?? [];
    if (before === undefined || after === undefined) return undefined;
    // The key may also occur elsewhere. No string in the event can be as long as the event.
    const probe = "?".repeat(data.length);
    const isInPlace = valueOf(parseObject(`${before}"${probe}"${after}`) ?? {}) === probe;
    return isInPlace ? new Mould(before, after) : undefined;
  }

  /** The value in an event that differs in nothing else. */
  valueIn(data: string): string | undefined {
    const { before, after } = this;
    const end = data.length - after.length;
    if (data.slice(0, before.length) !== before || data.slice(end) !== after) return undefined;
    const value = jsonOrNothing(data.slice(before.length, end));
    return typeof value === "string" ? value : undefined;
  }
}
