// The inbox's messages: what sessions sent each other, and how automations ended.
import { ErrorCode, OrcaError, type Result } from "#protocol";
import { automationMessages } from "#protocol/messages/daemon/automations";
import { Listeners } from "../../../base/async.ts";
import { newId } from "../../../base/ids.ts";
import { type Phrase, edited } from "../../../base/phrases.ts";
import { cutMiddle } from "../../../base/text.ts";
import { withWordings } from "../../../base/wordings.ts";
import type { Store } from "../../../store/store.ts";

/** Beyond this the oldest goes. Its text stays in its session. */
const MAX_MESSAGES = 500;
const MAX_TEXT_BYTES = 8000;

type Item = Result<"inbox/list">["items"][number];
type Message = Item & { from: string; at: number };

export class Mailbox {
  readonly onChange = new Listeners<[]>();
  private readonly table;
  /** Oldest first. */
  private readonly messages: Map<string, Message>;

  constructor(store: Store) {
    this.table = store.table<Message>("inbox");
    const stored = Array.from(this.table.range(), ({ value }) => value).sort((a, b) => a.at - b.at);
    this.messages = new Map(stored.map((message) => [message.id, message]));
  }

  list(): Item[] {
    return [...this.messages.values()];
  }

  post({
    text,
    ...about
  }: Pick<Item, "sessionId" | "title"> & { from: Phrase; text: Phrase }): void {
    const shown = edited(text, (whole) => cutMiddle(whole, MAX_TEXT_BYTES));
    const message = withWordings<Message>({
      id: newId("msg"),
      kind: "message",
      ...about,
      text: automationMessages.inboxMessage({ from: about.from, text: shown }),
      at: Date.now(),
    });
    this.messages.set(message.id, message);
    this.table.put([message.id], message);
    const [oldest = ""] = this.messages.keys();
    if (this.messages.size > MAX_MESSAGES) this.dismiss(oldest);
    this.onChange.call();
  }

  dismiss(id: string): void {
    if (!this.messages.delete(id))
      throw new OrcaError(automationMessages.noSuchMessage({ id }), ErrorCode.notFound);
    this.table.remove([id]);
    this.onChange.call();
  }

  dismissAll(sessionId?: string): void {
    for (const message of this.messages.values())
      if (sessionId === undefined || message.sessionId === sessionId) this.dismiss(message.id);
  }
}
