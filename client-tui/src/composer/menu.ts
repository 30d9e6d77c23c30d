import type { App } from "../app/app.ts";
import type { Completion, Context } from "../app/extension.ts";
import type { TextBuffer } from "../editor/buffer.ts";
import { stepOf } from "../panels/panel.ts";
import type { Key } from "../terminal/keys.ts";
import { type Line, accent, labelColumn, muted, spaces, span, widthOf } from "../text/styled.ts";

const ROOMY_COLUMNS = 70;

/** The completions of the `/command`, `@mention` or `$skill` at the cursor. */
export class CompletionMenu {
  /** The word at the cursor, trigger included; empty when it is none that completes. */
  private word = "";
  private shown: { word: string; items: Completion[] } = { word: "", items: [] };
  private selected = 0;

  constructor(
    private readonly app: App,
    private readonly buffer: TextBuffer,
  ) {}

  /** Call after each edit. */
  update(): void {
    const word = this.wordAtCursor();
    const { context } = this.app;
    if (word === this.word || !context) return;
    const isNewWord = word[0] !== this.word[0];
    this.word = word;
    if (isNewWord) this.show(word, []);
    if (word.startsWith("/")) this.listCommands(context, isNewWord);
    else if (word) this.app.attempt(() => this.complete(context, word));
  }

  /** Hides the menu until the word changes. */
  dismiss(): void {
    this.word = this.wordAtCursor();
    this.show("", []);
  }

  /** Returns whether the key was used. Enter on a command completes it, and is left to run it. */
  onKey(key: Key): boolean {
    const { items, word } = this.shown;
    const item = items[this.selected];
    // What is on show may be for an earlier word, while the daemon is asked about this one.
    if (!item || word !== this.word) return false;
    const step = stepOf(key);
    if (step) this.selected = (this.selected + step + items.length) % items.length;
    else if (key.name === "escape") this.dismiss();
    else if (key.name !== "tab" && key.name !== "enter") return false;
    else if (key.name === "enter" && item.text === word) return false;
    else {
      const { cursor } = this.buffer;
      this.buffer.replace(
        cursor - word.length,
        cursor,
        item.text.endsWith("/") ? item.text : `${item.text} `,
      );
      this.update();
      return key.name === "tab" || !word.startsWith("/") || item.label?.includes("<") === true;
    }
    return true;
  }

  rows(width: number, height: number): Line[] {
    const { items } = this.shown;
    const first = Math.max(0, Math.min(this.selected - (height >> 1), items.length - height));
    // In a narrow window, what a command does matters more than what it takes.
    const labels = items.map(({ text, label = text }) =>
      width < ROOMY_COLUMNS && text.startsWith("/") ? text : label,
    );
    const column = labelColumn(labels, width - 2);
    return items.slice(first, first + height).map(({ detail }, index) => {
      const isSelected = first + index === this.selected;
      const style = isSelected ? ({ color: "accent", bold: true } as const) : {};
      const name = [span(labels[first + index] ?? "", style)];
      return [
        accent(isSelected ? "› " : "  "),
        ...name,
        ...(detail ? [spaces(column - widthOf(name)), muted(`  ${detail}`)] : []),
      ];
    });
  }

  private wordAtCursor(): string {
    const { text, cursor } = this.buffer;
    if (cursor === text.length && /^\/[\w:.-]*$/.test(text)) return text;
    const word = /(?<=^|\s)[@$]\S*$/.exec(text.slice(Math.max(0, cursor - 300), cursor))?.[0] ?? "";
    return text.startsWith("!") ? "" : word;
  }

  private show(word: string, items: Completion[]): void {
    [this.shown, this.selected] = [{ word, items }, 0];
  }

  private listCommands(context: Context, refreshes: boolean): void {
    const { commands } = this.app;
    const items = commands.matching(this.word.slice(1)).map(({ name, takes, description }) => ({
      text: `/${name}`,
      label: takes ? `/${name} ${takes}` : `/${name}`,
      detail: description,
    }));
    this.show(this.word, items);
    if (!refreshes) return;
    this.app.attempt(async () => {
      const before = commands.known.length;
      const { length } = await commands.refresh(context);
      if (length !== before && this.shown.word.startsWith("/")) this.listCommands(context, false);
    });
  }

  private async complete(context: Context, word: string): Promise<void> {
    const sources = this.app.extensions
      .flatMap(({ completions = [] }) => completions)
      .filter(({ trigger }) => word.startsWith(trigger));
    const asked = await Promise.allSettled(
      sources.map(async (source) => source.complete(context, word.slice(1))),
    );
    if (word === this.word)
      this.show(
        word,
        asked.flatMap((each) => (each.status === "fulfilled" ? each.value : [])),
      );
  }
}
