// Nearly all events of a reply are the same JSON round one string. When many arrive at once,
// joining their strings before the stream is parsed saves most of what reading it costs.
import { literalRegExp } from "#protocol";
import { type JsonObject, parseObject } from "../json.ts";

const MAX_EVENT_LENGTH = 2000;
const STRING_BODY = String.raw`(?:[^"\\\n]|\\[^u\n]|\\u[\da-fA-F]{4})*`;

/** The text of a server-sent event on both sides of one of its string values. */
export class Mould {
  private constructor(
    private readonly before: string,
    private readonly after: string,
  ) {}

  /** `valueOf` finds that value in a parsed event, and `key` is its name. */
  static of(data: string, key: string, valueOf: (event: JsonObject) => unknown): Mould | undefined {
    if (data.length > MAX_EVENT_LENGTH) return undefined;
    const [, before, after] = new RegExp(`^(.*?"${key}": ?")${STRING_BODY}(".*)$`).exec(data) ?? [];
    if (before === undefined || after === undefined) return undefined;
    // The key may also occur elsewhere. No string in the event can be as long as the event.
    const probe = "?".repeat(data.length);
    const isInPlace = valueOf(parseObject(before + probe + after) ?? {}) === probe;
    return isInPlace ? new Mould(`data: ${before}`, `${after}\n\n`) : undefined;
  }

  /** Makes one event of each run of whole events in `stream` that differ only in the value. */
  joinRuns(stream: string): string {
    const { before, after } = this;
    const event = literalRegExp(before) + STRING_BODY + literalRegExp(after);
    const runs = new RegExp(`(?<=\n\n)(?:${event}){2,}`, "g");
    return stream.replace(runs, (run) => run.replaceAll(after + before, ""));
  }
}
