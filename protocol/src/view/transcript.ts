// A session's events as the items that a person reads. It knows nothing of how they are drawn.
import type { Payload, SessionEvent, StoredEvent } from "../wire/events/index.ts";
import type { HistoryPage, Snapshot } from "../wire/methods/session.ts";
import type { InputPart } from "../wire/shapes.ts";
import { textOfInput, voidsPartialReply } from "./state.ts";

const MAX_LIVE_OUTPUT_LENGTH = 16_384;

interface Placed {
  /** Of the event that made the item, or of the last one before it. */
  seq: number;
  /** Rises whenever the item changes, so a view can keep what it drew. */
  revision: number;
  /** Of the prompt, or of the whole reply that it is part of. */
  messageId?: string;
}
export interface PromptItem extends Placed {
  kind: "prompt";
  input: InputPart[];
  /** The feature that wrote it; absent when the user did. */
  source?: string;
  forModel?: string[];
  isSteering: boolean;
}
export interface TextItem extends Placed {
  kind: "reasoning" | "reply";
  text: string;
  isStreaming: boolean;
  /** The turn was stopped before the reply was whole. */
  isInterrupted?: boolean;
}
export interface CallItem extends Placed {
  kind: "call";
  request: Payload<"tool.call.requested">;
  /** `abandoned`: its turn ended, or was forked, without a result. */
  phase: "requested" | "running" | "ended" | "abandoned";
  /** The end of what it has printed, until there is a result. */
  liveOutput: string;
  result?: Payload<"tool.call.completed">;
}
export interface EventItem extends Placed {
  kind: "event";
  event: StoredEvent;
}
/** Something of the client's own, which is in no journal. */
export interface NoteItem<Note> extends Placed {
  kind: "note";
  note: Note;
}
export type TranscriptItem<Note = never> =
  | PromptItem
  | TextItem
  | CallItem
  | EventItem
  | NoteItem<Note>;

/** What an item says, for a search. Undefined for one whose text only its card knows. */
export function sourceOf(item: TranscriptItem<unknown>): string | undefined {
  if (item.kind === "prompt") return textOfInput(item.input);
  if (item.kind !== "call") return "text" in item ? item.text : undefined;
  return [item.request.target, item.liveOutput, item.result?.output, item.result?.diff].join("\n");
}

/** What an event did to an item, for a view that can only append. */
export interface ItemChange<Note = never> {
  item: TranscriptItem<Note>;
  /** The text, or the live output, that it gained. */
  more: string;
  /** The text so far is taken back, and the item is gone. */
  isVoid?: boolean;
}

export class Transcript<Note = never> {
  items: TranscriptItem<Note>[] = [];
  /** Set while there are earlier events: the `beforeSeq` for `session/history`. */
  earlierSeq: number | undefined;
  private seq = 0;
  private streaming: { reasoning?: TextItem; reply?: TextItem } = {};
  private readonly openCalls = new Map<string, CallItem>();
  /** Events that may concern a call of a page that is not loaded. */
  private unmatched: StoredEvent[] = [];
  private hasSeenTurnEnd = false;
  private replyId: string | undefined;
  private changes: ItemChange<Note>[] = [];

  /** `shows` picks which other stored events become items. */
  constructor(
    private readonly shows: (event: StoredEvent) => boolean,
    { history, partial }: Pick<Snapshot, "history"> & Partial<Snapshot>,
  ) {
    this.earlierSeq = history.nextBeforeSeq;
    for (const event of history.events) this.apply(event);
    this.stream("reasoning", { text: partial?.reasoning ?? "", offset: 0 });
    this.stream("reply", { text: partial?.text ?? "", offset: 0 });
  }

  apply(event: SessionEvent): ItemChange<Note>[] {
    const changes = (this.changes = []);
    if (event.seq !== undefined) this.applyStored(event);
    else if (event.type === "assistant.reasoning.delta") this.stream("reasoning", event.payload);
    else if (event.type === "assistant.message.delta") this.stream("reply", event.payload);
    else if (event.type === "tool.output.delta") {
      const { id, chunk } = event.payload;
      const call = this.openCalls.get(id);
      const liveOutput = ((call?.liveOutput ?? "") + chunk).slice(-MAX_LIVE_OUTPUT_LENGTH);
      if (call) this.change(call, { liveOutput }, chunk);
    }
    this.changes = [];
    return changes;
  }

  /** Adds the page that `earlierSeq` asked for. */
  prepend(history: HistoryPage): void {
    const earlier = new Transcript<Note>(this.shows, { history });
    for (const event of this.unmatched) earlier.trackCall(event);
    for (const [id, call] of earlier.openCalls) this.openCalls.set(id, call);
    this.items = earlier.items.concat(this.items);
    [this.earlierSeq, this.unmatched] = [earlier.earlierSeq, earlier.unmatched];
    this.hasSeenTurnEnd = earlier.hasSeenTurnEnd;
  }

  /** Lets go of whole turns at the start, keeping at least `count` items. They can be paged in again. */
  keepLast(count: number): void {
    const first = this.items.findLastIndex(
      (item, index) =>
        item.kind === "prompt" && !item.isSteering && index <= this.items.length - count,
    );
    if (first <= 0) return;
    this.items = this.items.slice(first);
    [this.earlierSeq, this.unmatched] = [this.items[0]?.seq, []];
  }

  addNote(note: Note): NoteItem<Note> {
    return this.add({ kind: "note", note, ...this.place() });
  }

  private applyStored(event: StoredEvent): void {
    this.seq = event.seq;
    if (event.type === "model.response.completed") {
      const { messageId, assistantReasoning, assistantContent, interrupted } = event.payload;
      this.replyId = messageId;
      this.settle("reasoning", assistantReasoning, { messageId });
      this.settle("reply", assistantContent, { messageId, isInterrupted: interrupted });
    } else if (voidsPartialReply(event)) {
      // What the user was reading when they interrupted stays on the screen.
      for (const kind of ["reasoning", "reply"] as const) {
        this.settle(
          kind,
          event.type === "turn.completed" ? (this.streaming[kind]?.text ?? "") : "",
        );
      }
    } else if (event.type === "turn.started" || event.type === "turn.steered") {
      const { source, forModel, messageId } = event.type === "turn.started" ? event.payload : {};
      const isSteering = event.type === "turn.steered";
      this.add({
        kind: "prompt",
        input: event.payload.input,
        source,
        forModel,
        messageId,
        isSteering,
        ...this.place(),
      });
    } else if (event.type === "tool.call.requested") {
      const call = { request: event.payload, phase: "requested", liveOutput: "" } as const;
      const item = this.add({ kind: "call", ...call, messageId: this.replyId, ...this.place() });
      this.openCalls.set(event.payload.id, item);
    } else if (event.type === "conversation.rewound") {
      const { toSeq } = event.payload;
      this.items = this.items.filter(({ seq }) => seq <= toSeq);
    }
    this.trackCall(event);
    if (this.shows(event)) this.add({ kind: "event", event, ...this.place() });
  }

  private trackCall(event: StoredEvent): void {
    if (event.type === "turn.completed" || event.type === "session.forked") {
      for (const call of this.openCalls.values()) this.change(call, { phase: "abandoned" });
      this.openCalls.clear();
      if (!this.hasSeenTurnEnd) this.unmatched.push(event);
      this.hasSeenTurnEnd = true;
    } else if (event.type === "tool.call.started" || event.type === "tool.call.completed") {
      const call = this.openCalls.get(event.payload.id);
      if (!call) {
        if (!this.hasSeenTurnEnd) this.unmatched.push(event);
      } else if (event.type === "tool.call.started") {
        this.change(call, { phase: "running" });
      } else {
        this.change(call, { phase: "ended", result: event.payload, liveOutput: "" });
        this.openCalls.delete(event.payload.id);
      }
    }
  }

  private stream(kind: TextItem["kind"], { text, offset }: { text: string; offset: number }): void {
    const item = this.streaming[kind];
    // One who joins in the middle of a reply, without its start, gets it when it is whole.
    if (!text || offset !== (item?.text.length ?? 0)) return;
    if (item) this.change(item, { text: item.text + text }, text);
    else this.streaming[kind] = this.add({ kind, text, isStreaming: true, ...this.place() }, text);
  }

  /** A streamed item keeps its identity, so a view that is scrolled to it does not move. */
  private settle(kind: TextItem["kind"], text: string, facts: Partial<TextItem> = {}): void {
    const item = this.streaming[kind];
    this.streaming[kind] = undefined;
    const whole = { ...facts, text, isStreaming: false, seq: this.seq };
    if (text.trim()) {
      if (item) this.change(item, whole, text.slice(item.text.length));
      else this.add({ kind, ...whole, revision: 0 }, text);
    } else if (item) {
      this.items = this.items.filter((other) => other !== item);
      this.changes.push({ item, more: "", isVoid: true });
    }
  }

  private place(): Placed {
    return { seq: this.seq, revision: 0 };
  }

  private add<Item extends TranscriptItem<Note>>(item: Item, more = ""): Item {
    this.items.push(item);
    this.changes.push({ item, more });
    return item;
  }

  private change<Item extends TextItem | CallItem>(item: Item, fields: Partial<Item>, more = "") {
    Object.assign(item, fields).revision++;
    this.changes.push({ item, more });
  }
}

/** A transcript that keeps no finished item. Give it each event in turn. */
export function itemChanges(
  shows: (event: StoredEvent) => boolean,
): (event: SessionEvent) => ItemChange[] {
  const transcript = new Transcript(shows, { history: { events: [] } });
  return (event) => {
    transcript.items = [];
    return transcript.apply(event);
  };
}
