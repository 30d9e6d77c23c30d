// A session's events as the items that a person reads. It knows nothing of how they are drawn.
import type { Payload, SessionEvent, StoredEvent } from "../wire/events/index.ts";
import type { HistoryPage, Snapshot } from "../wire/methods/session.ts";
import type { InputPart } from "../wire/shapes.ts";
import { voidsPartialReply } from "./state.ts";

const MAX_LIVE_OUTPUT_LENGTH = 16_384;

interface Placed {
  /** Of the event that made the item, or of the last one before it. */
  seq: number;
  /** Rises whenever the item changes, so a view can keep what it drew. */
  revision: number;
}
export interface PromptItem extends Placed {
  kind: "prompt";
  input: InputPart[];
  /** The feature that wrote it; absent when the user did. */
  source?: string;
  isSteering: boolean;
}
export interface TextItem extends Placed {
  kind: "reasoning" | "reply";
  text: string;
  isStreaming: boolean;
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

  /** `shows` picks which other stored events become items. */
  constructor(
    private readonly shows: (event: StoredEvent) => boolean,
    { history, partial }: Pick<Snapshot, "history"> & Partial<Snapshot>,
  ) {
    this.earlierSeq = history.nextBeforeSeq;
    for (const event of history.events) this.apply(event);
    this.stream("reasoning", partial?.reasoning ?? "");
    this.stream("reply", partial?.text ?? "");
  }

  apply(event: SessionEvent): void {
    if (event.seq !== undefined) return this.applyStored(event);
    if (event.type === "assistant.reasoning.delta") this.stream("reasoning", event.payload.text);
    if (event.type === "assistant.message.delta") this.stream("reply", event.payload.text);
    if (event.type !== "tool.output.delta") return;
    const call = this.openCalls.get(event.payload.id);
    const liveOutput = (call?.liveOutput ?? "") + event.payload.chunk;
    if (call) change(call, { liveOutput: liveOutput.slice(-MAX_LIVE_OUTPUT_LENGTH) });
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
      this.settle("reasoning", event.payload.assistantReasoning);
      this.settle("reply", event.payload.assistantContent);
    } else if (voidsPartialReply(event)) {
      // What the user was reading when they interrupted stays on the screen.
      for (const kind of ["reasoning", "reply"] as const) {
        this.settle(
          kind,
          event.type === "turn.completed" ? (this.streaming[kind]?.text ?? "") : "",
        );
      }
    } else if (event.type === "turn.started" || event.type === "turn.steered") {
      const source = event.type === "turn.started" ? event.payload.source : undefined;
      const isSteering = event.type === "turn.steered";
      this.add({ kind: "prompt", input: event.payload.input, source, isSteering, ...this.place() });
    } else if (event.type === "tool.call.requested") {
      const call = { request: event.payload, phase: "requested", liveOutput: "" } as const;
      this.openCalls.set(event.payload.id, this.add({ kind: "call", ...call, ...this.place() }));
    } else if (event.type === "conversation.rewound") {
      const { toSeq } = event.payload;
      this.items = this.items.filter(({ seq }) => seq <= toSeq);
    }
    this.trackCall(event);
    if (this.shows(event)) this.add({ kind: "event", event, ...this.place() });
  }

  private trackCall(event: StoredEvent): void {
    if (event.type === "turn.completed" || event.type === "session.forked") {
      for (const call of this.openCalls.values()) change(call, { phase: "abandoned" });
      this.openCalls.clear();
      if (!this.hasSeenTurnEnd) this.unmatched.push(event);
      this.hasSeenTurnEnd = true;
    } else if (event.type === "tool.call.started" || event.type === "tool.call.completed") {
      const call = this.openCalls.get(event.payload.id);
      if (!call) {
        if (!this.hasSeenTurnEnd) this.unmatched.push(event);
      } else if (event.type === "tool.call.started") {
        change(call, { phase: "running" });
      } else {
        change(call, { phase: "ended", result: event.payload, liveOutput: "" });
        this.openCalls.delete(event.payload.id);
      }
    }
  }

  private stream(kind: TextItem["kind"], more: string): void {
    if (!more) return;
    const item = (this.streaming[kind] ??= this.add({
      kind,
      text: "",
      isStreaming: true,
      ...this.place(),
    }));
    change(item, { text: item.text + more });
  }

  /** A streamed item keeps its identity, so a view that is scrolled to it does not move. */
  private settle(kind: TextItem["kind"], text: string): void {
    const item = this.streaming[kind];
    this.streaming[kind] = undefined;
    if (item && text.trim()) change(item, { text, isStreaming: false, seq: this.seq });
    else if (item) this.items = this.items.filter((other) => other !== item);
    else if (text.trim()) this.add({ kind, text, isStreaming: false, ...this.place() });
  }

  private place(): Placed {
    return { seq: this.seq, revision: 0 };
  }

  private add<Item extends TranscriptItem<Note>>(item: Item): Item {
    this.items.push(item);
    return item;
  }
}

function change<Item extends Placed>(item: Item, fields: Partial<Item>): void {
  Object.assign(item, fields).revision++;
}
