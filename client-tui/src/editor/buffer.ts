import { graphemes } from "../text/width.ts";

const MAX_UNDO_STEPS = 200;
/** No grapheme worth stepping over is longer. */
const LOOK_AROUND = 64;

/** Text with a cursor, an undo stack and a kill register. Offsets are UTF-16 units. */
export class TextBuffer {
  text = "";
  cursor = 0;
  killed = "";
  /** Pieces of text, such as a paste's label, that the cursor steps over and that go as one. */
  atoms: () => Iterable<string> = () => [];
  private undoSteps: { text: string; cursor: number }[] = [];
  private typedUpTo = -1;

  set(text: string, cursor = text.length): void {
    this.replace(0, this.text.length, text);
    this.cursor = cursor;
  }

  replace(from: number, to: number, text: string): void {
    if (from === to && !text) return;
    // Letters typed in a row are undone a word at a time.
    const continuesWord = from === to && from === this.typedUpTo && /^\S$/u.test(text);
    if (!continuesWord) this.undoSteps.push({ text: this.text, cursor: this.cursor });
    if (this.undoSteps.length > MAX_UNDO_STEPS) this.undoSteps.shift();
    this.text = this.text.slice(0, from) + text + this.text.slice(to);
    this.cursor = from + text.length;
    this.typedUpTo = from === to ? this.cursor : -1;
  }

  insert(text: string): void {
    this.replace(this.cursor, this.cursor, text);
  }

  /** Removes the text between the cursor and `offset`, and any atom that this would cut. */
  removeTo(offset: number): string {
    const [low, high] = [Math.min(this.cursor, offset), Math.max(this.cursor, offset)];
    const [from, to] = [this.atomAround(low)?.[0] ?? low, this.atomAround(high)?.[1] ?? high];
    const removed = this.text.slice(from, to);
    this.replace(from, to, "");
    return removed;
  }

  killTo(offset: number): void {
    this.killed = this.removeTo(offset) || this.killed;
  }

  moveTo(offset: number): void {
    this.cursor = this.atomAround(offset)?.[offset < this.cursor ? 0 : 1] ?? offset;
  }

  undo(): void {
    Object.assign(this, this.undoSteps.pop());
    this.typedUpTo = -1;
  }

  before(at = this.cursor): number {
    const last = [...graphemes(this.text.slice(Math.max(0, at - LOOK_AROUND), at))].at(-1);
    return at - (last?.length ?? 0);
  }

  after(at = this.cursor): number {
    const [first = ""] = graphemes(this.text.slice(at, at + LOOK_AROUND));
    return at + first.length;
  }

  lineStart(at = this.cursor): number {
    return at === 0 ? 0 : this.text.lastIndexOf("\n", at - 1) + 1;
  }

  lineEnd(at = this.cursor): number {
    const end = this.text.indexOf("\n", at);
    return end < 0 ? this.text.length : end;
  }

  /** The start of the run of `word` characters at or before the cursor. */
  wordStart(word: RegExp): number {
    let at = this.cursor;
    for (const inWord of [false, true]) {
      while (at > 0 && word.test(this.text.charAt(at - 1)) === inWord) at--;
    }
    return at;
  }

  wordEnd(word: RegExp): number {
    let at = this.cursor;
    for (const inWord of [false, true]) {
      while (at < this.text.length && word.test(this.text.charAt(at)) === inWord) at++;
    }
    return at;
  }

  private atomAround(offset: number): [from: number, to: number] | undefined {
    for (const atom of this.atoms()) {
      const from = this.text.lastIndexOf(atom, offset - 1);
      if (from >= 0 && from < offset && offset < from + atom.length)
        return [from, from + atom.length];
    }
    return undefined;
  }
}
