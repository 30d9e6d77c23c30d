import { inert } from "#protocol";
import { texts } from "#protocol/messages/tui/screen";
import { type Line, textOf } from "../text/styled.ts";
import type { Display } from "./display.ts";

const decoration = /[\u2500-\u259f●○◆⋯›]/g;

const spoken = (row: Line): string =>
  inert(textOf(row)).replaceAll(decoration, " ").replaceAll(/ {2,}/g, " ").trim();

/** The marks of a prompt and of a reply as words. A tool call has the reply's mark, but in colour. */
function withSpeaker(row: Line): string {
  const text = textOf(row);
  const [mark, said] = row[0]?.color ? [/^[›↳] /, texts.plainPrompt] : [/^● /, texts.plainReply];
  return mark.test(text) ? said({ text: text.replace(mark, "") }) : text;
}

/**
 * For screen readers: no colour, no alternate screen and no cursor movement. A row is printed when
 * it first appears, and the row with the caret stays last, as the line being typed.
 */
export class PlainLog implements Display {
  private shown = new Set<string>();
  private typed = "";
  private announced = "";

  enter(): void {
    process.stdout.write("\u001b[?2004h");
  }

  leave(): void {
    process.stdout.write(`\u001b[?2004l${this.typed ? "\n" : ""}`);
    this.typed = "";
  }

  invalidate(): void {
    this.shown.clear();
  }

  /** Adds rows for good, whether or not the same words were printed before. */
  append(rows: Line[]): void {
    const lines = rows.map((row) => inert(withSpeaker(row)).replaceAll(decoration, " ").trimEnd());
    this.write(lines, this.typed);
  }

  /** Prints a standing fact when it differs from the last one. */
  announce(fact: string): void {
    if (fact !== this.announced) this.write([inert(fact)], this.typed);
    this.announced = fact;
  }

  paint(rows: Line[]): void {
    const input = rows.find((row) => row.some(({ isCaret }) => isCaret));
    const lines = rows
      .filter((row) => row !== input)
      .map((row) => (/^\s*›/.test(textOf(row)) ? `> ${spoken(row)}` : spoken(row)));
    const fresh = lines.filter((line) => line && !this.shown.has(line));
    this.shown = new Set(lines);
    const typed = input?.filter(({ color }) => color !== "faint");
    this.write(fresh, typed ? inert(textOf(typed)).replace("›", ">").trimStart() : "");
  }

  private write(lines: string[], typed: string): void {
    if (lines.length === 0 && typed.startsWith(this.typed)) {
      if (typed !== this.typed) process.stdout.write(typed.slice(this.typed.length));
    } else {
      process.stdout.write(`\r\u001b[K${lines.map((line) => `${line}\n`).join("")}${typed}`);
    }
    this.typed = typed;
  }
}
