import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { PassThrough } from "node:stream";
import blessed from "blessed";
import { inert } from "#protocol";
import { type Graphic, type Line, type Span, fit, widthOf } from "../text/styled.ts";
import type { Theme } from "../text/theme.ts";
import type { Display } from "./display.ts";

const CSI = "\u001b[";
/** Bracketed paste, focus reports, the wheel, no wrapping, modifyOtherKeys, kitty's keys, the title. */
const MODES_ON = ["?2004h", "?1004h", "?1000h", "?1006h", "?7l", ">4;2m", ">1u", "22;2t"];
const MODES_OFF = ["23;2t", "<u", ">4m", "?7h", "?1006l", "?1000l", "?1004l", "?2004l", "0m"];
const ASK_BACKGROUND = "\u001b]11;?\u0007";
const emoji = /\p{Extended_Pictographic}|\p{Regional_Indicator}|\u20e3/u;
const attributes = [
  ["bold", "1"],
  ["italic", "3"],
  ["underline", "4"],
  ["inverse", "7"],
  ["strike", "9"],
] as const;

/** blessed keeps these to itself in its published types. */
interface BlessedInternals {
  enter(): void;
  leave(): void;
  program: { _write(text: string): void; flush(): void };
}

/**
 * blessed owns the alternate screen, its size, the cursor and the teardown. The rows are written
 * here, because blessed miscounts emoji and drops italics and 24-bit colour.
 */
export class FullScreen implements Display {
  private screen: (blessed.Widgets.Screen & BlessedInternals) | undefined;
  private painted: string[] = [];
  private paintedCaret = "";
  private title = "";
  private graphic: Graphic | undefined;

  constructor(
    private readonly theme: Theme,
    private readonly packageRoot: string,
  ) {}

  enter(): void {
    this.screen ??= this.open();
    this.screen.enter();
    this.write(MODES_ON.map((mode) => CSI + mode).join(""));
    this.invalidate();
  }

  leave(): void {
    this.write(this.graphic?.hide ?? "");
    this.write(MODES_OFF.map((mode) => CSI + mode).join(""));
    this.screen?.leave();
  }

  invalidate(): void {
    [this.painted, this.paintedCaret, this.title] = [[], "", ""];
  }

  setTitle(title: string): void {
    if (title !== this.title) this.write(`\u001b]2;${inert(title).replaceAll(/\s+/g, " ")}\u0007`);
    this.title = title;
  }

  /** Writes only the rows that changed, as one synchronised update. */
  paint(rows: Line[]): void {
    const { cols = 0, rows: height = 0 } = this.screen?.program ?? {};
    let [changes, caret] = ["", `${CSI}?25l`];
    const graphicRow = rows.findIndex((row) => row.at(-1)?.graphic);
    const graphic = rows[graphicRow]?.at(-1)?.graphic;
    // Some terminals keep a picture in the cells that it covers, until those are written again.
    if (graphic !== this.graphic) this.painted = [];
    for (let index = 0; index < height; index++) {
      const row = fit(rows[index] ?? [], cols);
      const text = this.encodeRow(row);
      if (text !== this.painted[index]) changes += `${CSI}${index + 1}H${CSI}2K${text}`;
      this.painted[index] = text;
      const at = row.findIndex(({ isCaret }) => isCaret);
      if (at >= 0) caret = `${CSI}${index + 1};${widthOf(row.slice(0, at)) + 1}H${CSI}?25h`;
    }
    if (changes) {
      const place = `${CSI}${graphicRow + 1};${widthOf(rows[graphicRow] ?? []) + 1}H`;
      changes += (this.graphic?.hide ?? "") + (graphic ? place + graphic.show : "");
      this.graphic = graphic;
    }
    if (!changes && caret === this.paintedCaret) return;
    this.paintedCaret = caret;
    this.write(`${CSI}?2026h${CSI}?25l${changes}${caret}${CSI}?2026l`);
  }

  private open(): blessed.Widgets.Screen & BlessedInternals {
    // blessed cannot compile the terminfo of current terminals, so it gets the entry that it ships.
    const library = createRequire(join(this.packageRoot, "package.json")).resolve("blessed");
    // untranslated: an export's name.
    Object.assign(Reflect.get(blessed, "Tput") as object, {
      ipaths: [join(dirname(library), "..", "usr")],
    });
    const screen = blessed.screen({ input: new PassThrough(), terminal: "xterm-256color" });
    process.stdout.write(ASK_BACKGROUND);
    return screen as blessed.Widgets.Screen & BlessedInternals;
  }

  /** Terminals disagree on the width of emoji, so what follows one is put in its column outright. */
  private encodeRow(row: Line): string {
    return row
      .map((part, index) => {
        const column = emoji.test(part.text) ? widthOf(row.slice(0, index + 1)) + 1 : undefined;
        return this.encode(part) + (column ? `${CSI}${column}G` : "");
      })
      .join("");
  }

  private encode(part: Span): string {
    const text = inert(part.text);
    const parameters = part.pixels
      ? this.theme.pixelParameters(part.pixels)
      : this.theme.parameters(part.color, part.fill);
    for (const [name, code] of attributes) if (part[name]) parameters.push(code);
    return text && parameters.length > 0 ? `${CSI}${parameters.join(";")}m${text}${CSI}0m` : text;
  }

  private write(text: string): void {
    this.screen?.program._write(text);
    this.screen?.program.flush();
  }
}
