// Puts the tool calls of a Chat Completions stream together, from pieces that each server cuts its own way.
import { isObject, parseObject } from "../json.ts";

export interface CallDelta {
  index?: number;
  id?: string | null;
  function?: { name?: string | null; arguments?: unknown } | null;
  extra_content?: unknown;
}

interface PartialCall {
  id: string;
  name: string;
  joined: string;
  lastPiece: string;
  /** Each piece so far began with the one before, as from a server that sends them all again. */
  isCumulative: boolean;
  extra?: unknown;
}

function argumentsOf({ joined, lastPiece, isCumulative }: PartialCall): string {
  if (!joined.trim()) return "{}";
  return isCumulative && !parseObject(joined) && parseObject(lastPiece) ? lastPiece : joined;
}

export class ChatCalls {
  private readonly calls: PartialCall[] = [];
  private readonly callAt = new Map<number, PartialCall>();

  /** Returns the piece of the arguments that the delta held. */
  read({ index, id, function: fields, extra_content }: CallDelta): string {
    const { name, arguments: given } = fields ?? {};
    const hasIndex = typeof index === "number";
    let call = hasIndex
      ? this.callAt.get(index)
      : (this.calls.find((known) => id && known.id === id) ?? this.calls.at(-1));
    const hasNewId = id && call?.id && id !== call.id;
    // With no ids to go by, a name after whole arguments is the only sign of a second call.
    const startsAnother = hasNewId
      ? name || !hasIndex
      : !id && name && given && call?.name && parseObject(call.joined);
    if (!call || startsAnother)
      this.calls.push((call = { id: "", name: "", joined: "", lastPiece: "", isCumulative: true }));
    if (hasIndex) this.callAt.set(index, call);
    call.id ||= id ?? "";
    call.name ||= name ?? "";
    call.extra ??= extra_content;
    const piece = isObject(given) ? JSON.stringify(given) : given;
    if (typeof piece !== "string" || !piece) return "";
    call.isCumulative &&= piece.startsWith(call.lastPiece);
    call.joined += piece;
    call.lastPiece = piece;
    return piece;
  }

  /** Every call that was begun, also one that never got a name. */
  all(): { id: string; name: string; text: string; extra: unknown }[] {
    return this.calls.map((call) => ({
      id: call.id,
      name: call.name,
      text: argumentsOf(call),
      extra: call.extra,
    }));
  }
}
