import { keyHints } from "#protocol/messages/tui/key-hints";
import { texts } from "#protocol/messages/tui/panels";
import type { Size } from "../terminal/display.ts";
import type { Key } from "../terminal/keys.ts";
import {
  type Line,
  accent,
  faint,
  fit,
  muted,
  restyle,
  span,
  spread,
  textOf,
  widthOf,
  wrap,
} from "../text/styled.ts";
import { Field } from "./field.ts";
import {
  type Hint,
  type MaybePromise,
  type Panel,
  type PanelHost,
  openFor,
  rule,
  sheet,
  stepOf,
} from "./panel.ts";

const MAX_SHEET_ROWS = 12;

export interface PickerRow {
  /** Keeps the selection on the same item when the list changes. By default, the label. */
  id?: string;
  label: string | Line;
  /** At the right edge. */
  detail?: string | Line;
  /** A heading, shown where it differs from the previous row's. */
  group?: string;
}

export interface PickerAction<Item> {
  key: string;
  label: string;
  /** When this says no, the key is not offered and does nothing. */
  when?(item: Item): boolean;
  run(item: Item): unknown;
}

export interface PickerOptions<Item> {
  title: string;
  items(): MaybePromise<Item[]>;
  row(item: Item): PickerRow;
  /** What Enter does, for its hint. */
  pickLabel?: string;
  /** On the selected item. Letters filter the list, so use `ctrl+` keys, `tab` or `enter`.
   * The list is loaded again afterwards, unless `run` returns `"close"`. */
  actions?: PickerAction<Item>[];
  /** Keys that need no item. */
  keys?: { key: string; label: string; run(): unknown }[];
  /** Under the list, for the selected item. */
  preview?(item: Item, width: number): Line[];
  isInitial?(item: Item): boolean;
  /** Makes an item of what was typed, when nothing matches it. */
  fromQuery?(query: string): Item;
  /** Further items for what was typed. They follow those that the filter matches. */
  search?(query: string): Promise<Item[]>;
  empty?: string;
  fullScreen?: boolean;
  /** For a live list: call `reload` when it changes. Returns the function that stops. */
  watch?(reload: () => void): () => void;
}

interface Entry<Item> {
  item: Item;
  id: string;
  label: Line;
  detail: Line;
  group: string | undefined;
}

class Picker<Item> implements Panel {
  readonly fullScreen: boolean | undefined;
  readonly onClose: (() => void) | undefined;
  private readonly filter = new Field({ placeholder: texts.filter() });
  private entries: Entry<Item>[];
  private found: Entry<Item>[] = [];
  private selectedId: string | undefined;
  private top = 0;
  private isStale = false;
  private isLoading = false;

  constructor(
    private readonly host: PanelHost,
    private readonly options: PickerOptions<Item>,
    items: Item[],
    private readonly finish: (item?: Item) => void,
  ) {
    this.fullScreen = options.fullScreen;
    this.entries = items.map((item) => this.entryOf(item));
    this.selectedId = (
      this.entries.find(({ item }) => options.isInitial?.(item)) ?? this.entries[0]
    )?.id;
    this.onClose = options.watch?.(() => host.attempt(() => this.reload()));
  }

  render(size: Size): Line[] {
    const { title, actions = [], keys = [], pickLabel = keyHints.choose() } = this.options;
    const { matches, selected } = this.current();
    const offered = actions.filter((each) => selected && (each.when?.(selected.item) ?? true));
    const own = [...offered, ...keys].map(({ key, label }): Hint => [key, label]);
    const enter: Hint[] =
      !selected || actions.some(({ key }) => key === "enter") ? [] : [["enter", pickLabel]];
    const hints: Hint[] = [...enter, ...own, ["esc", keyHints.close()]];
    return sheet(size, { title, hints, fillsHeight: this.fullScreen }, ({ width, height }) => {
      const details = (selected && this.options.preview?.(selected.item, width)) ?? [];
      const preview = details.length > 0 ? [rule(width), ...details].slice(0, height >> 1) : [];
      const room = height - preview.length - 1;
      const list = this.list(
        matches,
        selected,
        width,
        this.fullScreen ? room : Math.min(room, MAX_SHEET_ROWS),
      );
      const place = selected ? [muted(`${matches.indexOf(selected) + 1}/${matches.length}`)] : [];
      const [filter = []] = this.filter.rows(width - 10, 1, faint("  "));
      const gap = this.fullScreen ? Array.from({ length: room - list.length }, () => []) : [];
      const canFilter =
        selected !== undefined || this.filter.text !== "" || "fromQuery" in this.options;
      return [...(canFilter ? [spread(filter, place, width)] : []), ...list, ...gap, ...preview];
    });
  }

  onKey(key: Key): void {
    const { matches, selected } = this.current();
    const bound = this.options.actions?.filter((each) => each.key === key.name) ?? [];
    const action = selected && bound.find((each) => each.when?.(selected.item) ?? true);
    const plain = this.options.keys?.find((each) => each.key === key.name);
    const step = stepOf(key) ?? { wheelup: -1, wheeldown: 1, pageup: -10, pagedown: 10 }[key.name];
    if (selected && bound.length > 0) {
      if (action) this.act(() => action.run(selected.item));
    } else if (plain) this.act(() => plain.run());
    else if (key.name === "escape") this.finish();
    else if (key.name === "enter" && selected) this.finish(selected.item);
    else if (step && selected) {
      this.selectedId =
        matches[Math.max(0, Math.min(matches.length - 1, matches.indexOf(selected) + step))]?.id;
    } else if (this.filter.onKey(key)) {
      this.selectedId = undefined;
      if (this.options.search) this.host.attempt(() => this.search());
    }
  }

  private async search(): Promise<void> {
    const { text } = this.filter;
    const items = (await this.options.search?.(text.trim())) ?? [];
    if (text === this.filter.text) this.found = items.map((item) => this.entryOf(item));
  }

  private act(run: () => unknown): void {
    this.host.attempt(async () => {
      try {
        if ((await run()) === "close") return this.finish();
      } catch (error) {
        // The action may have been refused because the list is out of date.
        this.host.attempt(() => this.reload());
        throw error;
      }
      await this.reload();
    });
  }

  /** One load at a time: a burst of changes costs two. */
  private async reload(): Promise<void> {
    this.isStale = true;
    if (this.isLoading) return;
    this.isLoading = true;
    try {
      while (this.isStale) {
        this.isStale = false;
        this.entries = (await this.options.items()).map((item) => this.entryOf(item));
        this.host.redraw();
      }
    } finally {
      this.isLoading = false;
    }
    await this.search();
  }

  private entryOf(item: Item): Entry<Item> {
    const { id, label: name, detail = [], group } = this.options.row(item);
    const label = typeof name === "string" ? [span(name)] : name;
    return {
      item,
      id: id ?? textOf(label),
      label,
      detail: typeof detail === "string" ? [muted(detail)] : detail,
      group,
    };
  }

  private current(): { matches: Entry<Item>[]; selected: Entry<Item> | undefined } {
    const query = this.filter.text.trim();
    const words = query.toLowerCase().split(/\s+/);
    const matches = this.entries.filter(({ id, label, detail, group = "" }) => {
      const text = `${textOf(label)} ${textOf(detail)} ${group}`.toLowerCase();
      return id.startsWith(query) || words.every((word) => text.includes(word));
    });
    matches.push(...this.found.filter(({ id }) => !matches.some((match) => match.id === id)));
    if (matches.length === 0 && query && this.options.fromQuery)
      matches.push(this.entryOf(this.options.fromQuery(query)));
    return { matches, selected: matches.find(({ id }) => id === this.selectedId) ?? matches[0] };
  }

  private list(
    matches: Entry<Item>[],
    selected: Entry<Item> | undefined,
    width: number,
    height: number,
  ): Line[] {
    if (!selected) {
      return wrap(
        [muted(this.filter.text ? texts.noMatch() : (this.options.empty ?? texts.empty()))],
        width - 2,
      ).map((row) => [span("  "), ...row]);
    }
    const slots = matches.flatMap((entry, index): (Entry<Item> | string)[] =>
      entry.group && entry.group !== matches[index - 1]?.group ? ["", entry.group, entry] : [entry],
    );
    const at = slots.indexOf(selected);
    this.top = Math.max(0, at - height + 1, Math.min(this.top, at - 2, slots.length - height));
    return slots.slice(this.top, this.top + height).map((slot) => {
      if (typeof slot === "string") return [span(slot, { color: "muted", bold: true })];
      const label =
        slot === selected
          ? [
              accent("› "),
              ...restyle(slot.label, { bold: true }).map((part) => ({
                ...part,
                color: part.color ?? "accent",
              })),
            ]
          : [span("  "), ...slot.label];
      return spread(
        label,
        fit(slot.detail, Math.max(width >> 1, width - widthOf(label) - 2)),
        width,
      );
    });
  }
}

/** A list that filters as the user types. Resolves to the item picked, or undefined. */
export async function pick<Item>(
  host: PanelHost,
  options: PickerOptions<Item>,
): Promise<Item | undefined> {
  const items = await options.items();
  return openFor<Item>(host, (finish) => new Picker(host, options, items, finish));
}
