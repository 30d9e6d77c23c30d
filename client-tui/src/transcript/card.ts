// The pieces that transcript cards are made of.
import { texts } from "#protocol/messages/tui/transcript";
import { type Line, type Style, faint, hang, muted, span, wrap } from "../text/styled.ts";
import type { Color } from "../text/theme.ts";

/** The cells that `rail` takes. */
export const RAIL_WIDTH = 4;

export class CardLayout {
  /** Whether expanding the card makes a difference. */
  folds = false;

  constructor(
    readonly width: number,
    readonly isExpanded: boolean,
    readonly cwd: string,
  ) {}

  /** Lays out about `limit` rows from one end of `parts`, or all of them once the card is expanded. */
  fold<Part>(
    parts: Part[],
    rowsOf: (part: Part) => Line[],
    limit: number,
    keep: "start" | "end" = "start",
  ): Line[] {
    const ordered = keep === "start" ? parts : parts.toReversed();
    let [rows, whole]: [Line[], number] = [[], 0];
    for (const part of ordered) {
      rows = keep === "start" ? rows.concat(rowsOf(part)) : rowsOf(part).concat(rows);
      if (rows.length <= limit) whole++;
      if (rows.length > limit + 1) break;
    }
    // The notice would take the place of a single hidden row.
    if (rows.length <= limit + 1) return rows;
    this.folds = true;
    if (this.isExpanded) return parts.flatMap(rowsOf);
    const notice = [
      muted(`… ${texts.moreLines({ count: parts.length - whole })}`),
      faint(" · ctrl+o"),
    ];
    return keep === "start" ? [...rows.slice(0, limit), notice] : [notice, ...rows.slice(-limit)];
  }

  /** `● Title`, wrapped. */
  heading(title: Line, color: Color, mark = "●"): Line[] {
    return hang([span(`${mark} `, { color })], wrap(title, this.width - 2));
  }

  /** A sentence from Orca itself. */
  notice(text: string, color: Color = "muted", mark = "·"): Line[] {
    return this.heading([span(text, { color })], color, mark);
  }

  /** A program's output under the rail, folded. */
  output(text: string, keep: "start" | "end" = "start", style: Style = { color: "muted" }): Line[] {
    if (!text.trim()) return [];
    // A progress bar draws over its own line, and only its last state is seen.
    const seen = (line: string) => line.trimEnd().split("\r").at(-1) ?? "";
    const rowsOf = (line: string) => wrap([span(seen(line), style)], this.width - RAIL_WIDTH);
    return rail(this.fold(text.trimEnd().split("\n"), rowsOf, 5, keep));
  }
}

export const rail = (rows: Line[]): Line[] => hang([faint("  │ ")], rows, [faint("  │ ")]);
