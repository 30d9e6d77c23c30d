import { texts } from "#protocol/messages/tui/panels";
import type { Key } from "../terminal/keys.ts";
import { type Line, span } from "../text/styled.ts";
import { type Content, rowsOf } from "./panel.ts";
import { highlighter } from "../text/highlight.ts";

export const WHEEL_ROWS = 3;

/** A window on content that may be too long for its panel. The last row says how much is hidden. */
export class Scroller {
  private top = 0;
  private page = 1;
  private laidOut: { stamp: string; rows: Line[] } | undefined;

  constructor(private content: Content | undefined) {}

  replace(content: Content): void {
    [this.content, this.laidOut] = [content, undefined];
  }

  rows(width: number, height: number): Line[] {
    const stamp = `${width} ${highlighter.isLoaded}`;
    if (this.laidOut?.stamp !== stamp) this.laidOut = { stamp, rows: rowsOf(this.content, width) };
    const { rows } = this.laidOut;
    if (rows.length <= height) return rows;
    this.page = Math.max(1, height - 1);
    this.top = Math.max(0, Math.min(this.top, rows.length - this.page));
    const end = this.top + this.page;
    const shown = texts.linesOf({ first: this.top + 1, last: end, count: rows.length });
    const where = `${shown} · ${end < rows.length ? texts.pageDown() : texts.pageUp()}`;
    return [...rows.slice(this.top, end), [span(where, { color: "warning" })]];
  }

  scroll(rows: number): void {
    this.top += rows;
  }

  /** Returns whether the key scrolls. */
  onKey({ name }: Key): boolean {
    const steps = {
      pageup: -this.page,
      pagedown: this.page,
      wheelup: -WHEEL_ROWS,
      wheeldown: WHEEL_ROWS,
    };
    if (name in steps) this.scroll(steps[name as keyof typeof steps]);
    return name in steps;
  }
}
