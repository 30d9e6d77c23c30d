// A stored conversation, for reading outside the terminal UI.
import { type Client, type Payload, type StoredEvent, textOfInput } from "#protocol";
import { oneLine } from "./output.ts";

const PAGE_EVENTS = 1000;

/** All of a session's events, oldest first, without rewound ones. */
export async function readHistory(
  client: Client,
  sessionId: string,
  beforeSeq?: number,
): Promise<StoredEvent[]> {
  const pages: StoredEvent[][] = [];
  do {
    const page = await client.persist("session/history", {
      sessionId,
      beforeSeq,
      limit: PAGE_EVENTS,
    });
    pages.unshift(page.events);
    beforeSeq = page.nextBeforeSeq;
  } while (beforeSeq !== undefined);
  return pages.flat();
}

/** The text of a reply, which says so if it was interrupted. */
export const replyTextOf = (reply: Payload<"model.response.completed">): string =>
  reply.interrupted
    ? `${reply.assistantContent.trimEnd()}\n\n[The reply was cut off here.]`
    : reply.assistantContent;

interface Message {
  /** What `--resume-at` takes. Steering has none. */
  id?: string;
  role: "user" | "assistant";
  text: string;
  calls: string[];
}

export function outlineOf(events: StoredEvent[]): Message[] {
  const messages: Message[] = [];
  for (const { type, payload } of events) {
    if (type === "turn.started" || type === "turn.steered") {
      const id = type === "turn.started" ? payload.messageId : undefined;
      messages.push({ id, role: "user", text: textOfInput(payload.input), calls: [] });
    } else if (type === "model.response.completed") {
      messages.push({
        id: payload.messageId,
        role: "assistant",
        text: replyTextOf(payload),
        calls: [],
      });
    } else if (type === "tool.call.requested") {
      messages
        .findLast(({ role }) => role === "assistant")
        ?.calls.push(oneLine(`${payload.name} ${payload.target}`));
    }
  }
  return messages;
}
