import type { Transcript } from "#protocol";
import type { Size } from "../terminal/display.ts";
import { highlighter } from "../text/highlight.ts";
import { type Line, textOf } from "../text/styled.ts";
import { CardLayout } from "./card.ts";
import type { Cards, Item, Note } from "./cards.ts";

/** A row of the transcript. Index -1 is the heading above the first item. */
export interface Position {
  index: number;
  row: number;
}

interface Drawn {
  stamp: string;
  rows: Line[];
  folds: boolean;
}

const isSettled = (item: Item): boolean =>
  item.kind === "call"
    ? item.phase === "ended" || item.phase === "abandoned"
    : !("isStreaming" in item && item.isStreaming);

const lettersIn = (row: Line): number => textOf(row).replaceAll(/[^\p{L}\p{N}]/gu, "").length;

/** Wrapping moves spaces, rails and borders, but leaves as many letters before any one of them. */
function rowAfterRewrap(before: Line[], row: number, after: Line[]): number {
  let left = before.slice(0, row).reduce((sum, each) => sum + lettersIn(each), 0);
  const found = after.findIndex((each) => (left -= lettersIn(each)) < 0);
  return found < 0 ? after.length : found;
}

/**
 * The visible part of a transcript. Only the items in it are laid out, so a frame costs the same
 * however long the conversation is. When scrolled it holds on to an item, so nothing that arrives
 * above or below can move it.
 */
export class Viewport {
  /** The top row of the last frame. */
  top: Position;
  /** Restyles the visible rows, as find does for its matches. */
  mark: ((row: Line, position: Position) => Line) | undefined;
  private bottomIndex = -1;
  private size: Size = { width: 80, height: 24 };
  private anchor: { item: Item | undefined; row: number; rows: Line[]; width: number } | undefined;
  /** The last item that Ctrl+L cleared away. */
  private floor: Item | undefined;
  private expandsAll = false;
  private readonly toggled = new Set<Item>();
  private readonly drawn = new WeakMap<Item, Drawn>();
  private readonly taken = new WeakSet<Item>();

  constructor(
    private readonly transcript: Transcript<Note>,
    private readonly cards: Cards,
    private readonly cwd: string,
    private readonly heading: (width: number) => Line[],
  ) {
    this.top = { index: transcript.items.length - 1, row: 0 };
  }

  get isScrolled(): boolean {
    return this.anchor !== undefined;
  }

  /** Exactly `size.height` rows. `tail` follows the last item, in up to half of them. */
  rows({ width, height }: Size, tail: Line[] = []): Line[] {
    const last = tail.slice(0, height >> 1);
    const size = (this.size = { width, height: height - last.length });
    this.top = this.anchored() ?? this.following();
    const rows: Line[] = [];
    for (
      let { index, row } = this.top;
      rows.length < size.height && index < this.transcript.items.length;
      index++, row = 0
    ) {
      const visible = this.rowsAt(index).slice(row, row + size.height - rows.length);
      rows.push(...visible.map((line, at) => this.mark?.(line, { index, row: row + at }) ?? line));
      this.bottomIndex = index;
    }
    rows.push(...last);
    while (rows.length < height) rows.push([]);
    return rows;
  }

  scroll(rows: number): void {
    if (rows < 0) this.floor = undefined;
    this.moveTo(this.walk(this.top, rows));
  }

  scrollPages(pages: number): void {
    this.scroll(pages * Math.max(1, this.size.height - 2));
  }

  /** Puts a row a third of the way down the screen. */
  reveal(position: Position): void {
    this.floor = undefined;
    this.moveTo(this.walk(position, -Math.floor(this.size.height / 3)));
  }

  follow(): void {
    this.anchor = undefined;
  }

  clear(): void {
    this.floor = this.transcript.items.findLast(isSettled);
    this.follow();
  }

  /** Expands the latest folded item in sight. With none left, folds those that it expanded. */
  expandLatest(): void {
    const folded = (item: Item) => this.draw(item).folds && !this.isExpanded(item);
    const { items } = this.transcript;
    const inSight = items.slice(Math.max(0, this.top.index), this.bottomIndex + 1).findLast(folded);
    if (!inSight && (this.expandsAll || this.toggled.size > 0)) return this.setAllExpanded(false);
    const item = inSight ?? items.findLast(folded);
    if (item) this.expand(item);
    if (item && !inSight) this.reveal({ index: items.lastIndexOf(item), row: 0 });
  }

  expand(item: Item): void {
    if (!this.expandsAll) this.toggled.add(item);
  }

  setAllExpanded(expanded = !this.expandsAll): void {
    this.expandsAll = expanded;
    this.toggled.clear();
  }

  rowsAt(index: number): Line[] {
    const item = this.transcript.items[index];
    return item ? this.draw(item).rows : this.heading(this.size.width);
  }

  /** For a display that only appends: the rows of finished items that it has not had yet. */
  takeSettled(size: Size): Line[] {
    this.size = size;
    const fresh = this.transcript.items
      .slice(-200)
      .filter((item) => isSettled(item) && !this.taken.has(item));
    for (const item of fresh) this.taken.add(item);
    return fresh.flatMap((item) => this.draw(item).rows);
  }

  private isExpanded(item: Item): boolean {
    return this.expandsAll || this.toggled.has(item);
  }

  private draw(item: Item): Drawn {
    const { width } = this.size;
    const stamp = `${item.revision} ${width} ${this.isExpanded(item)} ${highlighter.isLoaded}`;
    const cached = this.drawn.get(item);
    if (cached?.stamp === stamp) return cached;
    const layout = new CardLayout(width, this.isExpanded(item), this.cwd);
    const card = this.cards.draw(item, layout);
    const drawn = { stamp, rows: card.length > 0 ? [[], ...card] : [], folds: layout.folds };
    this.drawn.set(item, drawn);
    return drawn;
  }

  private moveTo(position: Position): void {
    // The heading gives way to earlier pages, so the anchor is the item under it.
    const isLoading = position.index < 0 && this.transcript.earlierSeq !== undefined;
    this.top = isLoading ? { index: 0, row: 0 } : position;
    const { index, row } = this.top;
    this.anchor = {
      item: this.transcript.items[index],
      row,
      rows: this.rowsAt(index),
      width: this.size.width,
    };
  }

  /** Where the anchor now is; undefined once the end of the transcript is in sight from there. */
  private anchored(): Position | undefined {
    if (!this.anchor) return undefined;
    const { item, row, rows, width } = this.anchor;
    const index = item ? this.transcript.items.lastIndexOf(item) : -1;
    const now = this.rowsAt(index);
    const sameText = width === this.size.width ? row : rowAfterRewrap(rows, row, now);
    const position = { index, row: Math.min(sameText, now.length) };
    const last = this.lastPage();
    const isAboveEnd = index < last.index || (index === last.index && position.row < last.row);
    if (isAboveEnd && (index >= 0 || !item)) return position;
    this.follow();
    return undefined;
  }

  private following(): Position {
    const last = this.lastPage();
    const floor = this.floor ? this.transcript.items.lastIndexOf(this.floor) : -2;
    if (last.index <= floor && floor >= 0) return { index: floor + 1, row: 0 };
    this.floor = undefined;
    return last;
  }

  private lastPage(): Position {
    return this.walk({ index: this.transcript.items.length, row: 0 }, -this.size.height);
  }

  private walk(from: Position, rows: number): Position {
    let [index, row] = [from.index, from.row + rows];
    while (row < 0 && index >= 0) row += this.rowsAt(--index).length;
    while (index < this.transcript.items.length - 1 && row >= this.rowsAt(index).length) {
      row -= this.rowsAt(index++).length;
    }
    return { index, row: Math.max(0, row) };
  }
}
