import {
  type Client,
  type InputPart,
  type SessionState,
  SessionView,
  type Snapshot,
  type StoredEvent,
  type Tone,
  textOfInput,
} from "#protocol/core";
import { Store } from "../ui/index.ts";

/** A line of this page's own in the transcript. */
export interface Remark {
  text: string;
  tone?: Tone;
}

export type ImagePart = Extract<InputPart, { type: "image" }>;
export interface Draft {
  text: string;
  images: ImagePart[];
}
export const noDraft: Draft = { text: "", images: [] };

/** A tab that stays open for days lets go of its oldest items. Scrolling up brings them back. */
const MAX_ITEMS = 1000;

/** A session that the page follows. */
export class OpenSession extends SessionView<Remark> {
  /** Its state, which streaming leaves alone. */
  readonly states: Store<SessionState>;
  /** Rises when the transcript has changed: at most once a frame, and never in a hidden tab. */
  readonly frames = new Store(0);
  /** Whether the transcript keeps its end in sight. */
  readonly isFollowing = new Store(true);
  readonly draft = new Store(noDraft);
  /** Rises when the composer should take the focus. */
  readonly focusRequests = new Store(0);
  /** Set while the transcript is being searched, anew for each request to search it. It starts at `seq`, or at the end. */
  readonly search = new Store<{ text: string; seq?: number } | undefined>(undefined);
  /** Why no more events will come. */
  readonly loss = new Store<unknown>(undefined);
  private isFrameDue = false;

  constructor(client: Client, snapshot: Snapshot, shows: (event: StoredEvent) => boolean) {
    super(client, snapshot, shows);
    this.states = new Store(this.state);
    this.onEvent(({ type }) => {
      const isUnread = this.isFollowing.value && !this.search.value;
      if (type === "turn.completed" && isUnread && this.transcript.items.length > MAX_ITEMS)
        this.transcript.keepLast(MAX_ITEMS / 2);
      this.states.set(this.state);
      this.redraw();
    });
  }

  showLatest(): void {
    this.isFollowing.set(true);
  }

  remark(text: string, tone?: Tone): void {
    this.transcript.addNote({ text, tone });
    this.redraw();
  }

  /** Puts a prompt in the composer, before whatever has been typed there. */
  compose(input: string | InputPart[]): void {
    const parts: InputPart[] = typeof input === "string" ? [{ type: "text", text: input }] : input;
    const { text, images } = this.draft.value;
    this.draft.set({
      text: [textOfInput(parts), text].filter(Boolean).join("\n\n"),
      images: [...parts.filter((part) => part.type === "image"), ...images],
    });
    this.focusComposer();
  }

  focusComposer(): void {
    this.focusRequests.set(this.focusRequests.value + 1);
  }

  override async loadEarlier(limit?: number): Promise<void> {
    await super.loadEarlier(limit);
    this.redraw();
  }

  private redraw(): void {
    if (this.isFrameDue) return;
    this.isFrameDue = true;
    requestAnimationFrame(() => {
      this.isFrameDue = false;
      this.frames.set(this.frames.value + 1);
    });
  }
}
