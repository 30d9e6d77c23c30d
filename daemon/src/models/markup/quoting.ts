// Follows Markdown as it streams, just far enough to tell markup from an example of it.

const FENCE = /^[\s>]*(?:(?:[-*+]|\d+[.)])\s+)?(`{3,}(?=[^`]*$)|~{3,})(.*)/s;
const QUOTED_LINE = /^(?: {0,3}>| {4}|\t)/;

export class Quoting {
  /** The current line so far. */
  line = "";
  /** Whether the last whole line was a row of a table. */
  isInTable = false;
  private fence = "";
  /** The backticks of a code span that an earlier line left open. */
  private span = "";

  add(text: string): void {
    let from = 0;
    for (let end; (end = text.indexOf("\n", from)) >= 0; from = end + 1) {
      this.line += text.slice(from, end);
      this.endLine();
    }
    this.line += text.slice(from);
  }

  get isInFence(): boolean {
    return this.fence !== "";
  }

  /** Whether what comes next is in code or in a quotation. */
  get isQuoted(): boolean {
    const { line } = this;
    return this.isInFence || QUOTED_LINE.test(line) || FENCE.test(line) || this.openSpan() !== "";
  }

  private endLine(): void {
    const { line, fence } = this;
    const [, mark = "", rest = ""] = FENCE.exec(line) ?? [];
    if (!fence) this.fence = mark;
    else if (mark.startsWith(fence) && !rest.trim()) this.fence = "";
    // A stray backtick must not hide the rest of the reply, so only a span with a tag in it goes on.
    const goesOn = !fence && !mark && (this.span ? line.trim() : /`<[^`]*$/.test(line));
    this.span = goesOn ? this.openSpan() : "";
    this.isInTable = line.trimStart().startsWith("|");
    this.line = "";
  }

  private openSpan(): string {
    let open = this.span;
    for (const [run] of this.line.matchAll(/`+/g)) open = run === open ? "" : open || run;
    return open;
  }
}
