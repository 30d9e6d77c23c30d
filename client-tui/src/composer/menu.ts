import { type Completion, completedText, wordToComplete } from "#protocol/actions/completions";
import type { TextBuffer } from "../editor/buffer.ts";
import { stepOf } from "../panels/panel.ts";
import type { Key } from "../terminal/keys.ts";
import { type Line, accent, labelColumn, muted, spaces, span, widthOf } from "../text/styled.ts";

const ROOMY_COLUMNS = 70;

export interface Completer {
  commands(query: string): Completion[];
  /** Resolves to whether commands came or went. */
  refreshCommands(): Promise<boolean>;
  mentions(word: string): Promise<Completion[]>;
}

export interface MenuHost {
  /** Absent until a session is open. */
  readonly completer: Completer | undefined;
  attempt(work: () => unknown): void;
}

/** The completions of the `/command`, `@mention` or `$skill` at the cursor. */
export class CompletionMenu {
  /** The word at the cursor, trigger included; empty when it is none that completes. */
  private word = "";
  private shown: { word: string; items: Completion[] } = { word: "", items: [] };
  private selected = 0;

  constructor(
    private readonly app: MenuHost,
    private readonly buffer: TextBuffer,
  ) {}

  /** Call after each edit. */
  update(): void {
    const word = wordToComplete(this.buffer.text, this.buffer.cursor);
    const { completer } = this.app;
    if (word === this.word || !completer) return;
    const isNewWord = word[0] !== this.word[0];
    this.word = word;
    if (isNewWord) this.show(word, []);
    if (word.startsWith("/")) this.listCommands(completer, isNewWord);
    else if (word) this.app.attempt(() => this.complete(completer, word));
  }

  /** Hides the menu until the word changes. */
  dismiss(): void {
    this.word = wordToComplete(this.buffer.text, this.buffer.cursor);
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
      this.buffer.replace(cursor - word.length, cursor, completedText(item));
      this.update();
      return key.name === "tab" || !word.startsWith("/") || item.label.includes("<");
    }
    return true;
  }

  rows(width: number, height: number): Line[] {
    const { items } = this.shown;
    const first = Math.max(0, Math.min(this.selected - (height >> 1), items.length - height));
    // In a narrow window, what a command does matters more than what it takes.
    const labels = items.map(({ text, label }) =>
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

  private show(word: string, items: Completion[]): void {
    [this.shown, this.selected] = [{ word, items }, 0];
  }

  private listCommands(completer: Completer, refreshes: boolean): void {
    this.show(this.word, completer.commands(this.word.slice(1)));
    if (!refreshes) return;
    this.app.attempt(async () => {
      const haveChanged = await completer.refreshCommands();
      if (haveChanged && this.shown.word.startsWith("/")) this.listCommands(completer, false);
    });
  }

  private async complete(completer: Completer, word: string): Promise<void> {
    const items = await completer.mentions(word);
    if (word === this.word) this.show(word, items);
  }
}
