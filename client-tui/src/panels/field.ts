import { TextBuffer } from "../editor/buffer.ts";
import { bufferRows } from "../editor/layout.ts";
import { applyReadlineKey } from "../editor/readline.ts";
import type { Key } from "../terminal/keys.ts";
import { type Line, accent, caret, faint, hang, span } from "../text/styled.ts";

/** One line of input inside a panel. */
export class Field {
  private readonly buffer = new TextBuffer();

  constructor(
    private readonly options: { initial?: string; placeholder?: string; isSecret?: boolean } = {},
  ) {
    this.buffer.set(options.initial ?? "");
  }

  get text(): string {
    return this.buffer.text;
  }

  /** Returns whether the key was used. */
  onKey(key: Key): boolean {
    return applyReadlineKey(this.buffer, { ...key, text: key.text?.replaceAll(/\s*\n\s*/g, " ") });
  }

  rows(width: number, height = 1, mark = accent("› ")): Line[] {
    const { isSecret, placeholder = "" } = this.options;
    if (!this.text) return [[mark, caret, faint(placeholder)]];
    if (isSecret)
      return [[mark, span("•".repeat(Math.min(this.text.length, Math.max(1, width - 3)))), caret]];
    return hang([mark], bufferRows(this.buffer, width - mark.text.length, height));
  }
}
