// A stored conversation as its messages.
import { activities } from "../messages/common/activity.ts";
import { oneLine } from "../text/terminal-text.ts";
import type { StoredEvent } from "../wire/events/index.ts";
import { textOfInput } from "./state.ts";
import { type CallItem, type TextItem, Transcript } from "./transcript.ts";

/** The text of a reply, which says so if it was interrupted. */
export const replyTextOf = ({ text, isInterrupted }: TextItem): string =>
  isInterrupted ? `${text.trimEnd()}\n\n${activities.replyCutOff()}` : text;

export const callLineOf = ({ request }: CallItem, maxLength?: number): string =>
  oneLine(`${request.name} ${request.target}`, maxLength);

interface Message {
  /** What `resumeAt` takes. Steering has none. */
  id?: string;
  role: "user" | "assistant";
  text: string;
  calls: string[];
}

export function outlineOf(events: StoredEvent[]): Message[] {
  const messages = new Map<unknown, Message>();
  for (const item of new Transcript(() => false, { history: { events } }).items) {
    if (item.kind === "event" || item.kind === "note") continue;
    const id = item.messageId;
    const role = item.kind === "prompt" ? "user" : "assistant";
    const message = messages.get(id) ?? { id, role, text: "", calls: [] };
    messages.set(id ?? item, message);
    if (item.kind === "prompt") message.text = textOfInput(item.input);
    else if (item.kind === "reply") message.text = replyTextOf(item);
    else if (item.kind === "call") message.calls.push(callLineOf(item));
  }
  return [...messages.values()];
}
