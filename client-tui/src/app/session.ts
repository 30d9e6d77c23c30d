import { type Client, SessionView, type Snapshot, type Tone } from "#protocol";
import { texts } from "#protocol/messages/tui/screen";
import { type Line, faint } from "../text/styled.ts";
import type { Cards, Note } from "../transcript/cards.ts";
import { Viewport } from "../transcript/viewport.ts";
import { banner } from "./banner.ts";

/** Beyond this, the oldest items are dropped from memory while the user is not looking at them. */
const MAX_ITEMS = 5000;

/** The session on the screen, and where its transcript is scrolled to. */
export class OpenSession extends SessionView<Note> {
  readonly viewport: Viewport;

  constructor(
    client: Client,
    snapshot: Snapshot,
    cards: Cards,
    private readonly version: string,
  ) {
    super(client, snapshot, cards.shows);
    this.viewport = new Viewport(this.transcript, cards, this.state.cwd, () => this.heading());
    this.onEvent(({ type }) => {
      const isLong = this.transcript.items.length > MAX_ITEMS;
      if (isLong && type === "turn.completed" && !this.viewport.isScrolled)
        this.transcript.keepLast(MAX_ITEMS / 2);
    });
  }

  /** Whether the top of what is loaded is about to come into sight. */
  get needsEarlier(): boolean {
    return this.canLoadEarlier && this.viewport.top.index < 3;
  }

  /** Adds a card that only this terminal sees. */
  print(note: Note): void {
    this.transcript.addNote(note);
    this.showLatest();
  }

  remark(text: string, tone?: Tone): void {
    this.print((layout) => layout.notice(text, tone, tone === "warning" ? "!" : undefined));
  }

  showLatest(): void {
    this.viewport.follow();
  }

  heading(): Line[] {
    if (this.transcript.earlierSeq !== undefined) return [[faint(`  ${texts.earlierMessages()}`)]];
    if (this.state.parentId) return [];
    return banner(this.version, this.state.cwd);
  }
}
